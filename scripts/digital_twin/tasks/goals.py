"""Add, change and list goals with ordered steps, task cards and recurrences."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.sessions.caller import Caller
from digital_twin.store import audit, clock
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.store.ledger import Ledger
from digital_twin.tasks import one_time_approvals, schedules, suggestions, task_table, task_view
from digital_twin.tasks.approval_text import how_to_approve
from digital_twin.tasks.task_table import Task
from digital_twin.tasks.task_view import TaskView

MAX_STEPS = 50
_CARD_KINDS = (TaskKind.CARD, TaskKind.RECURRENCE)


class Board(TypedDict):
    tasks: list[TaskView]
    finished: list[TaskView]  # goals, the newest first
    unapproved: list[int]  # the gated steps that cannot be finished without a new approval


class _Change:
    """One transaction on tasks, by the owner or the agent, with the approvals that it came to need."""

    def __init__(self, caller: Caller, db: sqlite3.Connection) -> None:
        self.home = caller.home
        self.db = db
        self.is_by_owner = caller.is_owner
        self.actor = "owner" if caller.is_owner else "agent"
        self.awaiting: list[int] = []

    def note(self, action: str, kind: str, row_id: int) -> None:
        audit.note(self.db, self.actor, action, f"{kind} {row_id}")

    def require_open(self, row_id: int, verb: str, *kinds: str) -> Task:
        row = task_table.get(self.db, row_id)
        if row.kind not in kinds:
            raise TwinError(f"#{row_id} is not a {' or '.join(kinds)}, so it cannot be {verb}. List the tasks for ids.")
        if row.status not in (TaskStatus.OPEN, TaskStatus.STARTED, TaskStatus.APPROVED):
            raise TwinError(f"#{row_id} is {row.status}, so it cannot be {verb}. List the tasks to see what is open.")
        return row

    def add_step(self, goal_id: int, text: str, *, gated: bool) -> int:
        position = len(task_table.find(self.db, kind=TaskKind.STEP, parent_id=goal_id)) + 1
        if position > MAX_STEPS:
            raise TwinError(f"A goal has at most {MAX_STEPS} steps. Split it.")
        text = suggestions.checked(text, "step")
        step_id = task_table.add(
            self.db, TaskKind.STEP, TaskStatus.OPEN, "", text, parent_id=goal_id, position=position, gated=gated
        )
        self.note("add", TaskKind.STEP, step_id)
        if gated:
            self.request_approval(step_id)
        return step_id

    def request_approval(self, step_id: int) -> None:
        step = task_table.get(self.db, step_id)
        goal = task_table.get(self.db, step.parent_id).title
        self.awaiting.append(
            one_time_approvals.request(
                self.db, self.actor, TaskKind.GATE, _step_fingerprint(step), goal, step.body, step_id
            )
        )

    def advance(self, step: Task, status: str) -> None:
        """Start or finish a step. One approval covers one run of a gated step, from its start to its finish."""
        for earlier in task_table.steps_left(self.db, step.parent_id):
            if earlier.gated and earlier.position < step.position:
                raise TwinError(f"Step #{earlier.id} comes first and is gated. Finish it before #{step.id}.")
        if step.gated and step.fingerprint != _step_fingerprint(step):
            if not one_time_approvals.use(self.db, self.actor, TaskKind.GATE, _step_fingerprint(step)):
                self.request_approval(step.id)
                return
            task_table.update(self.db, step.id, fingerprint=_step_fingerprint(step))
        self.set_status(step, status)
        if not task_table.steps_left(self.db, step.parent_id):
            self.set_status(task_table.get(self.db, step.parent_id), TaskStatus.DONE)

    def set_status(self, row: Task, status: str) -> None:
        task_table.update(self.db, row.id, status=status)
        self.note(f"mark {status}", row.kind, row.id)

    def add_card_or_recurrence(self, form: str, name: str, text: str, every: str, first: date | None = None) -> int:
        """Add one and return its id. The owner's is in force at once, and the agent's is a suggestion."""
        row_id = suggestions.add(self.home, self.db, self.actor, form, name, text, every=every)
        if self.is_by_owner:
            suggestions.enable(self.home, self.db, task_table.get(self.db, row_id), first)
            self.note("approve", form, row_id)
        else:
            self.awaiting.append(row_id)
        return row_id

    def report(self, row_id: int) -> TaskView:
        return task_view.describe(self.db, task_table.get(self.db, row_id))


@contextmanager
def _changing(by: Caller, *new_texts: str) -> Iterator[_Change]:
    by.require_can_store()
    Ledger(by.home).refuse(*new_texts)
    with connect(by.home) as db, writing(db):
        change = _Change(by, db)
        yield change
    for row_id in change.awaiting:
        by.queue_for_approval(row_id)


def add_goal(by: Caller, title: str, steps: Sequence[str] = (), *, gated: bool = False) -> TaskView:
    """Add a goal with its steps. With `gated`, each step needs approval."""
    if gated and not steps:
        raise TwinError("A gate belongs to a step. Give the goal its steps.")
    with _changing(by, title, *steps) as change:
        goal_id = task_table.add(change.db, TaskKind.GOAL, TaskStatus.OPEN, suggestions.checked_title(title, "goal"))
        change.note("add", TaskKind.GOAL, goal_id)
        for text in steps:
            change.add_step(goal_id, text, gated=gated)
        return change.report(goal_id)


def add_step(by: Caller, goal_id: int, text: str, *, gated: bool = False) -> TaskView:
    """Add a step at the end of a goal. A finished goal opens again."""
    with _changing(by, text) as change:
        for finished in task_table.find(change.db, TaskStatus.DONE, kind=TaskKind.GOAL, id=goal_id):
            change.set_status(finished, TaskStatus.OPEN)
        change.require_open(goal_id, "given a step", TaskKind.GOAL)
        return change.report(change.add_step(goal_id, text, gated=gated))


def add_card(by: Caller, name: str, instructions: str) -> TaskView:
    with _changing(by, name, instructions) as change:
        return change.report(change.add_card_or_recurrence(TaskKind.CARD, name, instructions, ""))


def add_recurrence(by: Caller, name: str, every: str, instructions: str = "", first: date | None = None) -> TaskView:
    with _changing(by, name, instructions) as change:
        return change.report(
            change.add_card_or_recurrence(TaskKind.RECURRENCE, name, instructions or name, every, first)
        )


def start(by: Caller, row_id: int) -> TaskView:
    """Mark a step as started. A gated one is refused until it is approved."""
    with _changing(by) as change:
        step = change.require_open(row_id, "started", TaskKind.STEP)
        if step.status == TaskStatus.STARTED:
            raise TwinError(f"#{row_id} is already started. Mark it done when it is.")
        change.advance(step, TaskStatus.STARTED)
        report = change.report(row_id)
    return _unless_gated(change, report)


def finish(by: Caller, row_id: int) -> TaskView:
    """Mark a goal or a step as done, or move a recurrence to its next day."""
    with _changing(by) as change:
        row = change.require_open(row_id, "finished", TaskKind.GOAL, TaskKind.STEP, TaskKind.RECURRENCE)
        if row.kind == TaskKind.STEP:
            change.advance(row, TaskStatus.DONE)
        elif row.kind == TaskKind.RECURRENCE:
            _recur(change, row)
        elif left := task_table.steps_left(change.db, row_id):
            raise TwinError(f"Step #{left[0].id} of this goal is not done. Finish or drop it first.")
        else:
            change.set_status(row, TaskStatus.DONE)
        report = change.report(row_id)
    return _unless_gated(change, report)


def reopen(home: Home, row_id: int) -> TaskView:
    """Open a finished goal or step again, and put a gated step up for approval again. Only the owner's page does."""
    with _changing(Caller.owner(home)) as change:
        row = task_table.get(change.db, row_id)
        if row.kind not in (TaskKind.GOAL, TaskKind.STEP):
            raise TwinError("Only a goal or a step can be opened again.")
        goal = task_table.get(change.db, row.parent_id or row_id)
        if TaskStatus.DROPPED in (row.status, goal.status):
            raise TwinError("That was given up. Add it again with `twin task`.")
        for each in {row.id: row, goal.id: goal}.values():
            if each.status == TaskStatus.DONE:
                task_table.update(change.db, each.id, fingerprint=None)  # Its approval covered one run.
                change.set_status(each, TaskStatus.OPEN)
        if _is_unapproved(change.db, task_table.get(change.db, row_id)):
            change.request_approval(row_id)
        return change.report(row_id)


