"""A place to assemble a home's data in. It lies among the copies, so that forgetting reaches what a kill leaves."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from digital_twin.store import files
from digital_twin.store.home import Home


@contextmanager
def exclusive(home: Home) -> Iterator[Home]:
    """Yield an empty home. While it lasts, no erasure and no other backup, restore or repair runs."""
    staged = Home(_path(home))
    make_folders(home.db)
    with files.FileLock(home.erasure_lock):
        try:
            make_folders(home.copies)
            clear(staged)
            yield staged
        finally:
            shutil.rmtree(staged.root, ignore_errors=True)
            with suppress(OSError):
                os.rmdir(home.copies)


def clear(staged: Home) -> None:
    shutil.rmtree(staged.root, ignore_errors=True)
    make_folders(staged.root, *staged.data_folders)


def make_folders(*folders: str) -> None:
    for folder in folders:
        if not os.path.isdir(folder):
            make_folders(os.path.dirname(folder))
            os.makedirs(folder, files.PRIVATE_FOLDER, exist_ok=True)


def is_left_behind(home: Home) -> bool:
    return os.path.exists(_path(home))


def unfinished(home: Home) -> str | None:
    """Return "restore" or "repair" if one has begun to change the home and not finished."""
    with suppress(FileNotFoundError), open(unfinished_path(home), "rb") as file:
        return "repair" if file.read() == b"repair" else "restore"
    return None


def unfinished_path(home: Home) -> str:
    return os.path.join(home.db, "restoring")


def _path(home: Home) -> str:
    return os.path.join(home.copies, "in-progress")
