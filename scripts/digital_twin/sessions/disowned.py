"""Messages that a study found not to be the owner's. No later import gives them back; only the owner does."""

from __future__ import annotations

import sqlite3

from digital_twin.store import meta
from digital_twin.store.kinds import MetaKey


def ids(db: sqlite3.Connection) -> set[int]:
    return set(map(int, _was_in_voice(db)))


def add(db: sqlite3.Connection, message_id: int) -> None:
    (voice,) = db.execute("SELECT voice FROM messages WHERE id = ?", (message_id,)).fetchone()
    meta.put(db, MetaKey.DISOWNED, {**_was_in_voice(db), str(message_id): voice})
    db.execute("UPDATE messages SET own = 0, voice = 0 WHERE id = ?", (message_id,))
    meta.count_up(db, MetaKey.REWRITES)


def remove(db: sqlite3.Connection, message_id: int) -> bool:
    """Return whether the message was set aside and is still stored."""
    remaining = _was_in_voice(db)
    if str(message_id) not in remaining:
        return False
    voice = remaining.pop(str(message_id))
    meta.put(db, MetaKey.DISOWNED, remaining)
    meta.count_up(db, MetaKey.REWRITES)
    restored = db.execute("UPDATE messages SET own = 1, voice = ?, studied = 0 WHERE id = ?", (voice, message_id))
    return bool(restored.rowcount)


def _was_in_voice(db: sqlite3.Connection) -> dict[str, int]:
    by_id: dict[str, int] = meta.get(db, MetaKey.DISOWNED, {})
    return by_id
