"""What is computed from the messages and observations, and must follow when they change."""

from __future__ import annotations

import sqlite3

from digital_twin.persona import publish
from digital_twin.store.home import Home
from digital_twin.voice import measured


def refresh_derived(home: Home, db: sqlite3.Connection) -> None:
    """Count the habits again, then export the model that holds them. Call it outside a transaction."""
    measured.measure(home, db)
    publish.refresh(home, db)
