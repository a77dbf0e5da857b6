"""Copy a database that is in use. Copying its file instead could tear it."""

from __future__ import annotations

import os
import sqlite3
import time

from digital_twin.store import clock, files
from digital_twin.store.sqlite_file import WAIT_SECONDS, open_file

_BUSY, _LOCKED = 5, 6


def stamp() -> str:
    """The present in UTC, for a file's name. Its random end keeps two of the same second apart."""
    return f"{clock.now()[:19].replace(':', '')}Z-{os.urandom(4).hex()}"


def save(db: sqlite3.Connection, path: str) -> None:
    """Write one moment of `db` to a private file, whole or not at all."""
    with files.building(path) as aside, open_file(aside) as copy:
        transfer(db, copy)
    files.sync_folder(os.path.dirname(path))


def transfer(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """Replace all of `target` in one transaction."""
    deadline = time.monotonic() + WAIT_SECONDS

    def give_up_in_time(status: int, *_: int) -> None:
        # Python itself would wait for a lock for ever.
        if status in (_BUSY, _LOCKED) and time.monotonic() > deadline:
            raise sqlite3.OperationalError("database is locked")

    target.execute("PRAGMA synchronous = FULL")
    source.backup(target, progress=give_up_in_time)
