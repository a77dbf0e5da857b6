"""Goals with ordered steps, task cards and recurrences.

A change is made `by` the agent, as a Caller, or by the owner, as the Home itself.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.sessions.caller import Caller
from digital_twin.store import audit, clock
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.ledger import Ledger
from digital_twin.tasks import one_time_approvals, schedules, suggestions, task_table
from digital_twin.tasks.approval_text import how_to_approve
from digital_twin.tasks.task_table import APPROVED, DONE, DROPPED, OPEN, STARTED, WAITING, WITHDRAWN

Json = dict[str, Any]
MAX_STEPS = 50
_STANDING = ("card", "recurrence")


class _Change:
    def __init__(self, home: Home, db: sqlite3.Connection, actor: str) -> None:
        self.home, self.db, self.actor = home, db, actor
        self.awaiting: list[int] = []

    def note(self, action: str, kind: str, row_id: int) -> None:
        audit.note(self.db, self.actor, action, f"{kind} {row_id}")

    def live(self, row_id: int, verb: str, *kinds: str) -> sqlite3.Row:
        row = task_table.get(self.db, row_id)
        if row["kind"] not in kinds:
            raise TwinError(f"#{row_id} is not a {' or '.join(kinds)}, so it cannot be {verb}. List the tasks for ids.")
        if row["status"] not in (OPEN, STARTED, APPROVED):
            raise TwinError(
                f"#{row_id} is {row['status']}, so it cannot be {verb}. List the tasks to see what is open."
            )
        return row

    def add_step(self, goal_id: int, text: str, *, gated: bool) -> int:
        position = len(task_table.find(self.db, kind="step", parent_id=goal_id)) + 1
        if position > MAX_STEPS:
            raise TwinError(f"A goal has at most {MAX_STEPS} steps. Split it.")
        text = suggestions.checked(text, "step")
        step_id = task_table.add(self.db, "step", OPEN, "", text, parent_id=goal_id, position=position, gated=gated)
        self.note("add", "step", step_id)
        if gated:
            self.ask(step_id)
        return step_id

    def ask(self, step_id: int) -> None:
        step = task_table.get(self.db, step_id)
        goal = task_table.get(self.db, step["parent_id"])["title"]
        self.awaiting.append(
            one_time_approvals.request(
                self.db, self.actor, one_time_approvals.STEP, _bound(step), goal, step["body"], step_id
            )
        )

    def advance(self, step: sqlite3.Row, status: str) -> None:
        """One approval covers one run of a gated step, from its start to its finish."""
        for earlier in task_table.steps_left(self.db, step["parent_id"]):
            if earlier["gated"] and earlier["position"] < step["position"]:
                raise TwinError(f"Step #{earlier['id']} comes first and is gated. Finish it before #{step['id']}.")
        if step["gated"] and step["fingerprint"] != _bound(step):
            if not one_time_approvals.use(self.db, self.actor, one_time_approvals.STEP, _bound(step)):
                self.ask(step["id"])
                return
            task_table.update(self.db, step["id"], fingerprint=_bound(step))
        self.set_status(step, status)
        if not task_table.steps_left(self.db, step["parent_id"]):
            self.set_status(task_table.get(self.db, step["parent_id"]), DONE)

    def set_status(self, row: sqlite3.Row, status: str) -> None:
        task_table.update(self.db, row["id"], status=status)
        self.note(f"mark {status}", row["kind"], row["id"])

    def stand(self, form: str, name: str, text: str, every: str, first: date | None = None) -> int:
        """The owner's own card or recurrence is in force at once. The agent's is a draft."""
        row_id = suggestions.add(self.home, self.db, self.actor, form, name, text, every=every)
        if self.actor == "owner":
            suggestions.enable(self.home, self.db, task_table.get(self.db, row_id), first)
            self.note("approve", form, row_id)
        else:
            self.awaiting.append(row_id)
        return row_id

    def report(self, row_id: int) -> Json:
        return _described(self.db, task_table.get(self.db, row_id))


@contextmanager
def _changing(by: Caller | Home, *new_texts: str) -> Iterator[_Change]:
    if isinstance(by, Caller):
        by.require_can_store()
    home, actor = (by.home, "agent") if isinstance(by, Caller) else (by, "owner")
    Ledger(home).refuse(*new_texts)
    with connect(home) as db, writing(db):
        change = _Change(home, db, actor)
        yield change
    if isinstance(by, Caller):
        for row_id in change.awaiting:
            by.queue_for_approval(row_id)


def add_goal(by: Caller | Home, title: str, steps: Sequence[str] = (), *, gated: bool = False) -> Json:
    """With `gated`, each of its steps is."""
    if gated and not steps:
        raise TwinError("A gate belongs to a step. Give the goal its steps.")
    with _changing(by, title, *steps) as change:
        goal_id = task_table.add(change.db, "goal", OPEN, suggestions.checked_title(title, "goal"))
        change.note("add", "goal", goal_id)
        for text in steps:
            change.add_step(goal_id, text, gated=gated)
        return change.report(goal_id)


def add_step(by: Caller | Home, goal_id: int, text: str, *, gated: bool = False) -> Json:
    """A finished goal opens again."""
    with _changing(by, text) as change:
        for finished in task_table.find(change.db, DONE, kind="goal", id=goal_id):
            change.set_status(finished, OPEN)
        change.live(goal_id, "given a step", "goal")
        return change.report(change.add_step(goal_id, text, gated=gated))


def add_card(by: Caller | Home, name: str, instructions: str) -> Json:
    with _changing(by, name, instructions) as change:
        return change.report(change.stand("card", name, instructions, ""))


def add_recurrence(by: Caller | Home, name: str, every: str, instructions: str = "", first: date | None = None) -> Json:
    with _changing(by, name, instructions) as change:
        return change.report(change.stand("recurrence", name, instructions or name, every, first))


def start(by: Caller | Home, row_id: int) -> Json:
    with _changing(by) as change:
        step = change.live(row_id, "started", "step")
        if step["status"] == STARTED:
            raise TwinError(f"#{row_id} is already started. Mark it done when it is.")
        change.advance(step, STARTED)
        report = change.report(row_id)
    return _unless_gated(change, report)


def finish(by: Caller | Home, row_id: int) -> Json:
    with _changing(by) as change:
        row = change.live(row_id, "finished", "goal", "step", "recurrence")
        if row["kind"] == "step":
            change.advance(row, DONE)
        elif row["kind"] == "recurrence":
            _recur(change, row)
        elif left := task_table.steps_left(change.db, row_id):
            raise TwinError(f"Step #{left[0]['id']} of this goal is not done. Finish or drop it first.")
        else:
            change.set_status(row, DONE)
        report = change.report(row_id)
    return _unless_gated(change, report)


def gate(by: Caller | Home, row_id: int, *, remove: bool = False) -> Json:
    with _changing(by) as change:
        step = change.live(row_id, "gated", "step")
        if remove and change.actor != "owner":
            raise TwinError("Only the owner can remove a gate.")
        if bool(step["gated"]) == remove:
            task_table.update(change.db, row_id, gated=not remove, fingerprint=None)
            change.note("remove gate" if remove else "add gate", "step", row_id)
            if remove:
                one_time_approvals.void(change.db, change.actor, row_id)
            else:
                change.ask(row_id)
        return change.report(row_id)


def edit(by: Caller | Home, row_id: int, text: str) -> Json:
    """A gated step needs approval afresh. A card or recurrence becomes a new version, with a new id."""
    with _changing(by, text) as change:
        row = change.live(row_id, "edited", "goal", "step", *_STANDING)
        if row["kind"] in _STANDING:
            return change.report(change.stand(row["kind"], row["title"], text, task_table.detail(row, "every")))
        if row["kind"] == "goal":
            title = suggestions.checked_title(text, "goal")
            task_table.update(change.db, row_id, title=title)
            change.note("edit", "goal", row_id)
        elif (body := suggestions.checked(text, "step")) != row["body"]:
            task_table.update(change.db, row_id, body=body, fingerprint=None)
            change.note("edit", "step", row_id)
            if row["gated"]:
                task_table.update(change.db, row_id, status=OPEN)
                one_time_approvals.void(change.db, change.actor, row_id)
                change.ask(row_id)
        return change.report(row_id)


def drop(by: Caller | Home, row_id: int) -> Json:
    with _changing(by) as change:
        row = change.live(row_id, "dropped", "goal", "step", *_STANDING)
        rows = [row, *task_table.steps_left(change.db, row_id)]
        if change.actor != "owner" and any(each["gated"] or each["kind"] in _STANDING for each in rows):
            raise TwinError(f"Only the owner can drop a gate, a card or a recurrence, with `twin task drop {row_id}`.")
        for each in rows:
            one_time_approvals.void(change.db, change.actor, each["id"])
            change.set_status(each, WITHDRAWN if each["kind"] in _STANDING else DROPPED)
        return change.report(row_id)


def listed(home: Home, *, finished: bool = False) -> list[Json]:
    """Open goals, then the recurrences, cards, lessons and templates in force."""
    with connect(home) as db, reading(db):
        rows = task_table.find(db, *(() if finished else (OPEN,)), kind="goal")
        for kind in ("recurrence", "card", "lesson", "template"):
            rows += task_table.find(db, APPROVED, kind=kind)
        return [_described(db, row) for row in rows]


def one(home: Home, row_id: int) -> Json:
    with connect(home) as db, reading(db):
        row = task_table.get(db, row_id)
        if row["kind"] not in ("goal", "step") and (
            row["status"] != APPROVED or row["kind"] == one_time_approvals.CALL
        ):
            # A draft is not to be followed, and a call may be another project's.
            return {"id": row_id, "kind": row["kind"], "status": row["status"]}
        return _described(db, row)


def due(home: Home) -> list[Json]:
    with connect(home) as db:
        return [_described(db, row) for row in task_table.due(db)]


def _bound(step: sqlite3.Row) -> str:
    return one_time_approvals.fingerprint(step["id"], step["body"])


def _unless_gated(change: _Change, report: Json) -> Json:
    """Raised after the transaction, so that the request for approval is kept."""
    if change.awaiting:
        raise TwinError(f"Step #{report['id']} is gated, so it waits. {how_to_approve(change.awaiting[0])}")
    return report


def _recur(change: _Change, row: sqlite3.Row) -> None:
    today = clock.today()
    if row["due_at"] > today.isoformat():
        raise TwinError(f"#{row['id']} is not due until {row['due_at']}. Mark it done then.")
    first = date.fromisoformat(task_table.detail(row, "first"))
    following = schedules.next_after(task_table.detail(row, "every"), first, today)
    task_table.update(change.db, row["id"], due_at=following.isoformat())
    change.note("mark done", "recurrence", row["id"])


def _described(db: sqlite3.Connection, row: sqlite3.Row) -> Json:
    fields = {
        **{name: row[name] for name in ("id", "kind", "status", "title")},
        "text": row["body"],
        "every": task_table.detail(row, "every"),
        "due": row["due_at"],
        "gated": bool(row["gated"]),
    }
    if row["kind"] == "goal":
        fields["steps"] = [_described(db, step) for step in task_table.find(db, kind="step", parent_id=row["id"])]
    elif row["gated"]:
        for approval in task_table.find(db, WAITING, APPROVED, kind=one_time_approvals.STEP, parent_id=row["id"]):
            fields["approval"] = {"id": approval["id"], "status": approval["status"]}
    return {name: value for name, value in fields.items() if value}
