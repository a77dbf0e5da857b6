"""What every kind of prose shares: whose it is, what in it is not theirs, and its passages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from digital_twin import markdown
from digital_twin.importers import replies, times
from digital_twin.importers.chat_logs import is_chat_log
from digital_twin.importers.entries import OWNER, PROSE, BadFile, Entry, Item, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.passages import passages

UNKNOWN = "unknown"
Section = tuple[str, str]  # a heading, which may be empty, and the text under it

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # left by a terminal, where it would hide a line's first mark
_DECORATION = re.compile(r"[\[\]\"]")
_DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_. ]?(\d\d)[-_. ]?(\d\d)")
_BYLINE = re.compile(
    r"^[-* ]{0,4}(?:(?i:authors?|written by)[*:]{1,4} +(\S.{0,80})|[Bb]y ((?:[A-Z][\w.'’-]+ ?){2,4}))$", re.M
)
_BORROWED = re.compile(
    r"^[-* ]{0,4}(?:(?:source|url)[*:]{1,4} +\S{0,40}http|your highlight )|project gutenberg", re.I | re.M
)
_SHIPPED_WITH_SOFTWARE = frozenset({"readme", "changelog", "contributing", "code_of_conduct", "claude", "agents"})
_LICENCE_NAME = re.compile(r"(?:licen[cs]e|copying|notice)(?:-\S+)?", re.IGNORECASE)
_LICENCE = re.compile(
    r"permission is hereby granted|redistribution and use in source|apache license,? version|public license version"
)


class About(NamedTuple):
    author: str  # a name, OWNER or UNKNOWN
    title: str = ""
    time: str | None = None


def entries(file: File, about: About, sections: Sequence[Section]) -> Iterator[Item]:
    """From a pasted mail's first header on, nothing is the author's. Raises BadFile for a conversation."""
    parted: list[tuple[str, str, str]] = []
    in_history = False
    for heading, text in sections:
        reply = replies.Reply("", text, True) if in_history else replies.split(text, is_mail=False)
        in_history = in_history or bool(reply.history)
        parted.append((heading, reply.own, reply.history))
    written = "\n".join(f"{heading}\n{own}" for heading, own, _ in parted)
    author = _by_its_opening(file, written[:1000]) if about.author == OWNER else about.author
    if is_chat_log(written):
        raise chat_refusal()
    if not any(own or history for _, own, history in parted):
        yield Skipped("document without text of its own")
    title = about.title or file.stem
    entry = Entry(PROSE, author, "", about.time or day_in(file.stem), True if author == OWNER else None, title=title)
    for heading, own, history in parted:
        for text in passages(own.split("\n\n")):
            yield entry._replace(text=text, heading=heading or title)
        for text in passages(history.split("\n\n")):
            yield entry._replace(speaker=UNKNOWN, own=False, text=text, heading=heading or title)


def read_note(file: File) -> markdown.Note:
    """Return a text file's front matter and body."""
    return markdown.split(_COLOUR_CODE.sub("", file.read_text()))


def note_entries(file: File, note: markdown.Note, sections: Sequence[Section]) -> Iterator[Item]:
    """Yield a note's passages. They are the owner's, unless its front matter says otherwise."""
    fields = {key: _as_one_line(lines) for key, lines in note.fields.items()}
    if fields.get("written_by", "").lower() == "twin":
        yield Skipped("written by the twin")
        return
    dates = (fields.get(key, "") for key in ("date", "created", "published"))
    time = next(filter(None, (times.from_iso(date) or day_in(date) for date in dates)), None)
    yield from entries(file, About(_author(fields), fields.get("title", ""), time), sections)


def chat_refusal() -> BadFile:
    return BadFile(
        "It looks like a chat or a transcript, in a layout where your words cannot be told from other people's. "
        "Export it as JSON or WebVTT, or save it as CSV with the columns speaker, time and text."
    )


def is_licence(file: File) -> bool:
    return bool(_LICENCE_NAME.fullmatch(file.stem) or _LICENCE.search(" ".join(file.head[:1000].lower().split())))


def day_in(name: str) -> str | None:
    found = _DAY.search(name)
    return times.from_iso("-".join(found.groups())) if found else None


def _author(fields: dict[str, str]) -> str:
    """Return whose words a note holds, going by its front matter."""
    named = next(filter(None, map(fields.get, ("author", "authors", "creator", "by", "written_by", "from"))), "")
    if named.lower() == "me":
        return OWNER
    if named:
        return named
    is_clipped = any(map(fields.get, ("source", "source_url", "url"))) or "clippings" in fields.get("tags", "").lower()
    return UNKNOWN if is_clipped else OWNER


def _as_one_line(lines: list[str]) -> str:
    """Join the items of a front matter value with commas, without the marks of lists, links and quotations."""
    items = (_DECORATION.sub("", line).strip().removeprefix("- ").strip("' ") for line in lines)
    return ", ".join(item.removeprefix("name: ") for item in items if item)


def _by_its_opening(file: File, opening: str) -> str:
    if byline := _BYLINE.search(opening):
        return (byline[1] or byline[2]).strip("[]* ")
    return UNKNOWN if _BORROWED.search(opening) or file.stem.lower() in _SHIPPED_WITH_SOFTWARE else OWNER
