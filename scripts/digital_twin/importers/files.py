"""A file to import, wherever it lies: on disk, or inside a zip."""

from __future__ import annotations

import io
import json
import os
import posixpath
import zipfile
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import IO, Any, Protocol

from digital_twin import decoding
from digital_twin.importers.entries import BadFile

HEAD_BYTES = 64 * 2**10
MAX_WHOLE_BYTES = 64 * 2**20  # for what must be held in memory at once
MAX_LINE_CHARS = 16 * 2**20
MAX_MEMBERS = 500_000
MAX_UNPACKED_BYTES = 64 * 2**30
MAX_RATIO = 200  # Real exports pack 5 to 40 times, and a bomb about 1,000.
_RATIO_FREE_BYTES = 16 * 2**20


class Container(Protocol):
    label: str

    def find(self, name: str) -> File | None: ...

    def open(self, name: str) -> IO[bytes]: ...


class File:
    def __init__(self, container: Container, name: str, size: int) -> None:
        self.container = container
        self.name = name  # its path inside the container, with forward slashes
        self.size = size
        self.suffix = posixpath.splitext(name)[1].lower()

    # These are worked out when asked for, since a zip may hold half a million files.
    @property
    def basename(self) -> str:
        return posixpath.basename(self.name)

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.basename)[0]

    @property
    def label(self) -> str:
        return posixpath.join(self.container.label, self.name)

    def open(self) -> IO[bytes]:
        return self.container.open(self.name)

    def open_text(self, newline: str | None = None) -> IO[str]:
        return io.TextIOWrapper(self.open(), *decoding.codec_for(self.head_bytes), newline=newline)

    def lines(self, newline: str | None = None) -> Iterator[str]:
        with self.open_text(newline) as stream:
            while line := stream.readline(MAX_LINE_CHARS):
                if len(line) == MAX_LINE_CHARS:
                    raise BadFile(f"A line is longer than {MAX_LINE_CHARS:,} characters.")
                yield line

    @cached_property
    def head_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """The start of the file as text, with plain newlines: enough to recognise it by. Empty if it is binary."""
        text = decoding.decode(self.head_bytes, final=self.size <= HEAD_BYTES)
        if text.count("\0", 0, 2000) > min(2, len(text) // 50):
            return ""
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def forget_head(self) -> None:
        """An export can have a hundred thousand files, so their heads are not kept."""
        vars(self).pop("head", None)
        vars(self).pop("head_bytes", None)

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            data = b"" if self.size > MAX_WHOLE_BYTES else stream.read(MAX_WHOLE_BYTES + 1)
        if max(self.size, len(data)) > MAX_WHOLE_BYTES:
            raise BadFile(f"{self.basename} is over {MAX_WHOLE_BYTES >> 20} MiB, the limit for its format. Split it.")
        return data

    def read_text(self) -> str:
        return decoding.decode(self.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")

    def read_json(self) -> Any:
        """For small files. Anything that can be big goes through `json_stream`."""
        try:
            return json.loads(self.read_text(), strict=False)
        except (ValueError, RecursionError) as error:
            raise BadFile(f"{self.basename} is not valid JSON ({error}). Export it again.") from None

    def near(self, relative: str) -> File | None:
        """Another file, by its path from this one's folder, in any letter case."""
        return self.container.find(posixpath.normpath(posixpath.join(posixpath.dirname(self.name), relative)))

    @cached_property
    def archive(self) -> Archive | None:
        """Its members, if it is a zip. Raises BadFile for one that is damaged or hostile."""
        return Archive(self) if self.head_bytes.startswith((b"PK\3\4", b"PK\5\6")) else None

    def close(self) -> None:
        if archive := vars(self).pop("archive", None):
            archive.close()
        self.forget_head()


def _spellings(folder: str) -> dict[str, str]:
    """Each name in a folder, by itself and in lower case. Windows and macOS would confirm any spelling asked for."""
    try:
        names = os.listdir(folder)
    except OSError:
        return {}
    return {**{name.lower(): name for name in names}, **{name: name for name in names}}


class Folder:
    def __init__(self, path: str) -> None:
        self._path = path
        self.label = path.replace(os.sep, "/")
        self._spellings = lru_cache(maxsize=16)(_spellings)

    def find(self, name: str) -> File | None:
        parts: list[str] = []
        for part in name.split("/"):
            spellings = self._spellings(os.path.join(self._path, *parts))
            parts.append(spellings.get(part) or spellings.get(part.lower(), part))
        path = os.path.join(self._path, *parts)
        return File(self, "/".join(parts), os.path.getsize(path)) if os.path.isfile(path) else None

    def open(self, name: str) -> IO[bytes]:
        return open(os.path.join(self._path, name), "rb")


class Archive:
    """Members are read in place and never extracted. zipfile stops at a member's declared size."""

    def __init__(self, file: File) -> None:
        self.label = file.label
        self._stream = file.open()
        try:
            self._zip = zipfile.ZipFile(self._stream)
            members = [member for member in self._zip.infolist() if not member.is_dir()]
            _refuse_hostile(members, file.size)
        except (zipfile.BadZipFile, NotImplementedError, UnicodeError, BadFile) as error:
            self._stream.close()
            damaged = BadFile("The zip is damaged or incomplete. Download it again.")
            raise (error if isinstance(error, BadFile) else damaged) from None
        self._members = {_member_name(member): member for member in members}
        self._by_lower_case = {name.lower(): name for name in self._members}

    def files(self) -> list[File]:
        return [File(self, name, member.file_size) for name, member in sorted(self._members.items())]

    def find(self, name: str) -> File | None:
        found = name if name in self._members else self._by_lower_case.get(name.lower())
        return None if found is None else File(self, found, self._members[found].file_size)

    def open(self, name: str) -> IO[bytes]:
        if self._members[name].flag_bits & 1:
            raise BadFile("The zip is encrypted. Unpack it with its password, and import the folder.")
        return self._zip.open(self._members[name])

    def close(self) -> None:
        self._zip.close()
        self._stream.close()


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so, and some Windows tools write backslashes."""
    name = member.filename
    if not member.flag_bits & 0x800:
        name = decoding.decode(name.encode("cp437", "replace"))
    return posixpath.normpath(name.replace("\\", "/"))


def _refuse_hostile(members: list[zipfile.ZipInfo], packed_bytes: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise BadFile(f"The zip has more than {MAX_MEMBERS:,} files. Unpack it, and import the part that you need.")
    for name in map(_member_name, members):
        if name.startswith(("/", "../")) or name[1:3] == ":/":
            raise BadFile(f"The zip has a path that leaves the archive ({name[:80]}). No real export does.")
    sizes = [(member.file_size, member.compress_size) for member in members]
    total = sum(unpacked for unpacked, _ in sizes)
    if total > MAX_UNPACKED_BYTES or any(
        unpacked > max(_RATIO_FREE_BYTES, MAX_RATIO * packed) for unpacked, packed in [*sizes, (total, packed_bytes)]
    ):
        raise BadFile(
            f"The zip looks like a zip bomb: it unpacks to over {MAX_RATIO} times its size, or to over "
            f"{MAX_UNPACKED_BYTES >> 30} GiB. If you trust it, unpack it and import the folder."
        )
