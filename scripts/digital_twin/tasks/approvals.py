"""What the agent may only propose: drafts, gated steps and held calls. Only the owner's interfaces call `decide`."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.sessions.caller import Caller
from digital_twin.store import audit
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.tasks import approval_text, instruction_files, one_time_approvals, suggestions, task_table
from digital_twin.tasks.suggestions import FORMS
from digital_twin.tasks.task_table import APPROVED, REJECTED, USED, VOID, WAITING, WITHDRAWN

_CLOSED = {
    VOID: "is void, because it was changed or dropped afterwards",
    USED: "was approved and has been used",
}


def suggest(
    caller: Caller, form: str, name: str, text: str, description: str = "", skill: str = "", every: str = ""
) -> dict[str, Any]:
    caller.require_can_store()
    with connect(caller.home) as db, writing(db):
        draft_id = suggestions.add(
            caller.home, db, "agent", form, name, text, description=description, skill=skill, every=every
        )
    caller.queue_for_approval(draft_id)
    return {"id": draft_id, "status": "draft", "next": f"It is not in force. {approval_text.how_to_approve(draft_id)}"}


def decide(home: Home, row_id: int, *, approve: bool) -> str:
    with connect(home) as db, writing(db):
        row = task_table.get(db, row_id)
        kind = row["kind"]
        if not approve and row["status"] == APPROVED and kind in suggestions.KEPT_AS_ROWS:
            task_table.update(db, row_id, status=WITHDRAWN)
            audit.note(db, "owner", "withdraw", f"{kind} {row_id}")
            return f"Withdrew #{row_id}, {approval_text.label(row)}."
        _require_waiting(db, row)
        audit.note(db, "owner", "approve" if approve else "reject", f"{kind} {row_id}")
        if not approve:
            task_table.update(db, row_id, status=REJECTED)
            return f"Rejected #{row_id}, {approval_text.label(row)}."
        if kind not in FORMS:
            task_table.update(db, row_id, status=APPROVED)
            return f"Approved #{row_id}, {approval_text.label(row)}: it may go ahead once, exactly as shown."
        kept = suggestions.enable(home, db, row)
    place = f" as {instruction_files.PLACES[kind].format(row['title'])}" if kind in instruction_files.PLACES else ""
    old = f", and the text it replaced is in {os.path.relpath(kept, home.root)}" if kept else ""
    return f"Approved #{row_id}, {approval_text.label(row)}: it is in force{place}{old}."


def waiting(home: Home) -> list[dict[str, Any]]:
    with connect(home) as db:
        return [
            {
                "id": row["id"],
                "kind": row["kind"],
                "title": row["title"],
                "text": row["body"],
                **json.loads(row["details"]),
            }
            for row in task_table.find(db, WAITING)
        ]


def shown(home: Home, ids: Iterable[int]) -> str:
    """Those of the ids that still wait. What does not fit in a client's notice is named, never cut."""
    with connect(home) as db:
        rows = [row for row_id in dict.fromkeys(ids) for row in task_table.find(db, WAITING, id=row_id)]
    told: list[str] = []
    for row in rows:
        notice = approval_text.notice(home, row, row["body"])
        told.append(
            notice if len(notice) + sum(map(len, told)) <= approval_text.MAX_CHARS else approval_text.too_long(row)
        )
    return "\n\n".join(told)


def in_full(home: Home, row_id: int) -> str:
    """The exact text of one thing that waits, however long."""
    with connect(home) as db:
        row = task_table.get(db, row_id)
        _require_waiting(db, row)
    return approval_text.quoted(home, row, row["body"])


def _require_waiting(db: sqlite3.Connection, row: sqlite3.Row) -> None:
    if row["kind"] in ("goal", "step"):
        for gate in task_table.find(db, WAITING, kind=one_time_approvals.STEP, parent_id=row["id"]):
            raise TwinError(f"#{row['id']} is the step itself. Its approval is #{gate['id']}.")
        raise TwinError(f"#{row['id']} is a {row['kind']}, and awaits no approval. `twin approve` lists what does.")
    if row["status"] != WAITING:
        fate = _CLOSED.get(row["status"], f"was already {row['status']}")
        raise TwinError(f"#{row['id']} {fate}. `twin approve` lists what waits.")
