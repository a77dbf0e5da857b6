"""Evernote's ENEX export. It is streamed, because its attachments lie inside it."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from xml.parsers import expat

from digital_twin.importers import documents, times
from digital_twin.importers.entries import OWNER, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import MAX_WHOLE_BYTES, File
from digital_twin.importers.html_text import Page
from digital_twin.importers.xml_parts import MAX_DEPTH

_CHUNK_CHARS = 2**20
_START = re.compile(r"\s*(?:<[?!][^<>]*>\s*)*<(?:!DOCTYPE )?en-export\b")
_FIELDS = frozenset({"title", "created", "updated", "content", "author", "source", "source-url", "source-application"})
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # Evernote writes out whatever was pasted into a note.
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)Z)?")
_ENCRYPTED = re.compile(r"<en-crypt\b[^<>]*>[^<]*")
_CODE_BLOCK = re.compile(r"<div(?=\s[^<>]{0,1000}-en-codeblock: ?true)")
_RECEIVED = re.compile(r"clip|^mail\.|clearly")


def recognises(file: File) -> bool:
    return bool(_START.match(file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    reader = _Reader()
    with file.open_text() as stream:
        while chunk := stream.read(_CHUNK_CHARS):
            yield from reader.feed(_NOT_XML.sub("", chunk))
    yield from reader.feed("", is_last=True)


def _passages(note: dict[str, str]) -> Iterator[Item]:
    content, encrypted = _ENCRYPTED.subn("", note.get("content", ""))
    yield from [Skipped("encrypted part of a note")] * encrypted
    sources = f"{note.get('source', '')} {note.get('source-application', '')}".lower()
    is_clipped = bool(_RECEIVED.search(sources)) or note.get("source-url", "").startswith("http")
    author = note.get("author", "").partition(" <")[0] or OWNER
    title, created = note.get("title", ""), note.get("created") or note.get("updated", "")
    about = documents.About(documents.UNKNOWN if is_clipped else author, title, _time(created), f"{created} {title}")
    sections = Page(_CODE_BLOCK.sub("<div hidden", content), mark_quotes=True).sections()
    if not any(heading or text for heading, text in sections):  # Its title is then a file's name, or "Untitled".
        yield Skipped("document without text of its own")
        return
    for item in documents.notebook_entries(about, sections):
        yield item._replace(own=False) if is_clipped and isinstance(item, Entry) else item


def _time(written: str) -> str | None:
    found = _TIME.match(written)
    if found is None:
        return times.from_iso(written)
    clock = f"T{found[4]}:{found[5]}:{found[6]}Z" if found[4] else ""
    return times.from_iso(f"{found[1]}-{found[2]}-{found[3]}{clock}")


class _Reader:
    """Holds the wanted fields of one note at a time, and never an attachment."""

    def __init__(self) -> None:
        self._path: list[str] = []
        self._fields: dict[str, list[str]] = {}
        self._chars = 0
        self._finished: list[Item] = []
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text
        self._parser.SkippedEntityHandler = lambda name, _: self._text(html.unescape(f"&{name};"))
        self._parser.EntityDeclHandler = self._refuse_entity

    def feed(self, text: str, *, is_last: bool = False) -> Iterator[Item]:
        """Yield the items of the notes that end in this text, even if it is broken after them."""
        try:
            self._parser.Parse(text, is_last)
        except expat.ExpatError as error:
            yield from self._finished
            raise BadFile(f"The ENEX file is broken or cut off ({error}). Export it again.") from None
        yield from self._finished
        self._finished = []

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag)
        if len(self._path) > MAX_DEPTH:
            raise BadFile(f"Its XML is nested more than {MAX_DEPTH} deep.")
        if self._path[1:] == ["note", "resource"]:
            self._finished.append(Skipped("attachment"))

    def _end(self, tag: str) -> None:
        if self._path[1:] == ["note"]:
            self._finished += _passages({name: "".join(pieces).strip() for name, pieces in self._fields.items()})
            self._fields, self._chars = {}, 0
        self._path.pop()

    def _text(self, text: str) -> None:
        *parents, tag = self._path
        if tag in _FIELDS and parents[-1:] in (["note"], ["note-attributes"]):
            self._fields.setdefault(tag, []).append(text)
            self._chars += len(text)
            if self._chars > MAX_WHOLE_BYTES:
                raise BadFile(f"A note is over {MAX_WHOLE_BYTES >> 20} MiB, which is the limit. Export the others.")

    def _refuse_entity(self, *declaration: object) -> None:
        raise BadFile("Its XML declares an entity, which no real Evernote export does. Export it again.")
