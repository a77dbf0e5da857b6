"""What the owner's review does to an observation."""

from __future__ import annotations

import sqlite3

from digital_twin.errors import TwinError
from digital_twin.store import clock


def unreviewed(db: sqlite3.Connection) -> set[int]:
    return {row[0] for row in db.execute("SELECT id FROM observations WHERE reviewed_at IS NULL AND origin != 'owner'")}


def begin(db: sqlite3.Connection, observation_id: int) -> sqlite3.Row:
    """Mark it as seen, and return it."""
    db.execute("UPDATE observations SET reviewed_at = ? WHERE id = ?", (clock.now(), observation_id))
    row: sqlite3.Row | None = db.execute("SELECT * FROM observations WHERE id = ?", (observation_id,)).fetchone()
    if row is None:
        raise TwinError(f"There is no observation {observation_id}. `twin show --private` lists their ids.")
    return row


def adopt(db: sqlite3.Connection, observation_id: int, value: str) -> None:
    """Neither the agent nor a later measurement may replace wording that the owner has vouched for."""
    db.execute(
        "UPDATE observations SET value = ?, origin = CASE origin WHEN 'owner' THEN 'owner' ELSE 'reviewed' END"
        " WHERE id = ?",
        (value, observation_id),
    )


def reject(db: sqlite3.Connection, observation_id: int) -> None:
    """If it had wrongly replaced an older claim, that one stands again."""
    db.execute("UPDATE observations SET status = 'rejected' WHERE id = ?", (observation_id,))
    db.execute(
        "UPDATE observations SET status = 'active' WHERE status = 'superseded'"
        " AND id IN (SELECT to_id FROM links WHERE from_id = ? AND kind = 'supersedes')",
        (observation_id,),
    )


def set_private(db: sqlite3.Connection, observation_id: int, private: bool) -> list[int]:
    """Returns the messages that it quotes. A counted habit's examples say nothing of it, and are left out."""
    db.execute("UPDATE observations SET private = ? WHERE id = ?", (private, observation_id))
    rows = db.execute(
        "SELECT message_id FROM evidence WHERE observation_id = ? AND kind != 'measured'", [observation_id]
    )
    return [message_id for (message_id,) in rows]
