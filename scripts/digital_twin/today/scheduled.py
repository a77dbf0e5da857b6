"""The calendar's events, and the recurring tasks that are due."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from datetime import date

from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import task_table
from digital_twin.text import clip
from digital_twin.today import timeline
from digital_twin.today.items import EVENTS, QUOTE_CHARS, TASKS, Matter

_LONGEST_EVENT_DAYS = 31
_MOST_EVENTS = 2000
# These follow the wording of the calendar importer.
_CALLED_OFF = ("Cancelled: ", "Declined: ")
_LAST_DAY = re.compile(r", \w+ \d{4}-\d\d-\d\d(?: \d\d:\d\d)? to (\d{4}-\d\d-\d\d)( 00:00)?")


def events(db: sqlite3.Connection, day: date) -> Iterator[Matter]:
    """Yield the events of that day and after, in order."""
    for message in timeline.events_from(db, timeline.shifted(day, -_LONGEST_EVENT_DAYS), _MOST_EVENTS):
        text, last_day = message.text.partition(". Repeats ")[0], message.day
        if end := _LAST_DAY.search(text):
            last_day = max(last_day, timeline.shifted(date.fromisoformat(end[1]), -1 if end[2] else 0))
        if last_day >= day and not text.startswith(_CALLED_OFF):
            _, is_attended, guests = text.rpartition(", with ")
            yield Matter(
                section=EVENTS,
                id=f"m{message.id}",
                key=message.uuid,
                quote=clip(text, QUOTE_CHARS),
                day=message.day,
                first_listed=message.day,
                last_listed=last_day,
                message=message,
                people=tuple(guests.split(", ")) if is_attended else (),
            )


def due_tasks(db: sqlite3.Connection, day: date) -> Iterator[Matter]:
    """Yield the longest overdue first. Each stays due until it is done, so a dismissal holds for the day alone."""
    for task in sorted(task_table.find(db, TaskStatus.APPROVED, kind=TaskKind.RECURRENCE), key=lambda row: row.due_at):
        if task.due_at <= day.isoformat():
            since = date.fromisoformat(task.due_at[:10])
            quote = clip(f"{task.title}: {task.body}", QUOTE_CHARS)
            yield Matter(TASKS, f"t{task.id}", f"t{task.id} {day}", quote, since, since, day, due=since.isoformat())
