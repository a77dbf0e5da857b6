"""How far each kind of source reaches. Nothing later than that can be known."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import TypedDict

from digital_twin.store.audience import Audience
from digital_twin.store.kinds import MessageKind
from digital_twin.today import timeline
from digital_twin.today.timeline import Turn

STALE_DAYS = 3
_CALENDAR = "calendar"
_SAMPLED = 50  # of a source's messages, to tell what kind it is


class Source(TypedDict):
    name: str  # a format, or "calendar"
    until: str | None  # its newest message, or when a calendar was read; None if that is long before the rest
    age_days: int | None
    stale: bool


def of_sources(db: sqlite3.Connection, audience: Audience, turns: Sequence[Turn], day: date) -> list[Source]:
    """Return an entry for each format that holds mail, chat or events, the freshest first."""
    by_source: dict[int | None, list[int]] = defaultdict(list)
    for turn in turns:
        by_source[turn.source_id].append(turn.id)
    reach: dict[str, date] = {}
    for source_id, name, read_at in db.execute("SELECT id, format, read_at FROM sources WHERE kind = 'import'"):
        kinds = _kinds(db, audience, source_id)
        if MessageKind.EVENT in kinds and read_at:
            reach[_CALENDAR] = max(reach.get(_CALENDAR, date.min), min(day, timeline.local_day(read_at)))
        newest = _newest(db, audience, by_source[source_id])
        if newest or kinds & {MessageKind.CHAT, MessageKind.MAIL}:
            reach[name or "other"] = max(reach.get(name or "other", date.min), newest or date.min)
    return [_source(name, until, day) for name, until in sorted(reach.items(), key=lambda each: each[1], reverse=True)]


def _kinds(db: sqlite3.Connection, audience: Audience, source_id: int) -> set[str]:
    rows = db.execute("SELECT kind, private FROM messages WHERE source_id = ? LIMIT ?", (source_id, _SAMPLED))
    return {kind for kind, private in rows if audience.allows(private)}


def _newest(db: sqlite3.Connection, audience: Audience, newest_first: Sequence[int]) -> date | None:
    for start in range(0, len(newest_first), _SAMPLED):
        if shown := timeline.read(db, newest_first[start : start + _SAMPLED], audience.sql("m")):
            return shown[-1].day
    return None


def _source(name: str, until: date, day: date) -> Source:
    if until == date.min:
        return {"name": name, "until": None, "age_days": None, "stale": True}
    age = (day - until).days
    return {"name": name, "until": until.isoformat(), "age_days": age, "stale": age >= STALE_DAYS}
