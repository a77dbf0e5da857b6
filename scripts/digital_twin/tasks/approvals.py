"""What the agent may only propose: suggestions, gated steps and held calls."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.rules import scopes
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import audit
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import approval_text, instruction_files, rule_offers, suggestions, task_table
from digital_twin.tasks.suggestions import FORMS
from digital_twin.tasks.task_table import Task
from digital_twin.text import squeeze

_CLOSED = {
    TaskStatus.VOID: "is void, because it was changed, dropped or restored from a copy afterwards",
    TaskStatus.USED: "was approved and has been used",
}


class _Opposed(TypedDict, total=False):
    may_conflict_with: list[str]


class Suggested(_Opposed):
    id: int
    status: str
    next: str


class _Pending(TypedDict):
    id: int
    kind: str
    title: str
    text: str


class Pending(_Pending, total=False):
    every: str  # of a recurrence
    skill: str  # that a lesson or template is for
    holds: str  # where, of an offered rule


def suggest(
    caller: Caller,
    form: str,
    name: str,
    text: str,
    description: str = "",
    skill: str = "",
    every: str = "",
    scope: str = "",
) -> Suggested:
    """Store a way of working that the agent suggests. It is not in force until the owner approves it."""
    caller.require_can_store()
    if scope:
        return _offer_rule(caller, form, name, text, scope)
    with connect(caller.home) as db, writing(db):
        suggestion_id = suggestions.add(
            caller.home, db, "agent", form, name, text, description=description, skill=skill, every=every
        )
    caller.queue_for_approval(suggestion_id)
    return {
        "id": suggestion_id,
        "status": "draft",
        "next": f"It is not in force. {approval_text.how_to_approve(suggestion_id)}",
    }


def _offer_rule(caller: Caller, form: str, name: str, text: str, scope: str) -> Suggested:
    if form != TaskKind.RULE:
        raise TwinError("Only a rule has a scope.")
    with connect(caller.home) as db, writing(db):
        offer_id = rule_offers.add(db, name, text, scopes.parse(sanitize(scope), caller.folder))
        opposed = rule_offers.opposed(db, task_table.get(db, offer_id), caller.audience)
    caller.queue_for_approval(offer_id)
    told = f"It is not in force. {approval_text.how_to_approve(offer_id)} Say so in one line."
    offered: Suggested = {"id": offer_id, "status": "draft", "next": told}
    if opposed:
        offered["may_conflict_with"] = opposed
    return offered


def exists(home: Home, row_id: int) -> bool:
    with connect(home) as db:
        return bool(task_table.find(db, id=row_id))


def decide(home: Home, row_id: int, *, approve: bool) -> str:
    """Approve, reject or withdraw a row, and return a sentence that says so. Only the owner's interfaces call this."""
    with connect(home) as db, writing(db):
        row = task_table.get(db, row_id)
        kind = row.kind
        if not approve and row.status == TaskStatus.APPROVED and kind in suggestions.KEPT_AS_ROWS:
            task_table.update(db, row_id, status=TaskStatus.WITHDRAWN)
            audit.note(db, "owner", "withdraw", f"{kind} {row_id}")
            return f"Withdrew #{row_id}, {approval_text.label(row)}."
        _require_waiting(db, row)
        audit.note(db, "owner", "approve" if approve else "reject", f"{kind} {row_id}")
        if not approve:
            task_table.update(db, row_id, status=TaskStatus.REJECTED)
            return f"Rejected #{row_id}, {approval_text.label(row)}."
        if kind == TaskKind.OFFER:
            rule_id = rule_offers.take(db, row)
            undo = f"`twin review {rule_id} --scope SCOPE` moves it, and --reject withdraws it."
            return f"Approved #{row_id}, {approval_text.label(row)}: it is in force. {undo}"
        if kind not in FORMS:
            task_table.update(db, row_id, status=TaskStatus.APPROVED)
            return f"Approved #{row_id}, {approval_text.label(row)}: it may go ahead once, exactly as shown."
        kept = suggestions.enable(home, db, row)
    place = f" as {instruction_files.PLACES[kind].format(row.title)}" if kind in instruction_files.PLACES else ""
    old = f", and the text it replaced is in {os.path.relpath(kept, home.root)}" if kept else ""
    return f"Approved #{row_id}, {approval_text.label(row)}: it is in force{place}{old}."


def list_pending(home: Home) -> list[Pending]:
    """Return everything that awaits the owner's approval, oldest first."""
    with connect(home) as db:
        return [_pending(row) for row in task_table.find(db, TaskStatus.WAITING)]


def pending_notices(home: Home, ids: Iterable[int]) -> str:
    """Return a notice for each of the ids that still waits. One that does not fit is named, never cut."""
    with connect(home) as db:
        rows = [row for row_id in dict.fromkeys(ids) for row in task_table.find(db, TaskStatus.WAITING, id=row_id)]
        beside = {row.id: _conflicts(db, row) for row in rows}
    notices: list[str] = []
    for row in rows:
        notice = approval_text.notice(home, row, row.body) + beside[row.id]
        if len(notice) + sum(map(len, notices)) > approval_text.MAX_CHARS:
            notice = approval_text.too_long(row)
        notices.append(notice)
    return "\n\n".join(notices)


def full_text(home: Home, row_id: int) -> str:
    """Return the exact text of one thing that waits, however long."""
    with connect(home) as db:
        row = task_table.get(db, row_id)
        _require_waiting(db, row)
        return approval_text.quoted(home, row, row.body) + _conflicts(db, row)


def _conflicts(db: sqlite3.Connection, row: Task) -> str:
    if row.kind != TaskKind.OFFER or not (opposed := rule_offers.opposed(db, row)):
        return ""
    lines = (f"  | {approval_text.visible(squeeze(rule))}" for rule in opposed)
    return "\n".join(["\nIt may conflict with these rules. `twin review ID --reject` withdraws one.", *lines])


def _pending(row: Task) -> Pending:
    pending: Pending = {"id": row.id, "kind": row.kind, "title": row.title, "text": row.body}
    if every := row.detail("every"):
        pending["every"] = every
    if skill := row.detail("skill"):
        pending["skill"] = skill
    if row.kind == TaskKind.OFFER:
        pending["holds"] = scopes.describe(row.detail("scope"))
    return pending


def _require_waiting(db: sqlite3.Connection, row: Task) -> None:
    if row.kind in (TaskKind.GOAL, TaskKind.STEP):
        for gate in task_table.find(db, TaskStatus.WAITING, kind=TaskKind.GATE, parent_id=row.id):
            raise TwinError(f"#{row.id} is the step itself. Its approval is #{gate.id}.")
        raise TwinError(f"#{row.id} is a {row.kind}, and awaits no approval. `twin approve` lists what does.")
    if row.status != TaskStatus.WAITING:
        fate = _CLOSED.get(row.status, f"was already {row.status}")
        raise TwinError(f"#{row.id} {fate}. `twin approve` lists what waits.")