def gate(by: Caller, row_id: int, *, remove: bool = False) -> TaskView:
    """Make a step need approval. Only the owner can `remove` that need."""
    with _changing(by) as change:
        step = change.require_open(row_id, "gated", TaskKind.STEP)
        if remove and not change.is_by_owner:
            raise TwinError("Only the owner can remove a gate.")
        if step.gated == remove:
            task_table.update(change.db, row_id, gated=not remove, fingerprint=None)
            change.note("remove gate" if remove else "add gate", TaskKind.STEP, row_id)
            if remove:
                one_time_approvals.void(change.db, change.actor, row_id)
            else:
                change.request_approval(row_id)
        return change.report(row_id)


def edit(by: Caller, row_id: int, text: str) -> TaskView:
    """Change a text. A gated step needs approval afresh, and a card or recurrence gets a new version and id."""
    with _changing(by, text) as change:
        row = change.require_open(row_id, "edited", TaskKind.GOAL, TaskKind.STEP, *_CARD_KINDS)
        if row.kind in _CARD_KINDS:
            return change.report(change.add_card_or_recurrence(row.kind, row.title, text, row.detail("every")))
        if row.kind == TaskKind.GOAL:
            title = suggestions.checked_title(text, "goal")
            task_table.update(change.db, row_id, title=title)
            change.note("edit", TaskKind.GOAL, row_id)
        elif (body := suggestions.checked(text, "step")) != row.body:
            task_table.update(change.db, row_id, body=body, fingerprint=None)
            change.note("edit", TaskKind.STEP, row_id)
            if row.gated:
                task_table.update(change.db, row_id, status=TaskStatus.OPEN)
                one_time_approvals.void(change.db, change.actor, row_id)
                change.request_approval(row_id)
        return change.report(row_id)


