"""Who enabled, approved, edited, exported or erased what, and when. It never holds message text."""

from __future__ import annotations

import sqlite3

from digital_twin.store import clock, meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class AuditEntry(TypedDict):
        id: int
        at: str
        actor: str
        action: str
        subject: str


def note(db: sqlite3.Connection, actor: str, action: str, subject: object, *, at: str | None = None) -> None:
    db.execute(
        "INSERT INTO audit VALUES (?, ?, ?, ?, ?)",
        (meta.new_id(db, "audit"), at or clock.now(), actor, action, str(subject)),
    )


def page(db: sqlite3.Connection, limit: int | None, offset: int) -> list[AuditEntry]:
    """Return entries, newest first. Without a limit, all that follow the offset."""
    rows = db.execute("SELECT * FROM audit ORDER BY id DESC LIMIT ? OFFSET ?", (limit or -1, offset))
    return [
        {"id": row["id"], "at": row["at"], "actor": row["actor"], "action": row["action"], "subject": row["subject"]}
        for row in rows
    ]


def count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM audit").fetchone()[0])
