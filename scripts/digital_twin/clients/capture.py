"""The projects outside the home in which the owner has chosen to be recorded."""

from __future__ import annotations

import os
from contextlib import suppress

from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.store import audit, files, meta
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey


def projects(home: Home) -> list[str]:
    with connect(home, wait=2) as db:
        return list(meta.get(db, MetaKey.CAPTURED, []))


def is_on(home: Home, project: str) -> bool:
    """Return whether the project is recorded. It is not when the database cannot be read."""
    with suppress(StoreUnavailable):
        return any(files.is_within(project, each) for each in projects(home))
    return False


def switch(home: Home, project: str, *, on: bool) -> None:
    path = os.path.realpath(project)
    if on and not os.path.isdir(path):
        raise TwinError(f"There is no folder {path}. Name a project's folder.")
    with connect(home) as db, writing(db):
        captured = meta.get(db, MetaKey.CAPTURED, [])
        if not on and path not in captured:
            raise TwinError(f"Capture was not turned on for {path}. `twin capture` lists where it was.")
        meta.put(db, MetaKey.CAPTURED, sorted({*captured, path} if on else set(captured) - {path}))
        audit.note(db, "owner", "capture on" if on else "capture off", path)
