"""Approvals of steps and tool calls: bound to a fingerprint, and used once. Call these in a write transaction."""

from __future__ import annotations

import hashlib
import json
import sqlite3

from digital_twin.store import audit
from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import task_table


def fingerprint(subject: object, content: object) -> str:
    return hashlib.sha256(json.dumps([subject, content], sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def use(db: sqlite3.Connection, actor: str, kind: str, bound_to: str) -> bool:
    """Use up an approval with this fingerprint, and return whether there was one."""
    approvals = task_table.find(db, TaskStatus.APPROVED, kind=kind, fingerprint=bound_to)
    if approvals:
        task_table.update(db, approvals[0].id, status=TaskStatus.USED)
        audit.note(db, actor, "use approval", f"{kind} {approvals[0].id}")
    return bool(approvals)


def request(
    db: sqlite3.Connection, actor: str, kind: str, bound_to: str, title: str, text: str, step_id: int | None = None
) -> int:
    """Ask for approval and return the request's id. Asking again before the owner answers gives the same id."""
    for row in task_table.find(db, TaskStatus.WAITING, kind=kind, fingerprint=bound_to):
        return row.id
    row_id = task_table.add(db, kind, TaskStatus.WAITING, title, text, fingerprint=bound_to, parent_id=step_id)
    audit.note(db, actor, "request approval", f"{kind} {row_id}")
    return row_id


def void(db: sqlite3.Connection, actor: str, step_id: int) -> None:
    """Cancel a step's approvals, whether they wait or were given."""
    for row in task_table.find(db, TaskStatus.WAITING, TaskStatus.APPROVED, kind=TaskKind.GATE, parent_id=step_id):
        task_table.update(db, row.id, status=TaskStatus.VOID)
        audit.note(db, actor, "void approval", f"{TaskKind.GATE} {row.id}")


def void_given(db: sqlite3.Connection) -> None:
    """Cancel the approvals in a database that comes from a backup or a dump. They may have been used since."""
    for kind in (TaskKind.GATE, TaskKind.CALL):
        for row in task_table.find(db, TaskStatus.APPROVED, kind=kind):
            task_table.update(db, row.id, status=TaskStatus.VOID)
            audit.note(db, "twin", "void approval", f"{kind} {row.id}")
    # A started step carries its approval as a fingerprint.
    for step in task_table.find(db, TaskStatus.OPEN, TaskStatus.STARTED, kind=TaskKind.STEP):
        if step.fingerprint:
            task_table.update(db, step.id, fingerprint=None)
