"""Rows of the `tasks` table, other than the drafted texts that `clone` keeps there."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.errors import TwinError
from digital_twin.store import clock, meta

# Of goals and steps.
OPEN, STARTED, DONE, DROPPED = "open", "started", "done", "dropped"
# Of whatever needs approval.
WAITING, APPROVED, REJECTED, USED, VOID = "waiting", "approved", "rejected", "used", "void"
REPLACED, WITHDRAWN = "replaced", "withdrawn"


def add(db: sqlite3.Connection, kind: str, status: str, title: str, body: str = "", **columns: object) -> int:
    row_id, now = meta.new_id(db, "tasks"), clock.now()
    columns.update(id=row_id, kind=kind, status=status, title=title, body=body, created_at=now, updated_at=now)
    db.execute(
        f"INSERT INTO tasks ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", [*columns.values()]
    )
    return row_id


def update(db: sqlite3.Connection, row_id: int, **columns: object) -> None:
    columns["updated_at"] = clock.now()
    assignments = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE tasks SET {assignments} WHERE id = ?", [*columns.values(), row_id])


def find(db: sqlite3.Connection, *statuses: str, **columns: object) -> list[sqlite3.Row]:
    """Rows in any of the statuses, steps in their order and the rest oldest first."""
    conditions = ["kind != 'text'", *(f"{name} = ?" for name in columns)]
    if statuses:
        conditions.append(f"status IN ({', '.join('?' * len(statuses))})")
    query = f"SELECT * FROM tasks WHERE {' AND '.join(conditions)} ORDER BY position, id"
    return db.execute(query, [*columns.values(), *statuses]).fetchall()


def get(db: sqlite3.Connection, row_id: int) -> sqlite3.Row:
    for row in find(db, id=row_id):
        return row
    raise TwinError(f"There is no task or approval #{row_id}. `twin task` and `twin approve` list them.")


def detail(row: sqlite3.Row, name: str) -> str:
    return str(json.loads(row["details"]).get(name, ""))


def steps_left(db: sqlite3.Connection, goal_id: int) -> list[sqlite3.Row]:
    return find(db, OPEN, STARTED, kind="step", parent_id=goal_id)


def due(db: sqlite3.Connection) -> list[sqlite3.Row]:
    """Recurrences, the longest overdue first."""
    today = clock.today().isoformat()
    rows = [row for row in find(db, APPROVED, kind="recurrence") if row["due_at"] <= today]
    return sorted(rows, key=lambda row: row["due_at"])


def count_waiting(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM tasks WHERE kind != 'text' AND status = ?", (WAITING,)).fetchone()[0])
