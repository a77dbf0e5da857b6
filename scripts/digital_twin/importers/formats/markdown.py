"""Markdown notes and Obsidian vaults."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from digital_twin.importers import documents
from digital_twin.importers.entries import Item, Options, Skipped
from digital_twin.importers.files import File

_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd"})
_BULLETS = r"\s*(?:(?:[-*+]|\d{1,3}[.)]) +)?"
_FENCE = re.compile(_BULLETS + r"(`{3,}(?!.*`)|~{3,}|\$\$(?!.*\$\$))")
_QUOTE = re.compile(_BULLETS + ">")
_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,3}[.)]) ")
_HEADING = re.compile(r" {0,3}#{1,6}(?:[ \t](.*)|$)")
_RULE = re.compile(r"[-=*_ ]{3,}")
_NOT_PROSE = re.compile(r"\s*(?:\|[-:| ]+$|\[[^\[\]^]+\]: \S|(?:id|collapsed|tags|alias):: )")
# Each opener, and what closes it. One that is never closed hides the rest.
_HIDDEN = {"<!--": "-->", "%%": "%%", "<%": "%>", "<blockquote": "</blockquote>", "<script": "</script>"}
_HIDDEN.update({"<style": "</style>", "<pre": "</pre>", "#+begin_quote": "#+end_quote"})
_OPENER = re.compile(r"`[^`\n]{1,200}`|(" + "|".join(map(re.escape, _HIDDEN)) + ")", re.IGNORECASE | re.ASCII)
_MARKS = frozenset("[^$<*~=`_\\&")
_INLINE = tuple(
    (re.compile(found), kept)
    for found, kept in (
        (r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)|\[\^[^\[\]]*\]:?| \^[\w-]+$|^\^[\w-]+$|\$\$[^$]*\$\$", ""),
        (r"\[\[[^\[\]|]*\|([^\[\]]*)\]\]", r"\1"),
        (r"\[\[#?([^\[\]#]*)(?:#[^\[\]]*)?\]\]", r"\1"),
        (r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)", r"\1"),
        (r"<br ?/?>", "\n"),
        (r"</?[a-z][a-z\d]*(?: [^<>]*)?>", ""),
        (r"\*\*([^*]+)\*\*|~~([^~]+)~~|==([^= ][^=]*)==|`([^`]+)`", r"\1\2\3\4"),
        (r"(?<![\w*])\*([^*\s][^*]*)\*(?!\w)|(?<!\w)_([^_\s][^_]*)_(?!\w)", r"\1\2"),
        (r"\\([-*_#.!()\[\]])", r"\1"),
    )
)


def recognises(file: File) -> bool:
    return file.suffix in _SUFFIXES and bool(file.head) and not documents.is_licence(file)


def read(file: File, options: Options) -> Iterator[Item]:
    note = documents.read_note(file)
    if {"templates", "_templates"} & set(file.name.lower().split("/")) or "excalidraw_plugin" in note.fields:
        yield Skipped("template or drawing")
    else:
        yield from documents.note_entries(file, note, _sections(_without_hidden(_without_code(note.body))))


def _without_code(text: str) -> str:
    kept, fence = [], ""
    for line in text.split("\n"):
        if fence:
            is_closed = line.strip().startswith(fence) and not line.strip().strip(fence[0])
            fence = "" if is_closed or (fence == "$$" and "$$" in line) else fence
        elif opening := _FENCE.match(line[:300]):
            fence = opening[1]
            kept.append("")
        else:
            kept.append(line)
    return "\n".join(kept)


def _without_hidden(text: str) -> str:
    kept, start = [], 0
    while opener := _OPENER.search(text, start):
        kept.append(text[start : opener.start() if opener[1] else opener.end()])
        start = opener.end()
        if opener[1]:
            closer = re.compile(re.escape(_HIDDEN[opener[1].lower()]), re.IGNORECASE).search(text, start)
            start = closer.end() if closer else len(text)
    return "".join(kept) + text[start:]


def _sections(text: str) -> list[documents.Section]:
    sections: list[tuple[str, list[str]]] = [("", [])]
    in_quote = in_list = False
    for line in text.split("\n"):
        lines, start = sections[-1][1], line[:300]
        heading, is_item = _HEADING.match(line), bool(_ITEM.match(start))
        is_indented = line.startswith(("    ", "\t"))
        # A quotation runs on to the next blank line, with or without its marks.
        in_quote = bool(_QUOTE.match(start) or (in_quote and line.strip() and not heading and not is_item))
        in_list = is_item or (in_list and (not line.strip() or line[0].isspace()))
        if in_quote:
            lines.append(">")
        elif heading:
            sections.append((_plain((heading[1] or "").strip("# \t")), []))
        elif _RULE.fullmatch(line) or (is_indented and not in_list and not (lines and lines[-1])):
            lines.append("")
        elif not _NOT_PROSE.match(start):
            lines.append(_plain(line.rstrip()))
    return [(heading, "\n".join(lines)) for heading, lines in sections]


def _plain(line: str) -> str:
    if _MARKS.isdisjoint(line):
        return line
    for found, kept in _INLINE:
        line = found.sub(kept, line)
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), line)
