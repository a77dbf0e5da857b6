"""Erase from inside a hook: the rows go at once, and a large twin's files are cleared in the background."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from digital_twin.errors import TwinError
from digital_twin.forgetting import erase
from digital_twin.sessions import transcript
from digital_twin.store import background, files
from digital_twin.store.home import Home

if TYPE_CHECKING:
    from digital_twin.sessions.outcome import Report

_CLEARED_AT_ONCE_BYTES = 2**20  # A twin of this size is cleared in a fraction of a second.


def forget(home: Home, kind: str, value: str) -> Report:
    """Erase it, and return the report for the owner."""
    if files.is_locked(home.erasure_lock):
        raise TwinError("An erasure, a backup or a restore is still running. Try again in a moment.")
    if _is_small(home):
        return "forgotten", erase.forget(home, kind, value)
    report = erase.forget(home, kind, value, rows_only=True)
    background.start(erase.complete, home)
    return "being_forgotten", report


def resume(home: Home) -> list[str]:
    """Carry on with an unfinished erasure, and return what the owner should be told."""
    if not files.is_locked(home.erasure_lock):
        if _is_small(home):
            is_complete = erase.complete(home)
            return [] if is_complete else ["An erasure is still unfinished: another program has the database open."]
        erase.complete(home, rows_only=True)
    background.start(erase.complete, home)
    return ["An erasure is being finished in the background. `twin doctor` says whether traces remain."]


def _is_small(home: Home) -> bool:
    home.require()
    parts = filter(os.path.exists, (home.database, f"{home.database}-wal"))
    return sum(map(os.path.getsize, parts)) + sum(transcript.sizes(home).values()) <= _CLEARED_AT_ONCE_BYTES
