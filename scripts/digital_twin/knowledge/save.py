"""Files that the twin writes into its workspace, and finding its outputs again."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from itertools import count
from typing import TypedDict

from digital_twin import markdown
from digital_twin.errors import TwinError
from digital_twin.knowledge import folders, wiki
from digital_twin.knowledge.folders import OUTPUTS, RAW, WIKI
from digital_twin.recall import english, words
from digital_twin.store import clock, files
from digital_twin.store.home import Home

PLACES = {"output": OUTPUTS, "wiki": WIKI, "raw": RAW}
_HISTORY = "wiki-history"
_MAX_NAME_BYTES = 150
_MAX_DEPTH = 4
# What some system cannot store, what is hidden from the walk, and what would break a link.
_UNFIT = re.compile(r'[\x00-\x1f\x7f\\:*?"<>|#\[\]]|^[.~\s]|[.\s]$|^$|(?i:^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))')
_STOP = english.stems("stop")
_MOST_OUTPUTS = 300
_OPENING_CHARS = 1500


class _SavedFile(TypedDict):
    file: str  # as it is cited
    path: str


class Saved(_SavedFile, total=False):
    note: str
    older_version: str


class EarlierOutput(TypedDict):
    file: str
    title: str
    date: str


def lock(home: Home) -> files.FileLock:
    return files.FileLock(os.path.join(home.db, "workspace.lock"))


def save(home: Home, place: str, name: str, text: str) -> Saved:
    """Write a file. A wiki page is replaced and its older version kept; anything else takes the next free name."""
    if place not in PLACES:
        raise TwinError(f"place must be {' or '.join(PLACES)}.")
    folder = folders.workspace_folder(home, PLACES[place])
    relative = _checked(name.strip().removeprefix(f"{folder.name}/"))
    wanted = os.path.join(folder.path, *relative.split("/"))
    if not folder.holds(wanted):
        raise TwinError("That name is a link that leads out of the workspace. Choose another.")
    if f"{folder.name}/{relative}".lower() == wiki.INDEX:
        raise TwinError("The index page lists every page by itself, and the rest of it is the owner's. Choose another.")
    with lock(home):
        path = wanted if folder.name == WIKI else _free(wanted)
        saved: Saved = {"file": os.path.relpath(path, home.workspace).replace(os.sep, "/"), "path": path}
        if path != wanted:
            saved["note"] = "That name was taken, so this is a new file beside it."
        elif os.path.exists(path):
            saved["older_version"] = _free(os.path.join(home.workspace, _HISTORY, *relative.split("/")))
            with open(path, "rb") as older:
                files.write_atomically(saved["older_version"], older.read())
        files.write_atomically(path, text.encode())
        if folder.name == WIKI:
            wiki.keep_index(home)
    return saved


def fitting_outputs(home: Home, request: str, k: int) -> list[EarlierOutput]:
    """Return recent outputs with a word of the request in their name or title, or two in their opening."""
    wanted = set(words.terms(request)) - _STOP
    texts = (each for each in folders.workspace_folder(home, OUTPUTS).files() if each.suffix in folders.TEXT)
    scored: list[tuple[int, EarlierOutput]] = []
    for output in sorted(texts, key=lambda each: -each.status.st_mtime)[:_MOST_OUTPUTS]:
        with suppress(OSError):
            note = markdown.read(output.path)
            title = note.title(output.stem)
            score = 2 * len(wanted.intersection(words.terms(output.stem, title)))
            score += len(wanted.intersection(words.terms(note.body[:_OPENING_CHARS])))
            day = (note.value("date") or clock.at(output.status.st_mtime))[:10]
            scored.append((score, {"file": output.name, "title": title, "date": day}))
    return [found for score, found in sorted(scored, key=lambda pair: -pair[0]) if score >= 2][: max(k, 0)]


def _checked(name: str) -> str:
    parts = name.split("/")
    if len(name.encode()) > _MAX_NAME_BYTES or len(parts) > _MAX_DEPTH or any(map(_UNFIT.search, parts)):
        raise TwinError("Give a short, plain name inside the place, such as kiln-repair or clients/reyes.")
    return name if os.path.splitext(name)[1].lower() in folders.MARKDOWN else f"{name}.md"


def _free(path: str) -> str:
    stem, suffix = os.path.splitext(path)
    numbered = (path if number == 1 else f"{stem}-{number}{suffix}" for number in count(1))
    return next(each for each in numbered if not os.path.lexists(each))
