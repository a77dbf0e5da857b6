"""Writes of imported conversations and their messages."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Sequence
from typing import NamedTuple

from digital_twin.sessions import session_table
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


def known(db: sqlite3.Connection, uuids: Sequence[str]) -> dict[str, tuple[int, bool]]:
    """The id of each that is stored, and whether it is the owner's. Takes up to 900 at a time."""
    rows = db.execute(f"SELECT uuid, id, own FROM messages WHERE uuid IN ({','.join('?' * len(uuids))})", uuids)
    return {uuid: (message_id, bool(own)) for uuid, message_id, own in rows}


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


def stale(db: sqlite3.Connection, key: str, present: Collection[str]) -> list[int]:
    rows = db.execute(
        "SELECT m.id, m.uuid FROM messages AS m JOIN sessions AS s ON s.id = m.session_id WHERE s.key = ?", (key,)
    )
    return [message_id for message_id, uuid in rows if uuid not in present]


def delete(db: sqlite3.Connection, message_ids: Sequence[int]) -> None:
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
