"""The order of a conversation: by time, and by id within one time or where there is none.

The schema has no index for that. Nearly every imported conversation was stored in order, so those that were not are
noted, and only they need sorting.
"""

from __future__ import annotations

import sqlite3

from digital_twin.store import meta
from digital_twin.store.kinds import MetaKey


def follows_ids(db: sqlite3.Connection, session_id: int) -> bool:
    """Return whether a conversation is known to have been stored in order. A live one may have been replayed."""
    unordered = meta.get(db, MetaKey.OUT_OF_ORDER)
    (kind,) = db.execute("SELECT kind FROM sessions WHERE id = ?", (session_id,)).fetchone() or (None,)
    return kind == "imported" and unordered is not None and session_id not in unordered


def sql(db: sqlite3.Connection, session_id: int) -> str:
    """Return what to order a conversation's messages by."""
    return "id" if follows_ids(db, session_id) else "written_at, id"


def note_storing(db: sqlite3.Connection, session_id: int, times: list[str | None]) -> None:
    """Note whether messages with these times, about to be stored, keep their conversation in order."""
    unordered = meta.get(db, MetaKey.OUT_OF_ORDER)
    if unordered is None:
        unordered = _survey(db)
        meta.put(db, MetaKey.OUT_OF_ORDER, unordered)
    last = db.execute("SELECT written_at FROM messages WHERE session_id = ? ORDER BY id DESC LIMIT 1", (session_id,))
    stored_as = [time or "" for time in (*(time for (time,) in last), *times)]
    if stored_as != sorted(stored_as) and session_id not in unordered:
        meta.put(db, MetaKey.OUT_OF_ORDER, [*unordered, session_id])


def _survey(db: sqlite3.Connection) -> list[int]:
    latest: dict[int, str] = {}
    unordered = set()
    for session_id, time in db.execute("SELECT session_id, coalesce(written_at, '') FROM messages ORDER BY id"):
        if time < latest.get(session_id, ""):
            unordered.add(session_id)
        latest[session_id] = time
    return sorted(unordered)
