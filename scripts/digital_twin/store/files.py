"""Files that only the owner can read, written whole or not at all, and a lock between processes."""

from __future__ import annotations

import os
import sys
import time
from contextlib import contextmanager, suppress

from digital_twin.errors import StoreUnavailable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700
_LOCK_WAIT_SECONDS = 5.0


def open_private(path: str, flags: int) -> int:
    """An `opener` for open() that creates the file, and its folder, for the owner alone."""
    try:
        return os.open(path, flags, PRIVATE_FILE)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), PRIVATE_FOLDER, exist_ok=True)
        return os.open(path, flags, PRIVATE_FILE)


def write_aside(path: str, data: bytes, *, sync: bool = True) -> str:
    """Write `data` next to `path`, and return the name to rename into place."""
    folder, name = os.path.split(path)
    aside = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(aside, "xb", opener=open_private) as file:
            file.write(data)
            file.flush()
            if sync:
                sync_file(file.fileno())
    except BaseException:
        remove(aside)
        raise
    return aside


def write_atomically(path: str, data: bytes, *, sync: bool = True) -> None:
    aside = write_aside(path, data, sync=sync)
    try:
        replace(aside, path)
    except BaseException:
        remove(aside)
        raise


@contextmanager
def building(path: str) -> Iterator[str]:
    """The name of an empty private file, which is synced and takes the place of `path` unless the block fails."""
    aside = write_aside(path, b"", sync=False)
    try:
        with open(aside, "rb+") as file:
            yield aside
            sync_file(file.fileno())
        replace(aside, path)
    finally:
        remove(aside)


def replace(aside: str, path: str) -> None:
    """Windows refuses to replace a file that another process is reading, which takes only a moment."""
    for _ in range(100 if sys.platform == "win32" else 0):
        try:
            return os.replace(aside, path)
        except PermissionError:
            time.sleep(0.01)
    return os.replace(aside, path)


def is_within(path: str, folder: str) -> bool:
    """Return whether the path is the folder or lies under it, with links followed. Neither has to exist.

    The file system is asked too, since two spellings of a name can be one folder, as on macOS and Windows.
    """
    folder = os.path.realpath(folder)
    path, below = os.path.realpath(path), ""
    while path != below:
        if path == folder or (os.path.exists(path) and os.path.exists(folder) and os.path.samefile(path, folder)):
            return True
        path, below = os.path.dirname(path), path
    return False


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def remove_abandoned(folder: str, *, older_than_seconds: float = 600) -> None:
    """Delete what killed processes wrote aside and never renamed."""
    for entry in os.scandir(folder):
        if entry.name.startswith(".") and entry.name.endswith(".tmp"):
            with suppress(FileNotFoundError):
                if entry.stat().st_mtime <= time.time() - older_than_seconds:
                    os.unlink(entry.path)


def sync_file(descriptor: int) -> None:
    """Make what was written survive a power cut. On macOS, fsync leaves it in the drive's own cache."""
    if sys.platform != "win32":
        import fcntl

        if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
            with suppress(OSError):  # Some file systems, such as network shares, have only fsync.
                fcntl.fcntl(descriptor, full_sync)
                return
    os.fsync(descriptor)


def sync_folder(folder: str) -> None:
    """Make a new file's name survive a power cut. Windows cannot open a folder, and journals names itself."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


class FileLock:
    """An exclusive lock that the system releases when its holder dies."""

    def __init__(self, path: str, *, wait: float | None = None) -> None:
        self._path = path
        self._wait = _LOCK_WAIT_SECONDS if wait is None else wait

    def __enter__(self) -> None:
        self._descriptor = open_private(self._path, os.O_RDWR | os.O_CREAT)
        deadline = time.monotonic() + self._wait
        while not _try_lock(self._descriptor):
            if time.monotonic() > deadline:
                os.close(self._descriptor)
                raise StoreUnavailable(f"Another process is holding {self._path}. Let it finish, then try again.")
            time.sleep(0.005)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)


def is_locked(path: str) -> bool:
    """Return whether another holder has that FileLock just now."""
    try:
        with FileLock(path, wait=0.1):
            return False
    except StoreUnavailable:
        return True


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
