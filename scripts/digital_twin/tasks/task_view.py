"""A task as the interfaces are given it."""

from __future__ import annotations

import sqlite3
from typing import TypedDict

from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import task_table
from digital_twin.tasks.task_table import Task


class Approval(TypedDict):
    id: int
    status: str


class _EveryTask(TypedDict):
    id: int
    kind: str
    status: str


class TaskView(_EveryTask, total=False):
    title: str
    text: str
    every: str
    due: str
    gated: bool
    steps: list[TaskView]
    approval: Approval


def describe(db: sqlite3.Connection, task: Task) -> TaskView:
    """Return the task with a goal's steps or a step's approval. Whatever is empty is left out."""
    view: TaskView = {"id": task.id, "kind": task.kind, "status": task.status}
    if task.title:
        view["title"] = task.title
    if task.body:
        view["text"] = task.body
    if every := task.detail("every"):
        view["every"] = every
    if task.due_at:
        view["due"] = task.due_at
    if task.gated:
        view["gated"] = True
        for gate in task_table.find(db, TaskStatus.WAITING, TaskStatus.APPROVED, kind=TaskKind.GATE, parent_id=task.id):
            view["approval"] = {"id": gate.id, "status": gate.status}
    if task.kind == TaskKind.GOAL and (steps := task_table.find(db, kind=TaskKind.STEP, parent_id=task.id)):
        view["steps"] = [describe(db, step) for step in steps]
    return view
