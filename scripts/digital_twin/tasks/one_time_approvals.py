"""Approvals of steps and tool calls: bound to a fingerprint, and used once. Call these in a write transaction."""

from __future__ import annotations

import hashlib
import json
import sqlite3

from digital_twin.store import audit
from digital_twin.tasks import task_table
from digital_twin.tasks.task_table import APPROVED, USED, VOID, WAITING

STEP, CALL = "gate", "call"


def fingerprint(subject: object, content: object) -> str:
    return hashlib.sha256(json.dumps([subject, content], sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def use(db: sqlite3.Connection, actor: str, kind: str, bound_to: str) -> bool:
    approvals = task_table.find(db, APPROVED, kind=kind, fingerprint=bound_to)
    if approvals:
        task_table.update(db, approvals[0]["id"], status=USED)
        audit.note(db, actor, "use approval", f"{kind} {approvals[0]['id']}")
    return bool(approvals)


def request(
    db: sqlite3.Connection, actor: str, kind: str, bound_to: str, title: str, text: str, step_id: int | None = None
) -> int:
    """Asking again while the owner has not answered gives the same id."""
    for row in task_table.find(db, WAITING, kind=kind, fingerprint=bound_to):
        return int(row["id"])
    row_id = task_table.add(db, kind, WAITING, title, text, fingerprint=bound_to, parent_id=step_id)
    audit.note(db, actor, "request approval", f"{kind} {row_id}")
    return row_id


def void(db: sqlite3.Connection, actor: str, step_id: int) -> None:
    for row in task_table.find(db, WAITING, APPROVED, kind=STEP, parent_id=step_id):
        task_table.update(db, row["id"], status=VOID)
        audit.note(db, actor, "void approval", f"{STEP} {row['id']}")
