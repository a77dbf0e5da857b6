"""Suggested skills, rules, sub-agents, lessons, templates, cards and recurrences. A suggestion's text never changes."""

from __future__ import annotations

import json
import sqlite3
from datetime import date

from digital_twin.errors import TwinError
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import audit, clock
from digital_twin.store.home import Home
from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import instruction_files, schedules, task_table
from digital_twin.tasks.task_table import Task
from digital_twin.text import squeeze

KEPT_AS_ROWS = (TaskKind.LESSON, TaskKind.TEMPLATE, TaskKind.CARD, TaskKind.RECURRENCE)
FORMS = (*instruction_files.PLACES, *KEPT_AS_ROWS)
MAX_CHARS = 8000
MAX_TITLE_CHARS = 200


def checked(text: str, what: str = "text", limit: int = MAX_CHARS) -> str:
    """Return the text trimmed and sanitized. An empty or overlong one is refused."""
    text = text.replace("\r\n", "\n").strip()
    if not 0 < len(text) <= limit:
        raise TwinError(f"The {what} must have 1 to {limit:,} characters; it has {len(text):,}.")
    return sanitize(text)


def checked_title(title: str, what: str) -> str:
    return checked(squeeze(title), what, MAX_TITLE_CHARS)


def add(
    home: Home,
    db: sqlite3.Connection,
    actor: str,
    form: str,
    name: str,
    text: str,
    *,
    description: str = "",
    skill: str = "",
    every: str = "",
) -> int:
    """Store a suggestion and return its id. It voids an undecided one of that name; an approved one stays in force."""
    if form not in FORMS:
        raise TwinError(f"The form is one of: {', '.join(FORMS)}.")
    name = checked_title(name, "name")
    text = checked(text)
    details = {}
    if form in instruction_files.PLACES:
        instruction_files.path(home, form, name)
        text = checked(instruction_files.composed(form, name, text, sanitize(squeeze(description))))
    elif form == TaskKind.RECURRENCE:
        details["every"] = schedules.checked(every)
    elif form != TaskKind.CARD and skill.strip():
        details["skill"] = checked_title(skill, "skill")
    for older in task_table.find(db, TaskStatus.WAITING, kind=form, title=name):
        if (older.body, json.loads(older.details)) == (text, details):
            return older.id
        task_table.update(db, older.id, status=TaskStatus.VOID)
        audit.note(db, actor, "void draft", f"{form} {older.id}")
    suggestion_id = task_table.add(db, form, TaskStatus.WAITING, name, text, details=json.dumps(details))
    audit.note(db, actor, "draft", f"{form} {suggestion_id}")
    return suggestion_id


def enable(home: Home, db: sqlite3.Connection, suggestion: Task, first: date | None = None) -> str | None:
    """Put it in force in place of its last version. Returns where a replaced file's text is kept."""
    form = suggestion.kind
    versions = task_table.find(db, TaskStatus.APPROVED, kind=form, title=suggestion.title)
    for older in versions:
        task_table.update(db, older.id, status=TaskStatus.REPLACED)
    task_table.update(db, suggestion.id, status=TaskStatus.APPROVED)
    if form == TaskKind.RECURRENCE:
        every = suggestion.detail("every")
        if versions and not first and versions[0].detail("every") == every:  # New words keep the old rhythm.
            task_table.update(db, suggestion.id, details=versions[0].details, due_at=versions[0].due_at)
        else:
            day = (first or clock.today()).isoformat()
            task_table.update(db, suggestion.id, details=json.dumps({"every": every, "first": day}), due_at=day)
    if form in instruction_files.PLACES:
        return instruction_files.install(home, form, suggestion.title, suggestion.body, suggestion.id)
    return None
