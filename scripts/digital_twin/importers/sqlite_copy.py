"""Read another program's SQLite database through a copy.

Opened in place, even read-only, a database gets files beside it. Opened as immutable, it lacks the rows in its log.
"""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import File

_LOG_HEADER_BYTES = 32
_ATTEMPTS = 3


def is_database(file: File) -> bool:
    return file.head_bytes.startswith(b"SQLite format 3\0")


def parts(file: File) -> list[File]:
    """Return the database, and its write-ahead log if it has one."""
    log = file.near(f"{file.basename}-wal")
    return [file, log] if log else [file]


@contextmanager
def opened(file: File) -> Iterator[sqlite3.Connection]:
    """Open a private copy. Where the system allows it has no name by then, so that a kill leaves nothing behind."""
    with tempfile.TemporaryDirectory(prefix="twin-import-") as folder:
        path = os.path.join(folder, "copy")
        _copy(file, path)
        try:
            with closing(sqlite3.connect(path)) as db:
                db.text_factory = lambda data: data.decode(errors="replace")
                db.execute("PRAGMA locking_mode = EXCLUSIVE")
                db.execute("PRAGMA journal_mode = OFF")  # This moves the log's rows into the copy.
                with suppress(OSError):
                    os.unlink(path)
                    os.rmdir(folder)
                yield db
        except sqlite3.Error as error:
            raise BadFile(f"The database cannot be read ({error}). Copy it again, with its -wal file.") from None


def _copy(file: File, path: str) -> None:
    """Copy the database and then its log. They fit together unless the log began anew meanwhile."""
    for _ in range(_ATTEMPTS):
        before = _log_header(file)
        for part, target in zip(parts(file), (path, f"{path}-wal")):
            with part.open() as source, open(target, "wb") as copy:
                shutil.copyfileobj(source, copy)
        if _log_header(file) == before:
            return
        with suppress(FileNotFoundError):
            os.unlink(f"{path}-wal")
    raise BadFile("The database keeps changing. Quit the program that uses it, and import it again.")


def _log_header(file: File) -> bytes:
    return b"".join(log.head_bytes[:_LOG_HEADER_BYTES] for log in parts(file)[1:])
