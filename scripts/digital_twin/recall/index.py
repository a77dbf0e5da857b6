"""db/index.db: opening it, one process at a time, and starting over when it cannot be trusted.

It only suggests ids. Whether a message exists, is private or is the owner's is always asked of twin.db.
"""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.recall import indexing
from digital_twin.recall.index_file import lock_path, path
from digital_twin.recall.index_tables import Tables, Unusable, blaming_the_index
from digital_twin.store import background, files
from digital_twin.store.audience import OWNER
from digital_twin.store.database import connect
from digital_twin.store.home import Home
from digital_twin.store.sqlite_file import open_file

_Result = TypeVar("_Result")
_LOCK_WAIT_SECONDS = 60
_HOOK_WAIT_SECONDS = 0.3
_REST_SECONDS = 0.012  # The lock has no queue: a waiting process must find it free.


def home_of(db: sqlite3.Connection) -> Home:
    return Home(os.path.dirname(os.path.dirname(db.execute("PRAGMA database_list").fetchone()["file"])))


def catch_up(home: Home, progress: Callable[[int], None] | None = None) -> None:
    """Do now what the next search would do first. `progress` hears how many messages are indexed so far."""
    consult(home, lambda _: None, progress)


def catch_up_in_background(home: Home) -> None:
    background.start(catch_up, home)


def keep_up(home: Home) -> None:
    """Catch up at once if little is missing, and else in the background. It neither waits for others nor fails."""
    with suppress(TwinError, OSError):  # Another process is building it, or search is down.
        if _is_nearly_current(home):
            catch_up(home)
        else:
            catch_up_in_background(home)


def _is_nearly_current(home: Home) -> bool:
    with connect(home, wait=_HOOK_WAIT_SECONDS) as db, files.FileLock(lock_path(home), wait=_HOOK_WAIT_SECONDS):
        try:
            with _opened(home) as tables:
                return indexing.is_nearly_current(db, tables)
        except Unusable:
            return indexing.has_little_after(db, 0)


def consult(home: Home, read: Callable[[Tables], _Result], progress: Callable[[int], None] | None = None) -> _Result:
    """Call `read` on an index that is up to date, and once more if the index has to be rebuilt under it."""
    started_over = False
    # A connection of its own: the caller's may be in a transaction, and see too little or too much.
    with connect(home) as db:
        while True:
            with _locked(home):
                try:
                    with _opened(home) as tables:
                        if indexing.advance(db, tables):
                            return read(tables)
                        indexed = tables.size(audience=OWNER)[0]
                except Unusable as error:
                    if started_over:
                        raise StoreUnavailable(
                            f"The search index {path(home)} could not be rebuilt ({error}). Run `twin doctor`."
                        ) from error
                    _remove(home)
                    started_over, indexed = True, 0
            if progress:
                progress(indexed)
            time.sleep(_REST_SECONDS)


def discard(home: Home) -> None:
    """Delete the index and every word in it. To erase something, commit its deletion from twin.db first."""
    with _locked(home):
        _remove(home)


def _remove(home: Home) -> None:
    for suffix in ("", "-journal", "-wal", "-shm"):
        files.remove(path(home) + suffix)


@contextmanager
def _locked(home: Home) -> Iterator[None]:
    """SQLite's own locks cannot make it safe to delete a file that another process has open."""
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(files.FileLock(lock_path(home)))
                break
            except StoreUnavailable:
                if time.monotonic() > deadline:
                    raise
        yield


@contextmanager
def _opened(home: Home) -> Iterator[Tables]:
    if not os.path.exists(path(home)):
        _remove(home)
        os.close(files.open_private(path(home), os.O_WRONLY | os.O_CREAT))
    stack = ExitStack()
    try:
        with blaming_the_index():
            tables = Tables(stack.enter_context(open_file(path(home))))
        yield tables
    finally:
        stack.close()  # It is not shown the error, or it would take one of twin.db's for its own.
