"""Rows of the `tasks` table, other than the drafts that `drafting` keeps there."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.errors import TwinError
from digital_twin.store import clock, meta
from digital_twin.store.kinds import TaskKind, TaskStatus


class Task:
    """One row. It is a plain class because the hook that starts a session cannot afford to import typing."""

    def __init__(self, row: sqlite3.Row) -> None:
        self.id: int = row["id"]
        self.kind: str = row["kind"]
        self.status: str = row["status"]
        self.title: str = row["title"]
        self.body: str = row["body"]
        self.parent_id: int = row["parent_id"] or 0  # a step's goal, or a gate's step
        self.position: int = row["position"] or 0  # of a step in its goal, from 1
        self.gated = bool(row["gated"])
        self.fingerprint: str | None = row["fingerprint"]  # of the text that an approval is bound to
        self.due_at: str = row["due_at"] or ""
        self.details: str = row["details"]  # JSON

    def detail(self, name: str) -> str:
        """Return `every` or `first` of a recurrence, or `skill` of a lesson. One that is not set is empty."""
        return str(json.loads(self.details).get(name, ""))


def add(db: sqlite3.Connection, kind: str, status: str, title: str, body: str = "", **columns: object) -> int:
    """Insert a row and return its id."""
    row_id = meta.new_id(db, "tasks")
    now = clock.now()
    columns.update(id=row_id, kind=kind, status=status, title=title, body=body, created_at=now, updated_at=now)
    db.execute(
        f"INSERT INTO tasks ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", [*columns.values()]
    )
    return row_id


def update(db: sqlite3.Connection, row_id: int, **columns: object) -> None:
    columns["updated_at"] = clock.now()
    assignments = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE tasks SET {assignments} WHERE id = ?", [*columns.values(), row_id])


def find(db: sqlite3.Connection, *statuses: str, **columns: object) -> list[Task]:
    """Return the rows in any of the statuses: steps in their order, and the rest oldest first."""
    conditions = ["kind != 'text'", *(f"{name} = ?" for name in columns)]
    if "kind" not in columns:  # These hold words of messages, and only `today` knows who may see them.
        conditions.append(f"kind NOT IN {(TaskKind.PROMISE, TaskKind.KEPT, TaskKind.DISMISSAL)}")
    if statuses:
        conditions.append(f"status IN ({', '.join('?' * len(statuses))})")
    query = f"SELECT * FROM tasks WHERE {' AND '.join(conditions)} ORDER BY position, id"
    return [Task(row) for row in db.execute(query, [*columns.values(), *statuses])]


def get(db: sqlite3.Connection, row_id: int) -> Task:
    for row in find(db, id=row_id):
        return row
    raise TwinError(f"There is no task or approval #{row_id}. `twin task` and `twin approve` list them.")


def steps_left(db: sqlite3.Connection, goal_id: int) -> list[Task]:
    return find(db, TaskStatus.OPEN, TaskStatus.STARTED, kind=TaskKind.STEP, parent_id=goal_id)


def due(db: sqlite3.Connection) -> list[Task]:
    """Return the recurrences that are due, the longest overdue first."""
    today = clock.today().isoformat()
    rows = [row for row in find(db, TaskStatus.APPROVED, kind=TaskKind.RECURRENCE) if row.due_at <= today]
    return sorted(rows, key=lambda row: row.due_at)


def count_waiting(db: sqlite3.Connection) -> int:
    query = "SELECT count(*) FROM tasks WHERE kind != 'text' AND status = ?"
    return int(db.execute(query, (TaskStatus.WAITING,)).fetchone()[0])
