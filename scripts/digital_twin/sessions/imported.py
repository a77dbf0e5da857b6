"""Writes of imported conversations and their messages."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from digital_twin.sessions import disowned, order, session_table
from digital_twin.store import clock, meta
from digital_twin.store.kinds import MetaKey


class Message(NamedTuple):
    uuid: str
    external_id: str | None
    kind: str
    speaker: str
    recipients: str | None  # JSON
    heading: str | None
    text: str
    written_at: str | None
    own: bool
    voice: bool
    private: bool


class Known(NamedTuple):
    id: int
    own: bool
    private: bool
    session_id: int
    source_id: int | None


class Stored(NamedTuple):
    """A message that had no id in its export. Its UUID is its time, "#", the digest of its words, ":" and a number."""

    uuid: str
    digest: str
    key: str  # its conversation's
    own: bool
    speaker: str
    recipients: str | None


class Row(NamedTuple):
    """An imported message as it is stored."""

    id: int
    uuid: str
    session_id: int
    source_id: int
    external_id: str | None
    kind: str
    speaker: str
    recipients: str | None
    heading: str | None
    text: str
    written_at: str | None
    stored_at: str
    own: bool
    private: bool
    studied: int
    key: str  # its conversation's


_ROWS = (
    f"SELECT {', '.join(f'm.{name}' for name in Row._fields[:-1])}, s.key FROM messages AS m"
    " CROSS JOIN sessions AS s ON s.id = m.session_id WHERE s.kind = 'imported'"
)


def rows(db: sqlite3.Connection, message_ids: Sequence[int]) -> list[Row]:
    return [Row(*row) for message_id in message_ids for row in db.execute(f"{_ROWS} AND m.id = ?", (message_id,))]


def row_of(db: sqlite3.Connection, uuid: str) -> Row | None:
    row = db.execute(f"{_ROWS} AND m.uuid = ?", (uuid,)).fetchone()
    return None if row is None else Row(*row)


def own_holding(db: sqlite3.Connection, part: str) -> Iterator[Row]:
    return map(Row._make, db.execute(f"{_ROWS} AND m.own AND instr(m.text, ?) ORDER BY m.id", (part,)))


def said_at(
    db: sqlite3.Connection, moments: Collection[tuple[str, str | None]]
) -> dict[tuple[str, str | None], list[int]]:
    """Return the ids of the messages for each of these pairs of a speaker and a time."""
    if not moments:
        return {}
    found: dict[tuple[str, str | None], list[int]] = {}
    for message_id, speaker, time in db.execute("SELECT id, speaker, written_at FROM messages ORDER BY id"):
        if (speaker, time) in moments:
            found.setdefault((speaker, time), []).append(message_id)
    return found


def known(db: sqlite3.Connection, uuids: Sequence[str]) -> dict[str, Known]:
    """Return those that are stored. Takes up to 900 at a time."""
    places = ",".join("?" * len(uuids))
    rows = db.execute(f"SELECT uuid, {', '.join(Known._fields)} FROM messages WHERE uuid IN ({places})", uuids)
    return {uuid: Known(*values) for uuid, *values in rows}


def in_conversations(db: sqlite3.Connection, session_ids: Collection[int]) -> list[Known]:
    query = f"SELECT {', '.join(Known._fields)} FROM messages WHERE session_id = ?"
    return [Known(*row) for session_id in session_ids for row in db.execute(query, (session_id,))]


def with_words(db: sqlite3.Connection, digests: Collection[str], first: str, last: str) -> Iterator[Stored]:
    """Yield the messages from one minute to another whose words have one of these hexadecimal digests."""
    digest = "substr(m.uuid, instr(m.uuid, '#') + 1, 16)"
    listed = ",".join(f"'{each}'" for each in digests)
    rows = db.execute(
        f"SELECT m.uuid, {digest}, s.key, m.own, m.speaker, m.recipients"
        " FROM messages AS m CROSS JOIN sessions AS s ON s.id = m.session_id"
        f" WHERE m.uuid >= ? AND m.uuid < ? || '~' AND {digest} IN ({listed})"
        " AND substr(m.uuid, 11, 1) = 'T' ORDER BY m.uuid",
        (first, last),
    )
    return map(Stored._make, rows)


def between(db: sqlite3.Connection, key: str, first: str, last: str) -> tuple[int, str, str]:
    """Return how many messages a conversation has from one minute to another, and the first and last of their times."""
    count, earliest, latest = db.execute(
        "SELECT count(*), min(written_at), max(written_at) FROM messages"
        " WHERE session_id = (SELECT id FROM sessions WHERE key = ?) AND written_at >= ? AND written_at < ? || '~'",
        (key, first, last),
    ).fetchone()
    return count, earliest or "", latest or ""


def holding(db: sqlite3.Connection, key: str, part: str, uuid_start: str = "") -> list[tuple[str, str]]:
    """Return the UUID and text of a conversation's messages that hold some text, and whose UUID starts so."""
    # The plus sign keeps SQLite from reading the whole conversation when the UUID's index is quicker.
    in_conversation = "uuid >= ?3 AND uuid < ?3 || '~' AND +session_id" if uuid_start else "?3 = '' AND session_id"
    rows = db.execute(
        f"SELECT uuid, text FROM messages WHERE {in_conversation} = (SELECT id FROM sessions WHERE key = ?1)"
        " AND instr(text, ?2) ORDER BY id",
        (key, part, uuid_start),
    )
    return [(uuid, text) for uuid, text in rows]


