"""The approved lessons, templates and task cards that are relevant to a request."""

from __future__ import annotations

import sqlite3
from typing import TypedDict

from digital_twin.recall import words
from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import task_table


class Card(TypedDict):
    id: int
    name: str
    instructions: str


def lessons_for(db: sqlite3.Connection, request: str, skill: str | None) -> list[str]:
    """Return the texts of the lessons, then of the templates, which are longer.

    Of each, the skill's own come first, then the closest and the newest.
    """
    wanted = words.topic(request)
    ranked = []
    for form in (TaskKind.LESSON, TaskKind.TEMPLATE):
        for row in task_table.find(db, TaskStatus.APPROVED, kind=form):
            tied_to = row.detail("skill")
            shared = len(wanted & words.topic(f"{row.title} {row.body}"))
            if tied_to in ("", skill) or shared:
                text = row.body if form == TaskKind.LESSON else f"Template {row.title}:\n{row.body}"
                ranked.append((form, tied_to != skill, -shared, -row.id, text))
    return [text for *_, text in sorted(ranked)]


def cards_for(db: sqlite3.Connection, request: str) -> list[Card]:
    """Return the cards, and the recurrences with instructions, that fit the request, the best first.

    One fits if its name shares a word with the request, or its text shares two.
    """
    wanted = words.topic(request)
    ranked: list[tuple[int, Card]] = []
    for kind in (TaskKind.CARD, TaskKind.RECURRENCE):
        for row in task_table.find(db, TaskStatus.APPROVED, kind=kind):
            score = 2 * len(wanted & words.topic(row.title)) + len(wanted & words.topic(row.body))
            if score >= 2 and row.body != row.title:
                ranked.append((score, {"id": row.id, "name": row.title, "instructions": row.body}))
    return [card for _, card in sorted(ranked, key=lambda pair: -pair[0])]
