"""The messages on either side of one, in its conversation."""

from __future__ import annotations

import sqlite3

from digital_twin.recall.conditions import Condition


def beside(
    db: sqlite3.Connection, message: sqlite3.Row, count: int, visible: Condition
) -> tuple[list[sqlite3.Row], list[sqlite3.Row]]:
    """Return the messages before it and those after it, each nearest first. Hidden ones leave no gap."""
    query = f"SELECT * FROM messages AS m WHERE {visible.sql} AND session_id = ? AND id"
    values = (*visible.values, message["session_id"], message["id"], count)
    return (
        db.execute(f"{query} < ? ORDER BY id DESC LIMIT ?", values).fetchall(),
        db.execute(f"{query} > ? ORDER BY id LIMIT ?", values).fetchall(),
    )
