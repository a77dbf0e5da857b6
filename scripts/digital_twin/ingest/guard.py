"""An import writes between erasures and restores, never during one, and notices that one has come between."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from digital_twin.store import files, ledger
from digital_twin.store.database import writing
from digital_twin.store.home import Home

_WAIT_SECONDS = 600  # A large home's erasure or backup takes a while.


class Overtaken(Exception):
    """What the import decided no longer holds: something was forgotten, or the database was replaced."""


class Guard:
    """Make it before reading the ledger, so that no later change to that is missed."""

    def __init__(self, home: Home, db: sqlite3.Connection) -> None:
        self._home = home
        self._db = db
        self._began_with = self._state()
        self.source_id: int | None = None  # the source being written to, once it is stored

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open a write transaction, or raise Overtaken."""
        with files.FileLock(self._home.erasure_lock, wait=_WAIT_SECONDS):
            if self._state() != self._began_with or self._has_lost_source():
                raise Overtaken
            with writing(self._db):
                yield

    def _has_lost_source(self) -> bool:
        query = "SELECT 1 FROM sources WHERE id = ?"
        return self.source_id is not None and self._db.execute(query, [self.source_id]).fetchone() is None

    def _state(self) -> object:
        """The ledger's sizes tell of an erasure that was killed before it reached the database."""
        sizes = {}
        with suppress(FileNotFoundError), os.scandir(ledger.folder(self._home)) as entries:
            sizes = {entry.name: entry.stat().st_size for entry in entries}
        latest = self._db.execute(
            "SELECT id, at FROM audit WHERE action IN ('forget', 'restore', 'repair') ORDER BY id DESC LIMIT 1"
        )
        return sizes, list(map(tuple, latest)), os.stat(self._home.database).st_ino
