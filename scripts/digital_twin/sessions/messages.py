"""The `messages` table."""

from __future__ import annotations

import sqlite3

from digital_twin.sessions import order, session_table
from digital_twin.sessions.live_message import OWNER, Record
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import MetaKey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import TypedDict

    class StoredMessage(TypedDict):
        id: int
        speaker: str
        own: bool
        time: str | None
        text: str
        external_id: str | None
        session: str
        kind: str
        private: bool

    class MessageCounts(TypedDict):
        messages: int
        own_messages: int


_WITH_SESSION = "SELECT m.*, s.name AS session FROM messages AS m JOIN sessions AS s ON s.id = m.session_id"


def heading_of(db: sqlite3.Connection, message_id: int) -> str | None:
    row = db.execute("SELECT heading FROM messages WHERE id = ?", (message_id,)).fetchone()
    return None if row is None else row[0]


def id_of(db: sqlite3.Connection, uuid: str) -> int | None:
    row = db.execute("SELECT id FROM messages WHERE uuid = ?", (uuid,)).fetchone()
    return None if row is None else int(row[0])


def is_own(db: sqlite3.Connection, message_id: int) -> bool:
    return db.execute("SELECT 1 FROM messages WHERE id = ? AND own", (message_id,)).fetchone() is not None


def insert_live(db: sqlite3.Connection, key: str, record: Record) -> int:
    session_id = session_table.open_live(db, key, record.time, record.mode)
    message_id = meta.new_id(db, "messages")
    db.execute(
        "INSERT INTO messages (id, uuid, session_id, kind, speaker, text, written_at, stored_at, own, voice, private)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
        (
            message_id,
            record.uuid,
            session_id,
            record.kind,
            record.speaker,
            record.text,
            record.time,
            clock.now(),
            record.own,
            record.voice,
            record.private,
        ),
    )
    return message_id


def replies(db: sqlite3.Connection, session_id: int) -> list[str]:
    rows = db.execute("SELECT text FROM messages WHERE session_id = ? AND kind = 'reply'", (session_id,))
    return [text for (text,) in rows]


def get(db: sqlite3.Connection, message_id: int, owner: str | None) -> StoredMessage:
    """Return a message that is known to exist, with `owner` as the name of the owner."""
    return _describe(db.execute(f"{_WITH_SESSION} WHERE m.id = ?", (message_id,)).fetchone(), owner)


def listing(db: sqlite3.Connection, *, own: bool = False, session_id: int | None = None) -> Iterator[StoredMessage]:
    """Yield messages, oldest first. Undated ones come before dated ones."""
    owner = meta.owner_name(db)
    rows = db.execute(
        f"{_WITH_SESSION} WHERE m.own >= ?1 AND (?2 IS NULL OR m.session_id = ?2) ORDER BY m.written_at, m.id",
        (own, session_id),
    )
    return (_describe(row, owner) for row in rows)


def page_of_session(db: sqlite3.Connection, session_id: int, limit: int, offset: int) -> list[StoredMessage]:
    """Return some of a session's messages, oldest first."""
    owner = meta.owner_name(db)
    rows = db.execute(
        f"{_WITH_SESSION} WHERE m.id IN"
        f" (SELECT id FROM messages WHERE session_id = ? ORDER BY {order.sql(db, session_id)} LIMIT ? OFFSET ?)"
        " ORDER BY m.written_at, m.id",
        (session_id, limit, offset),
    )
    return [_describe(row, owner) for row in rows]


def count_all(db: sqlite3.Connection) -> int:
    """Count every row, knowledge included. A condition would read the whole table, where this reads one index."""
    return int(db.execute("SELECT count(*) FROM messages").fetchone()[0])


def counts(db: sqlite3.Connection) -> MessageCounts:
    total, own = db.execute("SELECT count(*), coalesce(sum(own), 0) FROM messages WHERE kind != 'knowledge'").fetchone()
    return {"messages": total, "own_messages": own}


def any_private(db: sqlite3.Connection, session_id: int | None) -> bool:
    query = f"SELECT 1 FROM messages WHERE session_id = ? AND {PUBLIC.withheld_sql()}"
    return db.execute(query, (session_id,)).fetchone() is not None


def sample_of_session(db: sqlite3.Connection, session_id: int, count: int) -> list[str]:
    """Return the starts of a session's latest messages, without private ones or the agent's."""
    rows = db.execute(
        f"SELECT substr(text, 1, 1000) FROM messages WHERE session_id = ? AND {PUBLIC.sql()} AND speaker != 'assistant'"
        " ORDER BY id DESC LIMIT ?",
        (session_id, count),
    )
    return [text for (text,) in rows]


def just_before(db: sqlite3.Connection, message_id: int) -> StoredMessage | None:
    """Return the message that came before this one in its session, even if that is private."""
    this = db.execute("SELECT session_id, written_at FROM messages WHERE id = ?", (message_id,)).fetchone()
    if this is None:
        return None
    earlier = "(coalesce(m.written_at, ''), m.id) < (coalesce(?2, ''), ?3) ORDER BY m.written_at DESC, m.id DESC"
    if order.follows_ids(db, this["session_id"]):
        earlier = "m.id < ?3 ORDER BY m.id DESC"
    query = f"{_WITH_SESSION} WHERE m.session_id = ?1 AND {earlier} LIMIT 1"
    row = db.execute(query, (*this, message_id)).fetchone()
    return None if row is None else _describe(row, None)


def set_private(db: sqlite3.Connection, message_ids: list[int], private: bool) -> set[int]:
    """Mark messages as private or public, and return the ids of their sessions."""
    db.executemany("UPDATE messages SET private = ? WHERE id = ?", ((private, each) for each in message_ids))
    meta.count_up(db, MetaKey.REWRITES)
    return {db.execute("SELECT session_id FROM messages WHERE id = ?", (each,)).fetchone()[0] for each in message_ids}


def _describe(row: sqlite3.Row, owner: str | None) -> StoredMessage:
    return {
        "id": row["id"],
        "speaker": (owner or OWNER) if row["speaker"] == OWNER else row["speaker"],
        "own": bool(row["own"]),
        "time": row["written_at"],
        "text": row["text"],
        "external_id": row["external_id"],
        "session": row["session"],
        "kind": row["kind"],
        "private": bool(row["private"]),
    }
