"""What a search finds, and the limits within which it walks."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

_MEASURING_SECONDS = 0.5
_MEASURING_DEPTH = 12


class Find(NamedTuple):
    path: str
    title: str
    size: int  # in bytes
    is_larger: bool = False  # Time ran out while it was measured.
    note: str = ""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self.cut_short = False

    def has_passed(self) -> bool:
        """Ask only when there is more to do, since a yes is remembered as work left undone."""
        self.cut_short = time.monotonic() >= self._end
        return self.cut_short


def entries(
    folder: str, depth: int, deadline: Deadline, enters: Callable[[os.DirEntry[str]], bool] = lambda _: True
) -> Iterator[os.DirEntry[str]]:
    """Yield what lies in a folder, the nearest first. Links are not followed, and what is locked is passed over."""
    waiting = deque([(folder, 1)])
    while waiting:
        path, level = waiting.popleft()
        with suppress(OSError), os.scandir(path) as listed:
            for entry in listed:
                if deadline.has_passed():
                    return
                yield entry
                if level < depth and entry.is_dir(follow_symlinks=False) and enters(entry):
                    waiting.append((entry.path, level + 1))


def measure(path: str, suffixes: tuple[str, ...] = ("",)) -> tuple[int, bool]:
    """Return the bytes in a file, or in a folder's files with those suffixes, and whether there are more."""
    if not os.path.isdir(path):
        return size_of(path), False
    deadline = Deadline(_MEASURING_SECONDS)
    files = (each for each in entries(path, _MEASURING_DEPTH, deadline) if each.is_file(follow_symlinks=False))
    return sum(size_of(each.path) for each in files if each.name.endswith(suffixes)), deadline.cut_short


def size_of(path: str) -> int:
    with suppress(OSError):
        return os.path.getsize(path)
    return 0


def changed_at(path: str) -> float:
    with suppress(OSError):
        return os.path.getmtime(path)
    return 0
