"""What every kind of prose shares: whose it is, what in it is not theirs, and its passages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from digital_twin import markdown
from digital_twin.importers import highlights, pasted, places, times
from digital_twin.importers.chat_logs import is_ai_export, is_chat_log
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
_AGENT_FIELDS = frozenset({"originsessionid", "alwaysapply", "applyto", "allowed_tools", "argument_hint"})
_AGENT_MEMORY_TYPES = ("user", "feedback", "project", "reference")
_LICENCE_NAME = re.compile(r"(?i:licen[cs]e)|(?:LICEN[CS]E|COPYING|NOTICE)(?:-\S+)?")  # but not "notice-to-landlord"
_LICENCE = re.compile(
    r"permission is hereby granted|redistribution and use in source|apache license,? version|public license version"
)


class About(NamedTuple):
    author: str  # a name, OWNER or UNKNOWN
    title: str = ""
    time: str | None = None
    conversation: str = ""  # for one of several notes in a file: what tells it from the others in every export


def entries(file: File, about: About, sections: Sequence[Section], levels: Sequence[int] = ()) -> Iterator[Item]:
    """Yield the passages of a file that is one document. Raises BadFile for a conversation.

    `levels` are those of the headings, where the author is known to have typed them.
    """
    if places.is_old_copy(file):
        yield Skipped("an app's backup or deleted note (import it by name to read it)")
        return
    parts = list(pasted.parts(sections, levels))
    written = _written(parts)
    is_from_a_book = highlights.fill(written)
    if not is_from_a_book and is_chat_log(written):
        raise chat_refusal()
    if about.author == OWNER:
        is_borrowed = is_from_a_book or places.holds_others_words(file)
        about = about._replace(author=_by_its_opening(written, UNKNOWN if is_borrowed else OWNER))
    yield from _passages(about._replace(title=about.title or file.stem, time=about.time or day_in(file.stem)), parts)


def notebook_entries(about: About, sections: Sequence[Section], levels: Sequence[int] = ()) -> Iterator[Item]:
    """Yield the passages of one note from an app's export. One that looks like a conversation is context."""
    if not any(text.strip() for _, text in sections):  # A short note is often all title.
        sections, levels = [("", "\n\n".join(heading for heading, _ in sections).strip() or about.title)], ()
    parts = list(pasted.parts(sections, levels))
    written = _written(parts)
    if highlights.fill(written) or is_chat_log(written):
        about = about._replace(author=UNKNOWN)
    elif about.author == OWNER:
        about = about._replace(author=_by_its_opening(written, OWNER))
    return _passages(about._replace(title=about.title or (about.time or "Note")[:10]), parts)


def read_note(file: File) -> markdown.Note:
    """Return a text file's front matter and body."""
    return markdown.split(_COLOUR_CODE.sub("", file.read_text()))


def note_entries(
    file: File, note: markdown.Note, sections: Sequence[Section], levels: Sequence[int] = ()
) -> Iterator[Item]:
    """Yield a note's passages. They are the owner's, unless its front matter says otherwise."""
    fields = {key: _as_one_line(lines) for key, lines in note.fields.items()}
    if fields.get("written_by", "").lower() == "twin":
        yield Skipped("written by the twin")
        return
    if is_ai_export(note.body) and not places.is_old_copy(file):
        raise chat_refusal()
    dates = (fields.get(key, "") for key in ("date", "created", "published"))
    time = next(filter(None, (times.from_iso(date) or day_in(date) for date in dates)), None)
    author = _author(fields)
    if author == OWNER and highlights.fill(note.body):  # Their links and properties are gone from the sections.
        author = _by_its_opening("\n".join(text for _, text in sections), UNKNOWN)
    yield from entries(file, About(author, fields.get("title", ""), time), sections, levels)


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


def _written(parts: Sequence[pasted.Part]) -> str:
    return "\n".join(f"{part.heading}\n{part.own}" for part in parts)


def _passages(about: About, parts: Sequence[pasted.Part]) -> Iterator[Item]:
    if not any(part.own or part.mail for part in parts):
        yield Skipped("document without text of its own")
        return
    own = True if about.author == OWNER else None
    entry = Entry(PROSE, about.author, "", about.time, own, about.conversation, about.title)
    for part in parts:
        heading = part.heading or about.title
        if part.has_quotation:
            yield Skipped("quotation in a document")
        for text in passages(part.own.split("\n\n")):
            yield entry._replace(text=text, heading=heading)
        for text in passages(part.mail.split("\n\n")):
            yield entry._replace(speaker=UNKNOWN, own=False, text=text, heading=heading)


def _author(fields: dict[str, str]) -> str:
    """Return whose words a note holds, going by its front matter."""
    named = next(filter(None, map(fields.get, ("author", "authors", "creator", "by", "written_by", "from"))), "")
    if named.lower() == "me":
        return OWNER
    if named:
        return named
    is_clipped = any(map(fields.get, ("source", "source_url", "url"))) or "clippings" in fields.get("tags", "").lower()
    is_an_agents = fields.keys() & _AGENT_FIELDS or (
        {"name", "description"} <= fields.keys() and fields.get("type") in _AGENT_MEMORY_TYPES
    )
    return UNKNOWN if is_clipped or is_an_agents else OWNER


def _as_one_line(lines: list[str]) -> str:
    """Join the items of a front matter value with commas, without the marks of lists, links and quotations."""
    items = (_DECORATION.sub("", line).strip().removeprefix("- ").strip("' ") for line in lines)
    return ", ".join(item.removeprefix("name: ") for item in items if item)


def _by_its_opening(written: str, otherwise: str) -> str:
    opening = written[:1000]
    if byline := _BYLINE.search(opening):
        return (byline[1] or byline[2]).strip("[]* ")
    return UNKNOWN if _BORROWED.search(opening) else otherwise
