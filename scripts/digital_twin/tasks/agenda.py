"""What the brief says of work in hand. It runs at every start, so it imports little."""

from __future__ import annotations

import sqlite3

from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import task_table
from digital_twin.tasks.task_table import Task
from digital_twin.text import clip, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class DueTask(TypedDict):
        id: int
        task: str

    class _Step(TypedDict):
        id: int
        step: str

    class NextStep(_Step, total=False):
        gated: bool

    class _Goal(TypedDict):
        id: int
        goal: str

    class OpenGoal(_Goal, total=False):
        next: NextStep

    class Agenda(TypedDict, total=False):
        due: list[DueTask]
        goals: list[OpenGoal]
        tasks_not_shown: int
        awaiting_approval: int


MAX_CHARS = 800
_LINE_CHARS = 70
_MOST_OF_EACH = 6


def for_brief(db: sqlite3.Connection) -> Agenda:
    """Return what is due, the newest open goals and how much awaits approval, within MAX_CHARS."""
    recurrences = task_table.due(db)
    goals = task_table.find(db, TaskStatus.OPEN, kind=TaskKind.GOAL)[::-1]
    due: list[DueTask] = [{"id": row.id, "task": clip(row.title, _LINE_CHARS)} for row in recurrences[:_MOST_OF_EACH]]
    shown = [_open_goal(db, row) for row in goals[:_MOST_OF_EACH]]
    awaiting = task_table.count_waiting(db)
    while True:
        agenda: Agenda = {}
        if due:
            agenda["due"] = due
        if shown:
            agenda["goals"] = shown
        if hidden := len(recurrences) + len(goals) - len(due) - len(shown):
            agenda["tasks_not_shown"] = hidden
        if awaiting:
            agenda["awaiting_approval"] = awaiting
        if size(agenda) <= MAX_CHARS:
            return agenda
        if len(due) > len(shown):
            due.pop()
        else:
            shown.pop()


def _open_goal(db: sqlite3.Connection, row: Task) -> OpenGoal:
    goal: OpenGoal = {"id": row.id, "goal": clip(row.title, _LINE_CHARS)}
    if steps := task_table.steps_left(db, row.id):
        goal["next"] = {"id": steps[0].id, "step": clip(steps[0].body, _LINE_CHARS)}
        if steps[0].gated:
            goal["next"]["gated"] = True
    return goal
