"""What the brief says of work in hand. It runs at every start, so it imports little."""

from __future__ import annotations

import sqlite3

from digital_twin.tasks import task_table
from digital_twin.text import clip, size

MAX_CHARS = 800
_LINE_CHARS = 70
_MOST_OF_EACH = 6


def for_brief(db: sqlite3.Connection) -> dict[str, object]:
    recurrences, goals = task_table.due(db), task_table.find(db, task_table.OPEN, kind="goal")[::-1]
    due = [{"id": row["id"], "task": clip(row["title"], _LINE_CHARS)} for row in recurrences[:_MOST_OF_EACH]]
    shown = [_goal(db, row) for row in goals[:_MOST_OF_EACH]]
    awaiting = task_table.count_waiting(db)
    while True:
        hidden = len(recurrences) + len(goals) - len(due) - len(shown)
        parts = {"due": due, "goals": shown, "tasks_not_shown": hidden, "awaiting_approval": awaiting}
        agenda = {name: part for name, part in parts.items() if part}
        if size(agenda) <= MAX_CHARS:
            return agenda
        (due if len(due) > len(shown) else shown).pop()


def _goal(db: sqlite3.Connection, row: sqlite3.Row) -> dict[str, object]:
    goal = {"id": row["id"], "goal": clip(row["title"], _LINE_CHARS)}
    if steps := task_table.steps_left(db, row["id"]):
        gated = {"gated": True} if steps[0]["gated"] else {}
        goal["next"] = {"id": steps[0]["id"], "step": clip(steps[0]["body"], _LINE_CHARS), **gated}
    return goal
