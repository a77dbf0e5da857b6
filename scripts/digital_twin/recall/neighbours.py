"""The messages on either side of one, in its conversation."""

from __future__ import annotations

import sqlite3

from digital_twin.recall.conditions import Condition
from digital_twin.sessions import order


class Neighbours:
    """Serves one search, so that a conversation that needs sorting is sorted once."""

    def __init__(self, db: sqlite3.Connection, visible: Condition) -> None:
        self._db = db
        self._values = visible.values
        self._visible = f"FROM messages AS m WHERE {visible.sql} AND session_id = ?"
        self._sorted: dict[int, list[int]] = {}

    def beside(self, message: sqlite3.Row, count: int) -> tuple[list[sqlite3.Row], list[sqlite3.Row]]:
        """Return the messages before it and those after it, each nearest first. Hidden ones leave no gap."""
        session_id = message["session_id"]
        if order.follows_ids(self._db, session_id):
            values = (*self._values, session_id, message["id"], count)
            return (
                self._db.execute(f"SELECT * {self._visible} AND id < ? ORDER BY id DESC LIMIT ?", values).fetchall(),
                self._db.execute(f"SELECT * {self._visible} AND id > ? ORDER BY id LIMIT ?", values).fetchall(),
            )
        if session_id not in self._sorted:
            rows = self._db.execute(f"SELECT id {self._visible} ORDER BY written_at, id", (*self._values, session_id))
            self._sorted[session_id] = [message_id for (message_id,) in rows]
        ids = self._sorted[session_id]
        if message["id"] not in ids:
            return [], []
        place = ids.index(message["id"])
        return self._rows(ids[max(place - count, 0) : place][::-1]), self._rows(ids[place + 1 : place + 1 + count])

    def _rows(self, ids: list[int]) -> list[sqlite3.Row]:
        return [row for each in ids for row in self._db.execute("SELECT * FROM messages WHERE id = ?", (each,))]
