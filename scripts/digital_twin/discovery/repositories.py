"""The git repositories under the owner's user folder. No program is run to find them."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from digital_twin.discovery.looking import Deadline, changed_at, entries
from digital_twin.importers.formats.git.repository import is_bare

DEPTH = 4
_NOT_ENTERED = frozenset(
    {"Library", "AppData", "Applications", "Pictures", "Music", "Movies", "Videos", "node_modules", "venv", "snap"}
)
_LOG_BYTES = 64 * 2**10


def find(user_folder: Path, excluded: Collection[str], deadline: Deadline) -> list[str]:
    """Return those that were committed to on this computer first, and among equals the last used."""

    def is_open(entry: os.DirEntry[str]) -> bool:
        return not entry.name.startswith(".") and entry.name not in _NOT_ENTERED

    found = [
        entry.path
        for entry in entries(str(user_folder), DEPTH, deadline, lambda each: is_open(each) and not is_one(each.path))
        if entry.is_dir(follow_symlinks=False) and is_open(entry) and is_one(entry.path)
    ]
    theirs = [path for path in found if os.path.realpath(path) not in excluded]
    return sorted(theirs, key=lambda path: (not was_committed_to(path), -changed_at(_log(path)), path))


def is_one(folder: str) -> bool:
    return is_bare(os.path.join(folder, ".git"))


def was_committed_to(repository: str) -> bool:
    """Say whether git's log of recent acts holds a commit, as that of a mere clone does not."""
    with suppress(OSError), open(_log(repository), "rb") as log:
        log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES))
        return b"\tcommit" in log.read()
    return False


def _log(repository: str) -> str:
    return os.path.join(repository, ".git", "logs", "HEAD")
