"""The approved lessons, templates and task cards that bear on a request."""

from __future__ import annotations

import sqlite3
from typing import Any

from digital_twin.recall import words
from digital_twin.tasks import task_table
from digital_twin.tasks.task_table import APPROVED


def lessons_for(db: sqlite3.Connection, request: str, skill: str | None) -> list[str]:
    """Lessons before templates, which are longer. Of each, the skill's own come first, then the closest and newest."""
    wanted, ranked = words.topic(request), []
    for form in ("lesson", "template"):
        for row in task_table.find(db, APPROVED, kind=form):
            tied_to = task_table.detail(row, "skill")
            shared = len(wanted & words.topic(f"{row['title']} {row['body']}"))
            if tied_to in ("", skill) or shared:
                text = row["body"] if form == "lesson" else f"Template {row['title']}:\n{row['body']}"
                ranked.append((form, tied_to != skill, -shared, -row["id"], text))
    return [text for *_, text in sorted(ranked)]


def cards_for(db: sqlite3.Connection, request: str) -> list[dict[str, Any]]:
    """Cards, and recurrences with instructions, whose name shares a word with the request or whose text shares two."""
    wanted, ranked = words.topic(request), []
    for row in (row for kind in ("card", "recurrence") for row in task_table.find(db, APPROVED, kind=kind)):
        score = 2 * len(wanted & words.topic(row["title"])) + len(wanted & words.topic(row["body"]))
        if score >= 2 and row["body"] != row["title"]:
            ranked.append((score, {"id": row["id"], "name": row["title"], "instructions": row["body"]}))
    return [card for _, card in sorted(ranked, key=lambda pair: -pair[0])]
