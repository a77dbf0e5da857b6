"""Bring a database up to this release's format, safely when several processes try at once."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from digital_twin.errors import StoreUnavailable, describe_os_error
from digital_twin.store import files, snapshots
from digital_twin.store.home import Home
from digital_twin.store.sqlite_file import (
    FORMAT_VERSION,
    WAIT_SECONDS,
    open_file,
    reading,
    switch_to_wal,
    version,
    writing,
)

# Step N is the file whose name starts with N. A released step never changes.
STEPS = Path(__file__).with_name("schema")


def create(path: str) -> None:
    """Make a database with no rows, unless another process just has."""
    # SQLite would let others read the file. Its WAL files inherit this mode.
    os.close(files.open_private(path, os.O_WRONLY | os.O_CREAT))
    with open_file(path) as db:
        migrate(db, WAIT_SECONDS)


def migrate(db: sqlite3.Connection, wait: float) -> None:
    with reading(db):
        _check_version(db)
    switch_to_wal(db, wait)
    with writing(db):
        _check_version(db)
        # Read under the lock: another process may have migrated while this one waited.
        if 0 < version(db) < FORMAT_VERSION:
            _keep_copy(db)
        _run_steps(db, version(db), FORMAT_VERSION)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


@contextmanager
def empty_database(format_version: int) -> Iterator[sqlite3.Connection]:
    """Open an empty database of that format, in memory."""
    with open_file(":memory:") as db:
        _run_steps(db, 0, format_version)
        yield db


def has_expected_schema(db: sqlite3.Connection) -> bool:
    """A flipped byte can rename a column and still pass SQLite's own integrity check."""
    query = "SELECT CAST(sql AS BLOB) FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name"
    with empty_database(version(db)) as fresh:
        return [row[0].split() for row in fresh.execute(query)] == [row[0].split() for row in db.execute(query)]


def _run_steps(db: sqlite3.Connection, from_version: int, to_version: int) -> None:
    for step in sorted(STEPS.glob("*.sql"))[from_version:to_version]:
        for statement in _statements(step.read_text(encoding="utf-8")):
            db.execute(statement)


def _keep_copy(db: sqlite3.Connection) -> None:
    """Through a second connection, because SQLite will not copy from one that is writing."""
    path = Path(db.execute("PRAGMA database_list").fetchone()[2])
    copy = Path(Home(path.parent.parent).copies, f"before-migration-from-{version(db)}.db")
    try:
        with open_file(str(path)) as reader:
            snapshots.save(reader, str(copy))
    except OSError as error:
        raise StoreUnavailable(
            f"The database must be copied before it is upgraded. {describe_os_error(error)}"
        ) from error


def _check_version(db: sqlite3.Connection) -> None:
    if version(db) < 0 or (version(db) == 0 and db.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise sqlite3.DatabaseError("malformed format version")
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
    yield statement  # The last may lack its semicolon. An empty one does nothing.
