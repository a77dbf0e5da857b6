"""The home's database as features use it: open and migrated, with its two kinds of transaction."""

from __future__ import annotations

import sqlite3
from contextlib import ExitStack, contextmanager

from digital_twin.store.home import Home
from digital_twin.store.sqlite_file import FORMAT_VERSION, WAIT_SECONDS, open_file, reading, version, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

__all__ = ["SharedConnection", "connect", "reading", "writing"]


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


class SharedConnection:
    """One connection for several uses in turn, opened at the first. Opening a second would slow every prompt."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._db: sqlite3.Connection | None = None
        self._opened = ExitStack()

    def __enter__(self) -> SharedConnection:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @contextmanager
    def use(self, *, wait: float) -> Iterator[sqlite3.Connection]:
        """Like `connect`. A use that fails closes the connection, so that the next one starts afresh."""
        db = self._db = self._db or self._opened.enter_context(connect(self.home, wait=wait))
        try:
            db.execute(f"PRAGMA busy_timeout = {round(wait * 1000)}")
            yield db
        except BaseException:
            self._db = None
            with self._opened:  # `connect` explains the error as it closes.
                raise
