"""Bring a database up to this release's format, safely when several processes try at once."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from digital_twin.errors import StoreUnavailable
from digital_twin.store.database import FORMAT_VERSION, switch_to_wal, version, writing

# Step N is the file whose name starts with N. A released step never changes.
STEPS = Path(__file__).with_name("schema")


def migrate(db: sqlite3.Connection, wait: float) -> None:
    _refuse_newer(db)
    switch_to_wal(db, wait)
    with writing(db):
        _refuse_newer(db)
        # Read under the lock: another process may have migrated while this one waited.
        for step in sorted(STEPS.glob("*.sql"))[version(db) :]:
            for statement in _statements(step.read_text(encoding="utf-8")):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _refuse_newer(db: sqlite3.Connection) -> None:
    if version(db) > FORMAT_VERSION:
        raise StoreUnavailable(
            f"This twin was written by a newer version (format {version(db)}; this one reads {FORMAT_VERSION}). "
            "Upgrade digital-twin. The database was left as it is."
        )


def _statements(script: str) -> Iterator[str]:
    """executescript would commit the open transaction, so statements run one by one."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
