"""Turn a file, folder or zip into the files to read, each with its format."""

from __future__ import annotations

import hashlib
import os
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from digital_twin.errors import describe_os_error
from digital_twin.importers import json_stream, registry, unreadable
from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import Archive, File, Folder
from digital_twin.importers.formats.git import repository

MAX_NESTED_ZIPS = 2
_CLUTTER = frozenset({"__MACOSX", "node_modules", "Thumbs.db", "desktop.ini"})
# Whatever a damaged file, or one of an unforeseen shape, can make a parser raise.
READ_ERRORS = (
    BadFile,
    OSError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
    NotImplementedError,
    RecursionError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    MemoryError,
)


class Found(NamedTuple):
    """A file to read in `format`, or one that is passed over for a `reason` or cannot be read for a `fault`."""

    file: File
    format: str | None = None
    reason: str = ""
    fault: str = ""


def walk(path: str, excluded: Sequence[str] = ()) -> Iterator[Found]:
    files, histories = _on_disk(path, excluded)
    yield from (Found(history, "git") for history in histories)
    yield from _sort_out(files, depth=0)


def walk_file(file: File) -> Iterator[Found]:
    """Walk one file, or zip, that has no path."""
    return _sort_out([file], depth=0)


def fingerprint(path: str, excluded: Sequence[str] = ()) -> str:
    """Changes when any file under the path does."""
    digest = hashlib.sha256()
    files, histories = _on_disk(path, excluded)
    for history in histories:
        digest.update(history.stamp().encode())
    for file in files:
        digest.update(os.fsencode(f"{file.name}\0{file.size}\0{os.stat(file.label).st_mtime_ns}\0"))
    return digest.hexdigest()


def explain(error: BaseException) -> str:
    if isinstance(error, BadFile):
        return str(error)
    if isinstance(error, OSError):
        return describe_os_error(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory to read it. Split it, or close other programs."
    return f"It is damaged, or not shaped as its format should be ({type(error).__name__}). Export it again."


def _on_disk(path: str, excluded: Sequence[str]) -> tuple[list[File], list[repository.History]]:
    if not os.path.isdir(path):
        return [File(Folder(os.path.dirname(path)), os.path.basename(path), os.path.getsize(path))], []
    container, found, folders = Folder(path), [], []
    for folder, subfolders, names in os.walk(path):
        folders.append(folder)
        if repository.is_bare(folder):
            subfolders.clear()
            continue
        subfolders[:] = sorted(name for name in subfolders if _is_entered(os.path.join(folder, name), excluded))
        for name in sorted(names):
            full = os.path.join(folder, name)
            if not _is_clutter(name) and os.path.isfile(full):
                found.append(File(container, os.path.relpath(full, path).replace(os.sep, "/"), os.path.getsize(full)))
    return found, repository.histories(path, excluded, folders)


def _is_entered(folder: str, excluded: Sequence[str]) -> bool:
    is_mailbox = os.path.isdir(os.path.join(folder, "cur"))  # Maildir names its folders ".Sent" and the like.
    return os.path.realpath(folder) not in excluded and (is_mailbox or not _is_clutter(os.path.basename(folder)))


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def _members(archive: Archive) -> Iterator[File]:
    for file in archive.files():
        *folders, name = file.name.split("/")
        is_mail = folders[-1:] in (["cur"], ["new"]) and "__MACOSX" not in folders
        if not _is_clutter(name) and (is_mail or not any(map(_is_clutter, folders))):
            yield file


def _sort_out(files: Iterable[File], depth: int) -> Iterator[Found]:
    """Every file is recognised before any is read, so that an export's attachments are known for what they are."""
    claimed: dict[str, set[str]] = {}
    for found in [_recognise(file, claimed) for file in files]:
        claimants = {name for place in _places(found.file.name) for name in claimed.get(place, ())}
        try:
            if claimants and found.format not in claimants:
                yield Found(found.file, reason="attachment or other part of an export")
            elif found.format == "zip":
                yield from _inside(found.file, depth + 1)
            else:
                yield found
        except READ_ERRORS as error:
            yield Found(found.file, fault=explain(error))
        finally:
            found.file.close()


def _recognise(file: File, claimed: dict[str, set[str]]) -> Found:
    try:
        if not file.size:
            return Found(file, reason="empty file")
        name = registry.recognise(file)
        if name is None and (refusal := unreadable.refusal(file)):
            return Found(file, fault=refusal)
        if name is None:
            return Found(file, "zip") if _is_plain_zip(file) else Found(file, reason=_why_unknown(file))
        for relative in registry.companions(name, file):
            place = posixpath.normpath(posixpath.join(posixpath.dirname(file.name), relative))
            claimed.setdefault(place.lower(), set()).add(name)
        return Found(file, name)
    except READ_ERRORS as error:
        return Found(file, fault=explain(error))
    finally:
        file.close()


def _why_unknown(file: File) -> str:
    start = "".join(file.head[:5000].split())
    if start.startswith(("[", "{")):
        is_absurd = start.count("[") + start.count("{") - start.count("]") - start.count("}") > json_stream.MAX_DEPTH
        return "JSON that is nested too deeply" if is_absurd else "JSON that is no known export"
    return "text that is no known export, chat or note" if start else "not text, such as a picture or a recording"


def _is_plain_zip(file: File) -> bool:
    """E-books and slide decks are zips too, and their parts are nobody's notes."""
    return file.archive is not None and not (file.archive.find("mimetype") or file.archive.find("[Content_Types].xml"))


def _inside(file: File, depth: int) -> Iterator[Found]:
    if depth > MAX_NESTED_ZIPS or file.archive is None:
        raise BadFile(f"Zips are nested more than {MAX_NESTED_ZIPS} deep. Unpack the outer ones first.")
    return _sort_out(_members(file.archive), depth)


def _places(name: str) -> Iterator[str]:
    """The path itself and every folder above it, and "file-*" for a name such as "file-1.pdf"."""
    name = name.lower()
    if first_word := re.match(r"(?:.*/)?[^/_-]+[_-](?=[^/]*$)", name):
        yield f"{first_word[0]}*"
    while name:
        yield name
        name = posixpath.dirname(name)
    yield "."
