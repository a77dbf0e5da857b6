"""What is left to read, as episodes: a conversation or document, cut by month. No plan of them is stored."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from digital_twin.store import clock
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import MessageKind

_READ_WHOLE = 2  # in messages.studied, where 1 is a message that a study of samples showed
_NEIGHBOURS = 10  # Others' messages further than this from any of the owner's are passed over.
_HALF_WORTH_MONTHS = 24
_MONTH = "coalesce(substr(m.written_at, 1, 7), '')"
_START = "' ' || substr(m.text, 1, 400)"
_IS_FIRST_PERSON = f"({_START} GLOB '* [Ii][ ''’]*' OR {_START} LIKE '% my %' OR {_START} LIKE '% we %')"
_HAS_NAME_OR_NUMBER = f"({_START} GLOB '*[a-z,] [A-Z0-9][a-z0-9]*')"
# Others' words are there to make sense of the owner's, so only people in conversation get much room.
_OTHERS_CHARS = (
    f"CASE WHEN m.kind IN ('{MessageKind.CHAT}', '{MessageKind.SPEECH}') THEN 1000"
    f" WHEN m.kind = '{MessageKind.MAIL}' THEN 500 ELSE 250 END"
)
_MARK_CHARS = f"CASE m.kind WHEN '{MessageKind.CHAT}' THEN 5 ELSE 45 END"  # The rest have more headings.
_SHOWN_TEXT = (
    f"CASE WHEN m.own OR length(m.text) <= {_OTHERS_CHARS} THEN m.text"
    f" ELSE substr(m.text, 1, {_OTHERS_CHARS}) || '…' END"
)


class Episode(NamedTuple):
    session_id: int
    month: str  # empty for what has no date
    unread: int  # the owner's messages
    chars: int  # about how many it takes to show what is unread
    richness: float  # from 0 to 2


class Message(NamedTuple):
    id: int
    kind: str
    own: bool
    speaker: str
    recipients: str | None
    heading: str | None
    day: str | None
    text: str


def unread(db: sqlite3.Connection, audience: Audience) -> list[Episode]:
    """Return the episodes in which the owner wrote something unread, the recent and fact-rich first."""
    is_unread = f"m.studied < {_READ_WHOLE}"
    rows = db.execute(
        f"SELECT m.session_id, {_MONTH}, sum(m.own AND {is_unread}) AS unread,"
        f" sum(({is_unread}) * ({_MARK_CHARS} + length({_SHOWN_TEXT}))),"
        f" total(CASE WHEN m.own AND {_IS_FIRST_PERSON} THEN 1 + {_HAS_NAME_OR_NUMBER} END) / (sum(m.own) + 2)"
        f" FROM messages AS m WHERE {_readable(audience)} GROUP BY 1, 2 HAVING unread"
    )
    this_month = _months(clock.now())

    def worth(episode: Episode) -> float:
        age = max(0, this_month - _months(episode.month)) if episode.month else _HALF_WORTH_MONTHS
        return (0.5 + episode.richness) / (1 + age / _HALF_WORTH_MONTHS)

    return sorted(map(Episode._make, rows), key=lambda each: (worth(each), each.session_id), reverse=True)


def messages(db: sqlite3.Connection, episode: Episode, audience: Audience) -> list[Message]:
    """Return an episode's unread messages in order: the owner's whole, and the start of those around them."""
    rows = db.execute(
        f"SELECT m.id, m.kind, m.own, m.speaker, m.recipients, m.heading, substr(m.written_at, 1, 10), {_SHOWN_TEXT},"
        f" m.studied FROM messages AS m WHERE m.session_id = ? AND {_MONTH} = ? AND {_readable(audience)}"
        " ORDER BY m.written_at, m.id",
        (episode.session_id, episode.month),
    ).fetchall()
    near = {
        place + step for place, row in enumerate(rows) if row["own"] for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1)
    }
    return [Message(*row[:-1]) for place, row in enumerate(rows) if place in near and row["studied"] < _READ_WHOLE]


def mark_read(db: sqlite3.Connection, message_ids: Iterable[int]) -> int:
    """Return how many of the owner's messages were unread until now."""
    listed = ",".join(str(int(each)) for each in message_ids)
    unread_ones = f"id IN ({listed}) AND studied < {_READ_WHOLE}"
    (count,) = db.execute(f"SELECT count(*) FROM messages WHERE own AND {unread_ones}").fetchone()
    db.execute(f"UPDATE messages SET studied = {_READ_WHOLE} WHERE {unread_ones}")
    return int(count)


def _readable(audience: Audience) -> str:
    kinds = (*MessageKind.TURNS, MessageKind.PROSE, MessageKind.TYPED, MessageKind.SAMPLE, MessageKind.REPLY)
    return f"m.kind IN {kinds} AND {audience.without_simulated().searchable_sql('m')}"


def _months(date: str) -> int:
    return int(date[:4]) * 12 + int(date[5:7])
