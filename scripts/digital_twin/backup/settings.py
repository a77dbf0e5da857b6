"""The backup folder and the backups made so far. They are kept in a file, because repair cannot ask the database."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from digital_twin.store import files
from digital_twin.store.home import Home


class Archive(TypedDict):
    path: str
    at: str
    automatic: bool


class BackupSummary(TypedDict):
    folder: str | None
    last: str | None
    failure: str | None
    advice: str


class Settings:
    def __init__(self) -> None:
        self.folder = ""
        self.tool = ""  # what encrypts the archives in the folder, if anything
        self.recipients: list[str] = []
        self.tried = ""  # the day of the last automatic backup
        self.failure = ""  # why that one came to nothing
        self.id_skips = 0  # how often the database's id counters were lost
        self.archives: list[Archive] = []  # the one to repair from comes last


def load(home: Home) -> Settings:
    settings = Settings()
    with suppress(OSError, ValueError, TypeError, LookupError):
        saved = json.loads(Path(home.db, "backup.json").read_bytes())
        saved["archives"] = [
            {"path": str(each["path"]), "at": str(each["at"]), "automatic": each["automatic"] is True}
            for each in saved["archives"]
        ]
        if all(type(saved[name]) is type(default) for name, default in vars(settings).items()):
            vars(settings).update(saved)
    return settings


@contextmanager
def editing(home: Home) -> Iterator[Settings]:
    with files.FileLock(os.path.join(home.db, "backup.lock")):
        settings = load(home)
        yield settings
        files.write_atomically(os.path.join(home.db, "backup.json"), json.dumps(vars(settings), indent=1).encode())


def note_archive(home: Home, path: str, at: str, *, automatic: bool = False) -> None:
    with editing(home) as settings:
        others = [each for each in settings.archives if each["path"] != path]
        settings.archives = [*others, {"path": path, "at": at, "automatic": automatic}]


def summary(home: Home) -> BackupSummary:
    """Return the state of the backups, without looking at the folder, whose drive may not answer."""
    settings = load(home)
    last = max((each["at"] for each in settings.archives), default=None)
    if settings.failure:
        advice = f"The daily backup to {settings.folder} was not made. {settings.failure}"
    elif settings.folder and last:
        advice = f"Backed up daily to {settings.folder}, last on {last[:10]}."
    elif settings.folder:
        advice = f"Backed up daily to {settings.folder}."
    else:
        state = f"The last backup was made on {last[:10]}" if last else "There is no backup"
        advice = f"{state}. `twin backup --folder DIR` makes one every day."
    return {"folder": settings.folder or None, "last": last, "failure": settings.failure or None, "advice": advice}