def speakers(db: sqlite3.Connection, key: str) -> set[str]:
    """Return who, other than the owner, speaks in a conversation."""
    query = "SELECT DISTINCT speaker FROM messages JOIN sessions AS s ON s.id = session_id WHERE key = ? AND NOT own"
    return {speaker for (speaker,) in db.execute(query, (key,))}


def alike(db: sqlite3.Connection, content: str) -> list[sqlite3.Row]:
    """Messages whose UUID starts with that content's, in whichever conversation."""
    return db.execute(
        "SELECT s.key, m.own, m.speaker, m.recipients FROM messages AS m JOIN sessions AS s ON s.id = m.session_id"
        " WHERE m.uuid > ?1 || ':' AND m.uuid < ?1 || ';' LIMIT 20",
        (content,),
    ).fetchall()


def any_stored(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sessions WHERE kind = 'imported'").fetchone() is not None


def insert(db: sqlite3.Connection, source_id: int, key: str, title: str | None, messages: Sequence[Message]) -> int:
    """Returns the first message's id; the others follow it."""
    session_id = _conversation(db, source_id, key, title, [each.written_at for each in messages if each.written_at])
    order.note_storing(db, session_id, [each.written_at for each in messages])
    first, now = meta.new_id(db, "messages", count=len(messages)), clock.now()
    db.executemany(
        f"INSERT INTO messages (id, session_id, source_id, stored_at, {', '.join(Message._fields)})"
        f" VALUES (?, ?, ?, ?{', ?' * len(Message._fields)})",
        ((message_id, session_id, source_id, now, *each) for message_id, each in enumerate(messages, first)),
    )
    return first


def reassign(db: sqlite3.Connection, message_id: int, message: Message) -> None:
    db.execute("UPDATE messages SET own = ?, voice = ? WHERE id = ?", (message.own, message.voice, message_id))
    meta.count_up(db, MetaKey.REWRITES)


def revise(db: sqlite3.Connection, message_id: int, text: str, speaker: str, own: bool) -> None:
    db.execute(
        "UPDATE messages SET text = ?2, speaker = ?3, own = ?4, voice = voice AND ?4 WHERE id = ?1",
        (message_id, text, speaker, own and message_id not in disowned.ids(db)),
    )
    meta.count_up(db, MetaKey.REWRITES)


def stale(db: sqlite3.Connection, key: str, present: Collection[str]) -> list[int]:
    rows = db.execute(
        "SELECT m.id, m.uuid FROM messages AS m JOIN sessions AS s ON s.id = m.session_id WHERE s.key = ?", (key,)
    )
    return [message_id for message_id, uuid in rows if uuid not in present]


def delete(db: sqlite3.Connection, message_ids: Sequence[int]) -> None:
    resting = db.execute("SELECT t.id, m.id FROM tasks AS t CROSS JOIN messages AS m ON m.uuid = t.fingerprint")
    going = set(message_ids)
    db.executemany("DELETE FROM tasks WHERE id = ?", [(task_id,) for task_id, each in resting if each in going])
    db.executemany("DELETE FROM messages WHERE id = ?", zip(message_ids))
    meta.count_up(db, MetaKey.REWRITES)
    meta.touch_model(db)


def _conversation(db: sqlite3.Connection, source_id: int, key: str, title: str | None, times: list[str]) -> int:
    row = session_table.by_key(db, key)
    if row is not None:
        times += filter(None, (row["started_at"], row["active_at"]))
    session_id = meta.new_id(db, "sessions") if row is None else int(row["id"])
    db.execute(
        "INSERT INTO sessions (id, name, key, kind, source_id, title, status, started_at, active_at)"
        " VALUES (?1, ?2, ?3, 'imported', ?4, ?5, 'finalized', ?6, ?7)"
        " ON CONFLICT (id) DO UPDATE SET started_at = ?6, active_at = ?7",
        (
            *(session_id, f"{key.partition(':')[0]}-{session_id}", key, source_id, title),
            *(min(times, default=None), max(times, default=None)),
        ),
    )
    return session_id
