"""The home's database as features use it: open and migrated, with its two kinds of transaction."""

from __future__ import annotations

import sqlite3
from contextlib import contextmanager

from digital_twin.store.home import Home
from digital_twin.store.sqlite_file import FORMAT_VERSION, WAIT_SECONDS, open_file, reading, version, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

__all__ = ["connect", "reading", "writing"]


@contextmanager
def connect(home: Home, *, wait: float = WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
    """Open the home's database, migrated. Raises StoreUnavailable when it is lost, locked, full or too new."""
    home.require()
    with open_file(home.database, wait=wait) as db:
        if version(db) != FORMAT_VERSION:
            from digital_twin.store.migrations import migrate

            # The version is read last, since a first `init` may be racing this process.
            if home.has_history and version(db) == 0:
                raise sqlite3.DatabaseError("malformed: it is empty")
            migrate(db, wait)
        yield db
