"""Who enabled, approved, edited, exported or erased what, and when. It never holds message text."""

from __future__ import annotations

import sqlite3

from digital_twin.store import clock, meta


def note(db: sqlite3.Connection, actor: str, action: str, subject: object, *, at: str | None = None) -> None:
    db.execute(
        "INSERT INTO audit VALUES (?, ?, ?, ?, ?)",
        (meta.new_id(db, "audit"), at or clock.now(), actor, action, str(subject)),
    )
