"""The archive: a gzipped tar of plain files named as in a home, and last a manifest with the checksum of each."""

from __future__ import annotations

import gzip
import hashlib
import io
import json
import os
import re
import sys
import tarfile
import time
import zlib
from collections.abc import Iterable
from typing import IO, NamedTuple, TypedDict

from digital_twin.backup.scratch import make_folders
from digital_twin.errors import TwinError
from digital_twin.store import files

FORMAT = 1
MANIFEST = "manifest.json"
DATABASE = "db/twin.db"
_ALLOWED = re.compile(
    r"CLAUDE\.md|db/(twin\.db|held\.json|sessions/[^/]+\.json|forgotten/[^/]+)"
    r"|transcripts/[^/]+\.log|(workspace|\.claude)/.+",
    re.DOTALL,
)
_FIELDS = {"created": str, "files": dict, "removed_skills": list, "backup_folder": str}
_CHUNK_BYTES = 2**20
_MAX_MANIFEST_BYTES = 2**28


class Facts(TypedDict):
    """What the maker of an archive notes in its manifest."""

    created: str
    version: str
    backup_folder: str
    removed_skills: list[str]


class Manifest(NamedTuple):
    """What a restore needs from a manifest that has been checked."""

    created: str
    backup_folder: str
    removed_skills: list[str]
    files: list[str]


class Unusable(TwinError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"This backup cannot be used: {cause}. Nothing was changed. Try another one.")
        self.cause = cause


class _ChecksummingReader(io.BufferedReader):
    """Takes the checksum of exactly the bytes that are packed, though the file may be growing."""

    def __init__(self, path: str) -> None:
        super().__init__(io.FileIO(path))
        self.checksum = hashlib.sha256()

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.checksum.update(data)
        return data


def pack(output: IO[bytes], members: Iterable[tuple[str, str]], facts: Facts) -> int:
    """Write the archive, and return how many files were packed. `members` are pairs of name and path."""
    checksums = {}
    with gzip.GzipFile("", "wb", 3, output) as zipped, tarfile.open(fileobj=zipped, mode="w|") as tar:
        for name, path in members:
            try:
                file = _ChecksummingReader(path)
            except FileNotFoundError:  # It was deleted after it was listed.
                continue
            with file:
                status = os.fstat(file.fileno())
                tar.addfile(_entry(name, status.st_size, status.st_mtime, status.st_mode), file)
            checksums[name] = file.checksum.hexdigest()
        manifest = json.dumps({"format": FORMAT, **facts, "files": checksums}, indent=1).encode()
        tar.addfile(_entry(MANIFEST, len(manifest), time.time()), io.BytesIO(manifest))
    return len(checksums)


def unpack(path: str, folder: str) -> Manifest:
    """Extract the archive into a folder, and return its manifest. Raises Unusable unless every file matches it."""
    manifest: object = None
    checksums: dict[str, str] = {}
    try:
        with gzip.open(path) as zipped, tarfile.open(fileobj=zipped, mode="r|") as tar:
            for member in tar:
                content = tar.extractfile(member) if member.isreg() else None
                if content and member.name == MANIFEST:
                    manifest = json.loads(content.read(_MAX_MANIFEST_BYTES))
                elif content and _is_allowed(member.name) and member.name not in checksums:
                    checksums[member.name] = _extract(member, content, os.path.join(folder, member.name))
                else:
                    raise Unusable(f"it holds {member.name[:80]!r}, which has no place in a home")
            while zipped.read(_CHUNK_BYTES):  # gzip checks its own sum only at the very end.
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError, RecursionError):
        raise Unusable("it is cut short, damaged, or not from `twin backup`") from None
    except (FileExistsError, NotADirectoryError):
        raise Unusable("two of its files have one name on this disk") from None
    return _checked(manifest, checksums)


def _checked(manifest: object, checksums: dict[str, str]) -> Manifest:
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise Unusable("it has no manifest")
    if manifest["format"] > FORMAT:
        raise TwinError("This backup was made by a newer version. Upgrade digital-twin. Nothing was changed.")
    if not all(isinstance(manifest.get(name), kind) for name, kind in _FIELDS.items()) or DATABASE not in checksums:
        raise Unusable("it is incomplete")
    for name in sorted({*checksums, *manifest["files"]}):
        if checksums.get(name) != manifest["files"].get(name):
            raise Unusable(f"{name[:80]!r} does not match its checksum")
    return Manifest(manifest["created"], manifest["backup_folder"], manifest["removed_skills"], list(manifest["files"]))


def _is_allowed(name: str) -> bool:
    if not _ALLOWED.fullmatch(name) or {"", ".", ".."} & set(name.split("/")):
        return False
    if sys.platform == "win32" and re.search(r'[\\:*?"<>|]|[. ](/|$)', name):
        raise Unusable(f"Windows cannot store the name {name[:80]!r}; rename that file and back up again")
    return True


def _extract(member: tarfile.TarInfo, content: IO[bytes], path: str) -> str:
    checksum = hashlib.sha256()
    make_folders(os.path.dirname(path))
    with open(path, "xb", opener=files.open_private) as file:
        while chunk := content.read(_CHUNK_BYTES):
            checksum.update(chunk)
            file.write(chunk)
    os.chmod(path, _private_mode(member.mode))
    os.utime(path, (member.mtime, member.mtime))
    return checksum.hexdigest()


def _entry(name: str, size: int, changed: float, mode: int = 0) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mtime, entry.mode = size, int(changed), _private_mode(mode)
    return entry


def _private_mode(mode: int) -> int:
    return files.PRIVATE_FILE | mode & 0o100
