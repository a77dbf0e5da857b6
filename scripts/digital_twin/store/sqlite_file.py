"""The only place that opens an SQLite file and begins transactions."""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import contextmanager

from digital_twin.errors import StoreUnavailable

TYPE_CHECKING = False  # Importing typing would slow every prompt.
if TYPE_CHECKING:
    from collections.abc import Iterator

FORMAT_VERSION = 2
WAIT_SECONDS = 15.0


@contextmanager
def open_file(path: str, *, wait: float = WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
    db = None
    try:
        frozen = _frozen_address(path)
        db = sqlite3.connect(frozen or path, timeout=wait, isolation_level=None, uri=bool(frozen))
        db.row_factory = sqlite3.Row
        _configure(db)
        yield db
    except sqlite3.DatabaseError as error:
        explanation = _explain(error, path)
        if explanation is None:
            raise
        raise StoreUnavailable(explanation) from error
    finally:
        if db is not None:
            db.close()


@contextmanager
def writing(db: sqlite3.Connection) -> Iterator[None]:
    """A write transaction. It takes the lock first, because a read that turns into a write does not wait."""
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


@contextmanager
def reading(db: sqlite3.Connection) -> Iterator[None]:
    """Several reads of one snapshot."""
    db.execute("BEGIN")
    try:
        yield
    finally:
        db.rollback()


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def switch_to_wal(db: sqlite3.Connection, wait: float) -> None:
    """The switch ignores the busy timeout when processes race, so it is retried with jitter."""
    deadline = time.monotonic() + wait
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.005 + os.urandom(1)[0] / 5000)


def _frozen_address(path: str) -> str | None:
    """Even to read, SQLite makes a WAL beside the file, unless it is told that the file cannot change."""
    if os.access(os.path.dirname(path), os.W_OK) or not os.path.isfile(path) or os.path.exists(f"{path}-wal"):
        return None
    from pathlib import Path

    return f"{Path(path).absolute().as_uri()}?immutable=1"


def _configure(db: sqlite3.Connection) -> None:
    try:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        # A power cut may undo the last commits. The fallback transcript is synced, and restores them.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA fullfsync = ON")  # Only macOS needs it, as in `files.sync_file`.
    except UnicodeDecodeError as error:  # SQLite's complaint about a damaged schema quotes the damaged bytes.
        raise sqlite3.DatabaseError("malformed schema") from error


def _explain(error: sqlite3.DatabaseError, path: str) -> str | None:
    """None for an error that is this program's own fault. Python has no error codes before 3.11, hence the text."""
    cause = str(error) or "malformed text"  # Python 3.9 drops a message that quotes undecodable bytes.
    if cause.startswith("Could not decode"):
        cause = "malformed text"  # The rest of that message is the text itself, which may be private.
    if "locked" in cause or "busy" in cause:
        return f"The database {path} is locked by another process. Let it finish, then try again."
    if "disk is full" in cause or "disk I/O" in cause:
        return f"The database {path} cannot be written: the disk is full or failing. Free some space and try again."
    if "readonly" in cause or "unable to open" in cause:
        return f"The database {path} cannot be opened for writing. Check the permissions of its folder."
    if any(sign in cause for sign in ("malformed", "not a database", "no such table", "unsupported file format")):
        return f"The database {path} is damaged ({cause}). Run `twin doctor` for the way back."
    return None