def drop(by: Caller, row_id: int) -> TaskView:
    """Give up a task, and the steps that a goal has left."""
    with _changing(by) as change:
        row = change.require_open(row_id, "dropped", TaskKind.GOAL, TaskKind.STEP, *_CARD_KINDS)
        rows = [row, *task_table.steps_left(change.db, row_id)]
        if not change.is_by_owner and any(each.gated or each.kind in _CARD_KINDS for each in rows):
            raise TwinError(f"Only the owner can drop a gate, a card or a recurrence, with `twin task drop {row_id}`.")
        for each in rows:
            one_time_approvals.void(change.db, change.actor, each.id)
            change.set_status(each, TaskStatus.WITHDRAWN if each.kind in _CARD_KINDS else TaskStatus.DROPPED)
        return change.report(row_id)


def list_all(home: Home, *, finished: bool = False) -> list[TaskView]:
    """Return the open goals, then the recurrences, cards, lessons and templates in force."""
    with connect(home) as db, reading(db):
        if finished:
            rows = task_table.find(db, kind=TaskKind.GOAL)
        else:
            rows = task_table.find(db, TaskStatus.OPEN, kind=TaskKind.GOAL)
        for kind in (TaskKind.RECURRENCE, TaskKind.CARD, TaskKind.LESSON, TaskKind.TEMPLATE):
            rows += task_table.find(db, TaskStatus.APPROVED, kind=kind)
        return [task_view.describe(db, row) for row in rows]


def board(home: Home) -> Board:
    """Return what is open and in force, with what the page needs to offer only those acts that can succeed."""
    tasks = list_all(home)
    with connect(home) as db, reading(db):
        done = task_table.find(db, TaskStatus.DONE, kind=TaskKind.GOAL)
        gated = task_table.find(db, TaskStatus.OPEN, TaskStatus.STARTED, kind=TaskKind.STEP, gated=True)
        return {
            "tasks": tasks,
            "finished": [task_view.describe(db, row) for row in reversed(done)],
            "unapproved": [step.id for step in gated if _is_unapproved(db, step)],
        }


def get(home: Home, row_id: int) -> TaskView:
    """Return one task. Of one that is not in force, only the id, kind and status are given."""
    with connect(home) as db, reading(db):
        row = task_table.get(db, row_id)
        is_in_force = row.status == TaskStatus.APPROVED and row.kind != TaskKind.CALL
        if row.kind not in (TaskKind.GOAL, TaskKind.STEP) and not is_in_force:
            # A suggestion is not to be followed yet, and a call may be another project's.
            return {"id": row_id, "kind": row.kind, "status": row.status}
        return task_view.describe(db, row)


def due(home: Home) -> list[TaskView]:
    """Return the recurrences that are due, the longest overdue first."""
    with connect(home) as db:
        return [task_view.describe(db, row) for row in task_table.due(db)]


def _step_fingerprint(step: Task) -> str:
    return one_time_approvals.fingerprint(step.id, step.body)


def _is_unapproved(db: sqlite3.Connection, step: Task) -> bool:
    if not step.gated or step.fingerprint == _step_fingerprint(step):
        return False
    return not task_table.find(db, TaskStatus.APPROVED, kind=TaskKind.GATE, fingerprint=_step_fingerprint(step))


def _unless_gated(change: _Change, report: TaskView) -> TaskView:
    """Return the report, or refuse if the step waits. This follows the transaction, so that the request is kept."""
    if change.awaiting:
        raise TwinError(f"Step #{report['id']} is gated, so it waits. {how_to_approve(change.awaiting[0])}")
    return report


def _recur(change: _Change, row: Task) -> None:
    today = clock.today()
    if row.due_at > today.isoformat():
        raise TwinError(f"#{row.id} is not due until {row.due_at}. Mark it done then.")
    first = date.fromisoformat(row.detail("first"))
    following = schedules.next_after(row.detail("every"), first, today)
    task_table.update(change.db, row.id, due_at=following.isoformat())
    change.note("mark done", TaskKind.RECURRENCE, row.id)
