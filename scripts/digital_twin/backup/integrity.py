"""Tell a damaged database from one that is only out of reach."""

from __future__ import annotations

import sqlite3

from digital_twin.errors import StoreUnavailable
from digital_twin.store.database import connect
from digital_twin.store.home import Home
from digital_twin.store.migrations import has_expected_schema


def is_intact(home: Home) -> bool:
    """Return whether the database is there and sound.

    Raises StoreUnavailable when there is no telling: it is locked, too new, or on a failing disk.
    """
    if not home.initialised:
        return False
    try:
        with connect(home) as db:
            return (
                db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
                and has_expected_schema(db)
                and not db.execute("PRAGMA foreign_key_check").fetchone()
            )
    except StoreUnavailable as error:
        if "is damaged" not in str(error):
            raise
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        pass
    return False
