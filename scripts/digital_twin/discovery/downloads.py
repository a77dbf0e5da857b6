"""The exports in the Downloads folder, recognised by the importers from a few of their files."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from digital_twin.discovery import repositories
from digital_twin.discovery.looking import Deadline, Find, changed_at, entries, measure, size_of
from digital_twin.importers import registry
from digital_twin.importers.entries import TURNS, Entry, Options
from digital_twin.importers.files import File, Folder
from digital_twin.importers.walk import READ_ERRORS

DEPTH = 5
_MOST_LISTED_FILES = 2000
_MOST_SAMPLES = 60
_SAMPLES_OF_A_KIND = 2
# The other formats are as likely to be someone else's: a manual, an invitation, a film's subtitles.
_EXPORTS = {
    "chatgpt": "ChatGPT",
    "claude": "Claude.ai",
    "day_one": "Day One",
    "discord": "Discord",
    "evernote": "Evernote",
    "gemini": "Gemini",
    "google_chat": "Google Chat",
    "imessage": "Messages",
    "keep": "Google Keep",
    "limitless": "Limitless",
    "mail": "Mail",
    "mastodon": "Mastodon",
    "messenger": "Messenger or Instagram",
    "rows": "Table of messages",
    "slack": "Slack",
    "sms": "SMS",
    "telegram": "Telegram",
    "telegram_html": "Telegram",
    "twitter": "X",
    "whatsapp": "WhatsApp or Signal",
}
_DOCUMENTS = frozenset({"docx", "markdown", "pdf", "plain_text"})


def folder(user_folder: Path) -> str:
    """Linux gives the folder a name in the owner's language, and notes it in a file."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or user_folder / ".config", "user-dirs.dirs")
    with suppress(OSError):
        if named := re.search(r'^XDG_DOWNLOAD_DIR="(?:\$HOME/)?(.+)"', os.fsdecode(settings.read_bytes()), re.M):
            path = user_folder / named[1]
            if path != user_folder and path.is_dir():
                return str(path)
    return str(user_folder / "Downloads")


def find(downloads: str, excluded: Collection[str], deadline: Deadline) -> Iterator[Find]:
    """Yield the newest first."""
    paths = [entry.path for entry in entries(downloads, 1, deadline) if not entry.name.startswith(".")]
    for path in sorted(paths, key=lambda each: (-changed_at(each), each)):
        if deadline.has_passed():
            return
        if os.path.realpath(path) in excluded or repositories.is_one(path):
            continue
        formats = _formats_in(path, deadline)
        if titles := sorted({_EXPORTS[name] for name in formats if name in _EXPORTS}):
            note = "its documents would be read too" if _DOCUMENTS & formats else ""
            yield Find(path, ", ".join(titles), *measure(path), note)


def _formats_in(path: str, deadline: Deadline) -> set[str | None]:
    if os.path.isdir(path):
        listed = entries(path, DEPTH, deadline, lambda each: not each.name.startswith("."))
        paths = (each.path for each in islice(listed, _MOST_LISTED_FILES) if each.is_file(follow_symlinks=False))
        return _formats_of((_file(path, each) for each in paths), deadline)
    if not os.path.isfile(path):
        return set()
    with suppress(*READ_ERRORS), closing(_file(os.path.dirname(path), path)) as file:
        return _formats_of_one(file, deadline)
    return set()


def _formats_of_one(file: File, deadline: Deadline) -> set[str | None]:
    """A zip inside a zip is left closed: it would have to be unpacked to its end."""
    if file.suffix == ".zip" and isinstance(file.container, Folder) and file.archive:
        return _formats_of(sorted(file.archive.files(), key=lambda each: each.name.count("/")), deadline)
    return {_format(file)}


def _formats_of(files: Iterable[File], deadline: Deadline) -> set[str | None]:
    """Sample each folder's files by suffix, so that a thousand photos do not hide the chat beside them."""
    formats: set[str | None] = set()
    sampled: Counter[tuple[str, str]] = Counter()
    for file in files:
        kind = posixpath.dirname(file.name), file.suffix
        if sampled[kind] < _SAMPLES_OF_A_KIND:
            if sum(sampled.values()) == _MOST_SAMPLES or deadline.has_passed():
                break
            sampled[kind] += 1
            with suppress(*READ_ERRORS), closing(file):
                formats |= _formats_of_one(file, deadline)
    return formats


def _format(file: File) -> str | None:
    name = registry.recognise(file)
    if name != "rows":
        return name
    # Every CSV is recognised as rows, a bank statement too.
    first = islice(registry.importer(name).read(file, Options("dmy", ())), 20)
    return name if any(isinstance(each, Entry) and each.kind in TURNS for each in first) else None


def _file(root: str, path: str) -> File:
    return File(Folder(root), os.path.relpath(path, root).replace(os.sep, "/"), size_of(path))
