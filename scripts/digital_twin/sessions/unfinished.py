"""Find the sessions that ended or fell silent without being finalized."""

from __future__ import annotations

import os
import sqlite3

from digital_twin.sessions import session_table, state, transcript
from digital_twin.store import clock
from digital_twin.store.home import Home

IDLE_MINUTES = 30.0


def unfinished(home: Home, db: sqlite3.Connection) -> dict[str, str]:
    """When each was last active, by key. A transcript that the database has not seen whole counts too."""
    rows = {row["key"]: row for row in session_table.live(db)}
    last_active = {key: row["active_at"] for key, row in rows.items() if row["status"] == "open" or row["claim_token"]}
    for key, size in transcript.sizes(home).items():
        if size != (rows[key]["replayed_bytes"] if key in rows else 0):
            written = clock.at(os.path.getmtime(transcript.path(home, key)))
            last_active[key] = max(written, last_active.get(key, written))
    return last_active


def stale(home: Home, db: sqlite3.Connection, idle_minutes: float = IDLE_MINUTES) -> list[str]:
    """Oldest first. Activity far in the future happened before the clock was set back."""
    earliest, latest = clock.now(minutes=-idle_minutes), clock.now(minutes=idle_minutes)
    by_age = sorted(unfinished(home, db).items(), key=lambda item: item[1])
    return [key for key, active in by_age if not earliest < active < latest or state.load(home, key).ended]
