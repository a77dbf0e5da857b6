"""What an export leaves out unless asked: private rows, and the rows that rest on them."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from typing import Any

# The table whose withheld rows take a row with them, by the column that points there.
_RESTS_ON = {
    "evidence": {"observation_id": "observations", "message_id": "messages"},
    "links": {"from_id": "observations", "to_id": "observations"},
    "candidates": {"session_id": "sessions", "observation_id": "observations", "target_id": "observations"},
    "gaps": {"observation_id": "observations", "session_id": "sessions"},
    "trials": {"message_id": "messages"},
}
_POINTS_TO = {"session_id": "sessions", "source_id": "sources"}
_ONLY_PRIVATE = "SELECT {0} FROM messages WHERE {0} IS NOT NULL GROUP BY 1 HAVING min(private)"
_WITHHELD = {
    "messages": "SELECT id FROM messages WHERE private",
    "sessions": _ONLY_PRIVATE.format("session_id"),
    "sources": _ONLY_PRIVATE.format("source_id"),
    "observations": "SELECT id FROM observations WHERE private UNION SELECT e.observation_id FROM evidence AS e"
    " CROSS JOIN messages AS m ON m.id = e.message_id GROUP BY 1 HAVING min(m.private)",
    "tasks": "WITH RECURSIVE under (id) AS (SELECT id FROM tasks WHERE private"
    " UNION SELECT tasks.id FROM tasks JOIN under ON tasks.parent_id = under.id) SELECT id FROM under",
}
_LEARNED_FROM_IMPORTS = ("signatures", "people")


class Screen:
    """Make it and use it inside one transaction. With `private` it lets everything through."""

    def __init__(self, db: sqlite3.Connection, *, private: bool) -> None:
        self._private = private
        self._withheld: dict[str, set[Any]] = defaultdict(set)
        self._partly_private: set[int] = set()
        self.left_out = 0
        if private:
            return
        self._withheld.update({table: {row[0] for row in db.execute(query)} for table, query in _WITHHELD.items()})
        for session_id, imported in db.execute(
            "SELECT session_id, count(source_id) FROM messages WHERE private GROUP BY 1"
        ):
            self._partly_private.add(session_id)
            self._withheld["meta"].update(_LEARNED_FROM_IMPORTS if imported else ())

    def count(self, table: str) -> int:
        return len(self._withheld[table])

    def shown(self, table: str, row: dict[str, Any]) -> dict[str, Any] | None:
        """The row as it may leave, or None."""
        if self._private:
            return row
        if self._withholds(table, row):
            self.left_out += 1
            return None
        row.update({name: None for name, target in _POINTS_TO.items() if row.get(name) in self._withheld[target]})
        if table == "sessions" and row["agent_summary_private"]:
            self.left_out += row["agent_summary"] is not None
            row.update(agent_summary=None, agent_summary_private=0)
        if table == "sessions" and row["id"] in self._partly_private:
            row.update(tags="[]")
        return row

    def _withholds(self, table: str, row: dict[str, Any]) -> bool:
        if row.get("private") or row.get("id", row.get("key")) in self._withheld[table]:
            return True
        if any(row[name] in self._withheld[target] for name, target in _RESTS_ON.get(table, {}).items()):
            return True
        receipts = json.loads(row["receipts"]) if table == "candidates" else ()
        return any(message_id in self._withheld["messages"] for message_id, _ in receipts)
