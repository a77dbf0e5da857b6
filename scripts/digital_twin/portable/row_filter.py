"""What an export leaves out unless asked: private rows, and the rows that rest on them."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from typing import Any

from digital_twin.portable.dump_format import TableRow
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import MetaKey

# The table whose withheld rows take a row with them, by the column that points there.
_RESTS_ON = {
    "evidence": {"observation_id": "observations", "message_id": "messages"},
    "links": {"from_id": "observations", "to_id": "observations"},
    "candidates": {"session_id": "sessions", "observation_id": "observations", "target_id": "observations"},
    "gaps": {"observation_id": "observations", "session_id": "sessions"},
    "trials": {"message_id": "messages"},
}
_POINTS_TO = {"session_id": "sessions", "source_id": "sources"}
_LEARNED_FROM_IMPORTS = (MetaKey.SIGNATURES, MetaKey.PEOPLE)


class ExportRowFilter:
    """Lets through the rows that an audience may see. Make it and use it inside one transaction."""

    def __init__(self, db: sqlite3.Connection, audience: Audience) -> None:
        self._audience = audience
        self._withheld: dict[str, set[Any]] = defaultdict(set)
        self._partly_private: set[int] = set()
        self.left_out = 0
        if audience.private:
            return
        self._withheld.update(
            {table: {row[0] for row in db.execute(query)} for table, query in _withheld_queries(audience).items()}
        )
        citations = db.execute("SELECT from_id, to_id FROM links WHERE kind = 'cites'").fetchall()
        claims = self._withheld["observations"]
        claims.update([line_id for line_id, cited in citations if cited in claims])
        for session_id, imported in db.execute(
            f"SELECT session_id, count(source_id) FROM messages WHERE {audience.withheld_sql()} GROUP BY 1"
        ):
            self._partly_private.add(session_id)
            if imported:
                self._withheld["meta"].update(_LEARNED_FROM_IMPORTS)

    def count(self, table: str) -> int:
        """Return how many rows of a table are withheld outright."""
        return len(self._withheld[table])

    def withholds_session(self, session_id: int) -> bool:
        return session_id in self._withheld["sessions"]

    def exportable(self, table: str, row: TableRow) -> TableRow | None:
        """Return the row as it may leave, or None if it may not."""
        if self._audience.private:
            return row
        if self._withholds(table, row):
            self.left_out += 1
            return None
        row.update({name: None for name, target in _POINTS_TO.items() if row.get(name) in self._withheld[target]})
        if table == "sessions" and not self._audience.allows(row["agent_summary_private"]):
            self.left_out += row["agent_summary"] is not None
            row.update(agent_summary=None, agent_summary_private=0)
        if table == "sessions" and row["id"] in self._partly_private:
            row.update(tags="[]")
        return row

    def _withholds(self, table: str, row: TableRow) -> bool:
        if not self._audience.allows(bool(row.get("private"))):
            return True
        if row.get("id", row.get("key")) in self._withheld[table]:
            return True
        if any(row[name] in self._withheld[target] for name, target in _RESTS_ON.get(table, {}).items()):
            return True
        if table == "candidates":
            return any(message_id in self._withheld["messages"] for message_id, _ in json.loads(row["receipts"]))
        return False


def _withheld_queries(audience: Audience) -> dict[str, str]:
    """Return, for each table, a query for the ids of the rows that are withheld or hold only withheld messages."""
    withheld = audience.withheld_sql()
    return {
        "messages": f"SELECT id FROM messages WHERE {withheld}",
        "sessions": f"SELECT session_id FROM messages GROUP BY 1 HAVING min({withheld})",
        "sources": f"SELECT source_id FROM messages WHERE source_id IS NOT NULL GROUP BY 1 HAVING min({withheld})",
        "observations": f"SELECT id FROM observations WHERE {withheld} UNION SELECT e.observation_id FROM evidence AS e"
        f" CROSS JOIN messages AS m ON m.id = e.message_id GROUP BY 1 HAVING min({audience.withheld_sql('m')})",
        "tasks": f"WITH RECURSIVE under (id) AS (SELECT id FROM tasks WHERE {withheld}"
        " UNION SELECT t.id FROM tasks AS t CROSS JOIN messages AS m ON m.uuid = t.fingerprint"
        f" WHERE {audience.withheld_sql('m')}"
        " UNION SELECT tasks.id FROM tasks JOIN under ON tasks.parent_id = under.id) SELECT id FROM under",
    }
