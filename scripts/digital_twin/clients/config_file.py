"""One file of a client's settings, with the backup that lets it be put back byte for byte."""

from __future__ import annotations

import hashlib
import json
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.store import files

_MARK = "\ufeff"


class ConfigFile:
    """A settings file. Its backup stays in the client's folder, since settings can hold keys and a home gets copied."""

    def __init__(self, path: Path, client_folder: Path) -> None:
        self.path = path
        self._target = Path(os.path.realpath(path))
        self.backup = client_folder / "twin-backup" / f"{path.name}.before"
        self._receipt = self.backup.with_suffix(".receipt")
        self.found = _read(self._target)
        self._mode = files.PRIVATE_FILE if self.found is None else stat.S_IMODE(self._target.stat().st_mode)
        self._kept = {each: _read(each) for each in (self.backup, self._receipt)}
        self.receipt: Json = {}
        with suppress(ValueError, TypeError):
            self.receipt = dict(json.loads(self._kept[self._receipt] or b"{}"))

    @contextmanager
    def parsing(self) -> Iterator[str]:
        """Yield its text. A ValueError in the block becomes a refusal that names the file."""
        try:
            yield (self.found or b"").decode().removeprefix(_MARK)
        except (ValueError, RecursionError) as error:
            raise TwinError(
                f"{self.path} cannot be edited safely: {error}. Mend it (JSON must have no comments) and try again."
            ) from None

    def edited(self, edit: Callable[[str], str]) -> bytes:
        with self.parsing() as text:
            mark = _MARK if (self.found or b"").startswith(_MARK.encode()) else ""
            return (mark + edit(text)).encode(errors="backslashreplace")

    def undone(self, remove: Callable[[str], str]) -> bytes | None:
        """Return what it holds without the twin, or None if it would not exist."""
        if self.found is None:
            return None
        if self.receipt.get("left") == _fingerprint(self.found):
            if self.receipt.get("created"):
                return None
            if self.backup.exists():
                return self.backup.read_bytes()
        return self.edited(remove)

    def require_writable(self) -> None:
        if self.found is not None and not (self._mode & stat.S_IWUSR and os.access(self._target, os.W_OK)):
            raise TwinError(f"{self.path} is read-only. Make it writable and try again.")

    def write(self, data: bytes | None) -> None:
        if data is None:
            files.remove(str(self._target))
        else:
            files.write_atomically(str(self._target), data)
            self._target.chmod(self._mode)

    def restore(self) -> None:
        """Put the file and its backup back as they were found."""
        if _read(self._target) != self.found:
            self.write(self.found)
        self.drop_backup()
        for path, data in self._kept.items():
            if data is not None:
                files.write_atomically(str(path), data)

    def keep_backup(self, data: bytes | None) -> None:
        files.remove(str(self._receipt))
        if data is None:
            files.remove(str(self.backup))
        else:
            files.write_atomically(str(self.backup), data)

    def keep_receipt(self, rules: dict[str, list[str]]) -> None:
        """Note how the file was left, and which permission rules in it are the twin's."""
        self._target.chmod(self._mode)
        receipt = {"left": _fingerprint(self._target.read_bytes()), "created": not self.backup.exists(), "rules": rules}
        files.write_atomically(str(self._receipt), json.dumps(receipt).encode())

    def drop_backup(self) -> None:
        self.keep_backup(None)
        with suppress(OSError):  # Only an empty folder goes.
            self.backup.parent.rmdir()
            if self.receipt.get("created"):
                self.backup.parent.parent.rmdir()


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
