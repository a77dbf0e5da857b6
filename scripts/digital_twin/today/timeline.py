"""Messages by time. The search index suggests their ids, so nothing here reads every message."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from digital_twin.recall import index
from digital_twin.sessions import people
from digital_twin.store.kinds import MessageKind

MOST_TURNS = 50_000
_TEXT_CHARS = 4000
_IDS_AT_ONCE = 5000
_QUOTED = "#quoted"  # ends the external id of a mail that an importer took from a reply
_TURNS = f"kind IN ('{MessageKind.CHAT}', '{MessageKind.MAIL}')"


class Message(NamedTuple):
    id: int
    uuid: str
    session_id: int
    kind: str
    own: bool
    private: bool
    speaker: str
    recipients: tuple[str, ...]
    heading: str
    text: str  # its start
    time: str
    day: date
    is_quoted: bool  # known only from the reply that quotes it


class Turn(NamedTuple):
    """What the index knows of a mail or a chat message."""

    id: int
    source_id: int | None
    time: str


class Identities:
    """Tells which labels are one person's."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._merged = {
            people.fold(each): set(map(people.fold, group)) for group in people.groups(db) for each in group
        }
        self.owner_names = people.owner_aliases(db)
        self.owner = self.of(*self.owner_names)

    def of(self, *labels: str) -> set[str]:
        found = {handle for label in labels for handle in people.handles(label)}
        return found.union(*(self._merged.get(each, ()) for each in found))

    def others_in(self, message: Message) -> tuple[str, ...]:
        """Return whom the owner wrote it to, or else who wrote it."""
        if not message.own:
            return (message.speaker,)
        return tuple(each for each in message.recipients if not self.of(each) & self.owner)


def local_day(time: str) -> date:
    """Return the day on this computer's clock. A time without a zone is taken as written."""
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromisoformat(time)
        return (moment.astimezone() if moment.tzinfo else moment).date()
    return date.fromisoformat(time[:10])


def shifted(day: date, days: int) -> date:
    """Return a day that many later, or the end of the calendar."""
    try:
        return day + timedelta(days)
    except OverflowError:
        return date.max if days > 0 else date.min


def turns_until(db: sqlite3.Connection, day: date) -> list[Turn]:
    """Return the latest mails and chat messages up to the end of a day, the newest first."""
    turns = _suggested(db, f"{_TURNS} AND written_at < ? ORDER BY written_at DESC", shifted(day, 2).isoformat())
    surely_before = shifted(day, -1).isoformat()
    return [each for each in turns if each.time < surely_before or local_day(each.time) <= day]


def turns_after(db: sqlite3.Connection, message: Message) -> list[Turn]:
    turns = _suggested(db, f"{_TURNS} AND written_at >= ? ORDER BY written_at", message.time)
    return [each for each in turns if (each.time, each.id) > (message.time, message.id)]


def events_from(db: sqlite3.Connection, day: date, most: int) -> list[Message]:
    # The partial index records_by_time is used only for exactly this wording.
    condition = "(kind = 'event' OR kind = 'health') AND kind = 'event' AND written_at >= ? ORDER BY written_at"
    return read(db, [each.id for each in _suggested(db, condition, day.isoformat(), most)])


def read(db: sqlite3.Connection, ids: Sequence[int], condition: str = "1", values: Sequence[str] = ()) -> list[Message]:
    """Return those of the dated messages that meet a condition, in order of time."""
    columns = (
        "id, uuid, session_id, kind, own, private, speaker, recipients, heading,"
        f" substr(text, 1, {_TEXT_CHARS}), written_at, external_id"
    )
    found = map(_message, select(db, columns, ids, f"written_at IS NOT NULL AND {condition}", values))
    return sorted(found, key=lambda each: (each.time, each.id))


def select(
    db: sqlite3.Connection, columns: str, ids: Sequence[int], condition: str, values: Sequence[str] = ()
) -> Iterator[sqlite3.Row]:
    for start in range(0, len(ids), _IDS_AT_ONCE):
        listed = ",".join(map(str, ids[start : start + _IDS_AT_ONCE]))
        query = f"SELECT {columns} FROM messages AS m NOT INDEXED WHERE id IN ({listed}) AND {condition}"
        yield from db.execute(query, values)


def _suggested(db: sqlite3.Connection, clauses: str, time: str, most: int = MOST_TURNS) -> list[Turn]:
    query = f"SELECT id, source_id, written_at FROM messages WHERE {clauses} LIMIT {most}"
    return index.consult(index.home_of(db), lambda tables: list(map(Turn._make, tables.rows(query, (time,)))))


def _message(row: Iterable[Any]) -> Message:
    row_id, uuid, session_id, kind, own, private, speaker, recipients, heading, text, time, external_id = row
    return Message(
        *(row_id, uuid, session_id, kind, bool(own), bool(private), speaker),
        recipients=tuple(json.loads(recipients or "[]")),
        heading=heading or "",
        text=text,
        time=time,
        day=local_day(time),
        is_quoted=(external_id or "").endswith(_QUOTED),
    )
