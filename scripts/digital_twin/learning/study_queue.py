"""Pick the owner's most telling unread messages: substantial, varied, and aimed at the weakest facets."""

from __future__ import annotations

import json
import math
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from digital_twin.store.audience import Audience
from digital_twin.text import count_words

_POOL = 3000
_SHORTLIST = 300
_READ_CHARS = 700
_FIRST_PERSON = frozenset({"i", "i'm", "i've", "i'd", "my", "me", "we", "our"})
_WORD = re.compile(r"[\w']+")
_UNREAD = (
    "own AND NOT studied AND kind NOT IN ('rule', 'table')"
    " AND length(CAST(text AS BLOB)) >= 20 AND id NOT IN (SELECT message_id FROM evidence WHERE kind != 'measured')"
)


class _Option(NamedTuple):
    id: int
    session_id: int
    kind: str
    words: frozenset[str]
    worth: float


def count(db: sqlite3.Connection, audience: Audience) -> int:
    return int(db.execute(f"SELECT count(*) FROM messages WHERE {_UNREAD} AND {audience.sql()}").fetchone()[0])


def pick(db: sqlite3.Connection, weakest: Sequence[str], number: int, audience: Audience) -> list[sqlite3.Row]:
    """A large archive is sampled evenly over its whole length, at another offset each time."""
    unread = count(db, audience)
    rows = db.execute(
        f"SELECT id, session_id, kind, substr(text, 1, {_READ_CHARS}) FROM messages"
        f" WHERE (id + :unread) * 2654435761 % 4294967291 % :stride = 0 AND {_UNREAD} AND {audience.sql()}",
        {"unread": unread % 1000, "stride": unread // _POOL + 1},
    )
    cues = frozenset(word for facet in weakest for word in _cues().get(facet, "").split())
    options = sorted((_weigh(*row, cues=cues) for row in rows), key=lambda option: (-option.worth, option.id))
    chosen = _varied(options[:_SHORTLIST], number)
    return [db.execute("SELECT * FROM messages WHERE id = ?", (option.id,)).fetchone() for option in chosen]


def mark(db: sqlite3.Connection, message_ids: Sequence[int], *, read: bool) -> None:
    db.executemany("UPDATE messages SET studied = ? WHERE id = ?", ((read, each) for each in message_ids))


def _weigh(message_id: int, session_id: int, kind: str, text: str, *, cues: frozenset[str]) -> _Option:
    words = frozenset(_WORD.findall(text.lower().replace("’", "'")))
    substance = math.log(1 + min(count_words(" ".join(words)), 80))
    personal = 1.3 if words & _FIRST_PERSON else 1
    return _Option(message_id, session_id, kind, words, substance * personal * (1 + 0.3 * min(len(words & cues), 3)))


def _varied(options: list[_Option], number: int) -> list[_Option]:
    """Each pick makes its conversation, its kind and its wording worth less to the next."""
    chosen: list[_Option] = []
    taken: Counter[object] = Counter()
    likeness = dict.fromkeys(options, 0.0)
    while likeness and len(chosen) < number:
        best = max(
            likeness,
            key=lambda each: (
                each.worth * (1 - likeness[each]) * 0.85 ** taken[each.session_id] * 0.95 ** taken[each.kind]
            ),
        )
        chosen.append(best)
        taken.update([best.session_id, best.kind])
        del likeness[best]
        for other in likeness:
            likeness[other] = max(likeness[other], len(best.words & other.words) / (len(best.words | other.words) or 1))
    return chosen


@cache
def _cues() -> dict[str, str]:
    cues: dict[str, str] = json.loads(Path(__file__).with_name("study_cues.json").read_bytes())["cues"]
    return cues
