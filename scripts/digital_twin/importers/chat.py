"""What the importers of chats and posts share."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar, cast

from digital_twin.foreign_json import Json
from digital_twin.importers.entries import BadFile, Entry, Item, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.lines import MALFORMED, SHAPE_ERRORS

# Speakers whom the export does not name.
FORWARDED = "forwarded"
QUOTED = "quoted"
SHARED = "shared"
UNKNOWN = "unknown"

NOTICE = Skipped("system notice")
NO_TEXT = Skipped("attachment or other message without text")
DELETED = Skipped("deleted message")
EDITED = Skipped("earlier version of an edited message")

QUOTE = re.compile(r"(>>>|>)\s")
_SCAN_CHARS = 2**20
_SCAN_OVERLAP = 2000
_Record = TypeVar("_Record")


@cache
def _phrase_book() -> dict[str, dict[str, list[str]]]:
    return dict(json.loads((Path(__file__).parent / "phrases" / "chat.json").read_bytes()))


def phrases(name: str) -> list[str]:
    return [phrase for language in _phrase_book()[name].values() for phrase in language]


def any_phrase(name: str) -> str:
    """A regular expression for the phrases of every language. In a phrase, `*` is any few words."""
    longest_first = sorted(set(phrases(name)), key=lambda phrase: (-len(phrase), phrase))
    return "(?:" + "|".join(re.escape(each).replace(r"\*", ".{1,200}") for each in longest_first) + ")"


def has_keys(head: str, *keys: str) -> bool:
    """Whether some JSON has all these keys, each of which is a regular expression."""
    return all(re.search(rf'"(?:{key})"\s*:', head) for key in keys)


def opens_with(file: File, bracket: str) -> bool:
    return file.head.lstrip().startswith(bracket)


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def identifier(value: object) -> str:
    return str(value) if isinstance(value, (str, int)) else ""


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def guarded(convert: Callable[..., Iterable[Item]], *arguments: Any) -> list[Item]:
    """One record's items. A record of the wrong shape is skipped whole."""
    try:
        return list(convert(*arguments))
    except SHAPE_ERRORS:
        return [MALFORMED]


def in_true_order(
    records: Iterable[_Record], second: Callable[[_Record], object], place: Callable[[_Record], object]
) -> Iterator[_Record]:
    """Entries are sorted by their time later. This orders the neighbours that share one, by a rising number."""
    for _, neighbours in groupby(records, second):
        yield from sorted(neighbours, key=lambda record: identifier(place(record)).zfill(30))


def borrowed(entry: Entry, author: str, text: str, part: object = "borrowed") -> Entry:
    """Words that the entry's sender only passed on."""
    uid = entry.uid and f"{entry.uid}:{part}"
    return entry._replace(speaker=author, text=text, own=False, address=None, aliases=(), uid=uid)


def without_quotes(entry: Entry, marker: re.Pattern[str] = QUOTE) -> Iterator[Item]:
    """Quoted lines become an entry of their own. `>>>` quotes all the rest, and nothing in a code block is a quote."""
    said: list[str] = []
    quoted: list[str] = []
    in_code = to_the_end = False
    lines = entry.text.split("\n") if ">" in entry.text else []  # Most messages quote nothing.
    for line in lines:
        match = None if in_code else marker.match(line.lstrip() + " ")
        to_the_end = to_the_end or bool(match and match[1] == ">>>")
        if match or to_the_end:
            quoted.append(line.lstrip()[match.end() :] if match else line)
        else:
            said.append(line)
            in_code ^= line.count("```") % 2 == 1
    if quote := "\n".join(quoted).strip():
        yield borrowed(entry, QUOTED, quote, QUOTED)
        entry = entry._replace(text="\n".join(said).strip())
    if entry.text.strip():
        yield entry
    elif not quote:
        yield NO_TEXT


def folders(file: File) -> list[str]:
    """The names of the folders and zips around the file, innermost first, and then empty ones."""
    return [*reversed(posixpath.normpath(file.label).split("/")[:-1]), "", "", "", ""]


def beside(file: File, relative: str, digest: Callable[[File], _Record]) -> _Record | None:
    """What `digest` makes of another file of the export. It is made once, though thousands of files may ask."""
    name = posixpath.normpath(posixpath.join(posixpath.dirname(file.name), relative))
    found: _Record | None = _digested(cast(Hashable, file.container), name, digest)
    return found


@lru_cache(maxsize=64)
def _digested(container: Any, name: str, digest: Callable[[File], object]) -> Any:
    try:
        found = container.find(name)
        return found and digest(found)
    except (BadFile, OSError):
        return None


def scan(file: File, pattern: re.Pattern[str], clue: re.Pattern[str] | None = None) -> set[str]:
    """Every short match in a file of any size. A `clue` is a part of the pattern that is quicker to look for."""
    found: set[str] = set()
    with file.open_text() as stream:
        text = ""
        while more := stream.read(_SCAN_CHARS):
            text = text[-_SCAN_OVERLAP:] + more
            if clue is None or clue.search(text):
                found.update(pattern.findall(text))
    return found


def named_files(file: File, *keys: str) -> Iterator[str]:
    """The paths that a JSON file gives under these keys."""
    for literal in scan(file, re.compile(rf'"(?:{"|".join(keys)})"\s*:\s*("[^"\n]{{1,900}}")')):
        try:
            path = json.loads(literal)
        except ValueError:
            continue
        if posixpath.basename(path).strip("."):
            yield path
