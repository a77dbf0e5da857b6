"""Drafts of skills, rules, sub-agents, lessons, templates, cards and recurrences. A draft's text never changes."""

from __future__ import annotations

import json
import sqlite3
from datetime import date

from digital_twin.errors import TwinError
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import audit, clock
from digital_twin.store.home import Home
from digital_twin.tasks import instruction_files, schedules, task_table
from digital_twin.tasks.task_table import APPROVED, REPLACED, VOID, WAITING
from digital_twin.text import squeeze

KEPT_AS_ROWS = ("lesson", "template", "card", "recurrence")
FORMS = (*instruction_files.PLACES, *KEPT_AS_ROWS)
MAX_CHARS, MAX_TITLE_CHARS = 8000, 200


def checked(text: str, what: str = "text", limit: int = MAX_CHARS) -> str:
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
    """A draft that voids any undecided one of the same name. An approved one stays in force."""
    if form not in FORMS:
        raise TwinError(f"The form is one of: {', '.join(FORMS)}.")
    name, text, details = checked_title(name, "name"), checked(text), {}
    if form in instruction_files.PLACES:
        instruction_files.path(home, form, name)
        text = checked(instruction_files.composed(form, name, text, sanitize(squeeze(description))))
    elif form == "recurrence":
        details["every"] = schedules.checked(every)
    elif form != "card" and skill.strip():
        details["skill"] = checked_title(skill, "skill")
    for older in task_table.find(db, WAITING, kind=form, title=name):
        if (older["body"], json.loads(older["details"])) == (text, details):
            return int(older["id"])
        task_table.update(db, older["id"], status=VOID)
        audit.note(db, actor, "void draft", f"{form} {older['id']}")
    draft_id = task_table.add(db, form, WAITING, name, text, details=json.dumps(details))
    audit.note(db, actor, "draft", f"{form} {draft_id}")
    return draft_id


def enable(home: Home, db: sqlite3.Connection, draft: sqlite3.Row, first: date | None = None) -> str | None:
    """Put it in force in place of its last version. Returns where a replaced file's text is kept."""
    form, name = draft["kind"], draft["title"]
    versions = task_table.find(db, APPROVED, kind=form, title=name)
    for older in versions:
        task_table.update(db, older["id"], status=REPLACED)
    task_table.update(db, draft["id"], status=APPROVED)
    if form == "recurrence":
        every, day = task_table.detail(draft, "every"), (first or clock.today()).isoformat()
        details, due_at = json.dumps({"every": every, "first": day}), day
        if versions and not first and task_table.detail(versions[0], "every") == every:
            details, due_at = versions[0]["details"], versions[0]["due_at"]  # New words keep the old rhythm.
        task_table.update(db, draft["id"], details=details, due_at=due_at)
    return (
        instruction_files.install(home, form, name, draft["body"], draft["id"])
        if form in instruction_files.PLACES
        else None
    )
