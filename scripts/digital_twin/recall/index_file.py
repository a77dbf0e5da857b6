"""Where the index is, and of which version. The prompt hook needs no more than this to look into it."""

from __future__ import annotations

import os
import sqlite3

from digital_twin.store import meta
from digital_twin.store.home import Home

VERSION = 3


def path(home: Home) -> str:
    return os.path.join(home.db, "index.db")


def lock_path(home: Home) -> str:
    return os.path.join(home.db, "index.lock")


def model_stamp(db: sqlite3.Connection) -> str:
    """Return a text that changes whenever the observations may have."""
    count, highest = db.execute("SELECT (SELECT count(*) FROM observations), max(id) FROM observations").fetchone()
    return f"{meta.revision(db)} {count} {highest}"
