"""The `sessions` table: one row a conversation, made when its first message is stored."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.store import meta
from digital_twin.store.audience import PUBLIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class LastSession(TypedDict):
        id: str
        learned: str | None
        summary: str | None

    class Facts(TypedDict):
        kind: str
        title: str | None
        mode: str | None
        status: str
        started_at: str | None
        active_at: str | None
        messages: int
        learned: str | None
        summary: str | None
        tags: list[str]

    class ListedSession(Facts):
        id: str
        client_id: str


IS_CONVERSATION = "key NOT GLOB 'knowledge:*'"


def by_key(db: sqlite3.Connection, key: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute("SELECT * FROM sessions WHERE key = ?", (key,)).fetchone()
    return row


def find(db: sqlite3.Connection, key_or_name: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute(
        "SELECT * FROM sessions WHERE key = ?1 OR name = ?1 ORDER BY key != ?1", (key_or_name,)
    ).fetchone()
    return row


def id_of(db: sqlite3.Connection, key_or_name: str) -> int | None:
    row = find(db, key_or_name)
    return None if row is None else int(row["id"])


def open_live(db: sqlite3.Connection, key: str, time: str, mode: str | None = None) -> int:
    """Note activity at `time`. An unknown session is created, and a finalized one reopens."""
    row = by_key(db, key)
    if row is not None:
        db.execute(
            "UPDATE sessions SET status = 'open', active_at = max(active_at, ?), mode = coalesce(?, mode) WHERE id = ?",
            (time, mode, row["id"]),
        )
        return int(row["id"])
    session_id = meta.new_id(db, "sessions")
    name = key if is_name(key) and find(db, key) is None else _new_name(db, time[:10])
    db.execute(
        "INSERT INTO sessions (id, name, key, kind, mode, status, started_at, active_at)"
        " VALUES (?, ?, ?, 'live', ?, 'open', ?, ?)",
        (session_id, name, key, mode, time, time),
    )
    return session_id


def is_name(text: str) -> bool:
    """Return whether the text has the shape YYYY-MM-DD-NNN."""
    parts = text.split("-")
    widths = [len(part) for part in parts]
    return len(parts) == 4 and widths[:3] == [4, 2, 2] and widths[3] >= 3 and all(map(str.isdigit, parts))


def likeliest_key(db: sqlite3.Connection, session_id: int | None = None) -> str | None:
    """Choose a session for a caller that names none: the given one if live, else the open one that spoke last."""
    row = db.execute(
        "SELECT key FROM sessions WHERE kind = 'live' AND (id = ?1 OR status = 'open')"
        " ORDER BY id IS ?1 DESC, active_at DESC LIMIT 1",
        (session_id,),
    ).fetchone()
    return None if row is None else str(row[0])


def live(db: sqlite3.Connection) -> list[sqlite3.Row]:
    return db.execute(
        "SELECT key, status, active_at, replayed_bytes, claim_token FROM sessions WHERE kind = 'live'"
    ).fetchall()


def mark_finalized(db: sqlite3.Connection, session_id: int, time: str, summary: str, replayed_bytes: int) -> None:
    db.execute(
        "UPDATE sessions SET status = 'finalized', finalized_at = ?, summary = ?, replayed_bytes = ? WHERE id = ?",
        (time, summary, replayed_bytes, session_id),
    )
    meta.touch_model(db)


def set_agent_summary(db: sqlite3.Connection, session_id: int, summary: str, *, store_private: bool) -> None:
    """Store the agent's summary. It may repeat anything said, so one private message makes it private."""
    db.execute(
        "UPDATE sessions SET agent_summary = ?2,"
        " agent_summary_private = ?3"
        f" OR EXISTS (SELECT 1 FROM messages WHERE session_id = ?1 AND {PUBLIC.withheld_sql()})"
        " WHERE id = ?1",
        (session_id, summary, store_private),
    )
    meta.touch_model(db)


def set_summary(db: sqlite3.Connection, session_id: int, summary: str) -> None:
    db.execute("UPDATE sessions SET summary = ? WHERE id = ? AND summary IS NOT NULL", (summary, session_id))


def hide_agent_summary(db: sqlite3.Connection, session_id: int) -> None:
    db.execute("UPDATE sessions SET agent_summary_private = 1 WHERE id = ?", (session_id,))


def rewrite(db: sqlite3.Connection, session_id: int, summary: str) -> None:
    """Replace a session's summary after an erasure, and delete the session if nothing is left in it."""
    set_summary(db, session_id, summary)
    db.execute(
        "DELETE FROM sessions WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM messages WHERE session_id = ?1)"
        " AND NOT EXISTS (SELECT 1 FROM candidates WHERE session_id = ?1)",
        (session_id,),
    )


def set_tags(db: sqlite3.Connection, session_id: int, tags: list[str]) -> None:
    db.execute("UPDATE sessions SET tags = ? WHERE id = ?", (json.dumps(tags, ensure_ascii=False), session_id))


def last_finalized(db: sqlite3.Connection) -> LastSession | None:
    """Return the newest finalized conversation in which the owner spoke on the record. Nothing in it is private."""
    row = db.execute(
        "SELECT * FROM sessions AS s WHERE kind = 'live' AND finalized_at IS NOT NULL"
        f" AND EXISTS (SELECT 1 FROM messages WHERE session_id = s.id AND own AND {PUBLIC.sql()})"
        " ORDER BY active_at DESC LIMIT 1"
    ).fetchone()
    if row is None:
        return None
    summary = row["agent_summary"] if PUBLIC.allows(row["agent_summary_private"]) else None
    return {"id": row["name"], "learned": row["summary"], "summary": summary}


def count(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) FROM sessions WHERE {IS_CONVERSATION}").fetchone()[0])


def listing(db: sqlite3.Connection) -> list[ListedSession]:
    """Return every session, oldest first. The title of a private import is included, but no private summary."""
    rows = db.execute(
        "SELECT *, (SELECT count(*) FROM messages WHERE session_id = s.id) AS messages,"
        f" CASE WHEN {PUBLIC.summary_sql()} THEN agent_summary END AS public_summary"
        f" FROM sessions AS s WHERE {IS_CONVERSATION} ORDER BY started_at, s.id"
    )
    return [{"id": row["name"], "client_id": row["key"], **facts(row, row["public_summary"])} for row in rows]


def facts(row: sqlite3.Row, summary: str | None) -> Facts:
    """Return what every list says of a session, from its row with a count of its `messages`."""
    return {
        "kind": row["kind"],
        "title": row["title"],
        "mode": row["mode"],
        "status": row["status"],
        "started_at": row["started_at"],
        "active_at": row["active_at"],
        "messages": row["messages"],
        "learned": row["summary"],
        "summary": summary,
        "tags": json.loads(row["tags"]),
    }


def _new_name(db: sqlite3.Connection, day: str) -> str:
    while True:
        name = f"{day}-{meta.count_up(db, f'last_session:{day}'):03}"
        if find(db, name) is None:
            return name
