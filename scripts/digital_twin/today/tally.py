"""What the brief says of today. It runs at every start, so it imports little and only counts ids kept for it."""

from __future__ import annotations

import sqlite3
from datetime import date

from digital_twin.store import meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import MetaKey

_WORDING = {
    "waiting_on_you": "waiting on the owner",
    "promised": "promised",
    "waiting_for": "awaited from others",
    "events": "in the calendar",
}


def for_brief(db: sqlite3.Connection) -> str:
    """Return one line, or nothing when nothing is open."""
    tally, today = meta.get(db, MetaKey.TODAY, {}), date.today().isoformat()
    current = [(section, each) for section, each, first, last in tally.get("listed", []) if first <= today <= last]
    listed = ",".join(str(int(each)) for _, each in current)
    shown = {each for (each,) in db.execute(f"SELECT id FROM messages WHERE id IN ({listed}) AND {PUBLIC.sql()}")}
    sections = [section for section, each in current if each in shown]
    if not sections:
        return ""
    counts = ", ".join(f"{sections.count(name)} {said}" for name, said in _WORDING.items() if name in sections)
    reach = f", by messages up to {tally['until']}" if tally["until"] else ""
    return f"{counts}{reach}. twin_tasks with action today lists them."
