"""The text that the author of some Markdown wrote: no quotations, code or markup."""

from __future__ import annotations

import html
import re
from typing import NamedTuple

_BULLETS = r"\s*(?:(?:[-*+]|\d{1,3}[.)]) +)?"
_FENCE = re.compile(_BULLETS + r"(`{3,}(?!.*`)|~{3,}|\$\$(?!.*\$\$))")
_QUOTE = re.compile(_BULLETS + ">")
_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,3}[.)]) ")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t](.*)|$)")
_RULE = re.compile(r"[-=*_ ]{3,}")
_PROPERTY = r"(?:id|collapsed|tags|alias|ls-type|background-color|file-path|(?:hl-|card-|query-|logseq\.)[\w.-]+):: "
_TASK_RECORD = r":(?:LOGBOOK|PROPERTIES|END):\s*$|CLOCK: \[\d|(?:SCHEDULED|DEADLINE): <\d|\* State \"\w+\" from "
_NOT_PROSE = re.compile(rf"\s*(?:\|[-:| ]+$|[-*] \[[ x]\]\s*$|\[[^\[\]^]+\]: \S|{_PROPERTY}|{_TASK_RECORD})")
# Each opener, and what closes it.
_HIDDEN = {"<!--": "-->", "%%": "%%", "<%": "%>", "#+begin_quote": "#+end_quote"}
_HIDDEN.update({f"<{tag}": f"</{tag}>" for tag in ("blockquote", "script", "style", "pre")})
_OPENER = re.compile(
    r"`[^`\n]{1,200}`|(<!--|%%|<%|#\+begin_quote|<(?:blockquote|script|style|pre)(?=[\s>]))", re.IGNORECASE | re.ASCII
)
_TAG = re.compile(r"<(/?)([a-z][a-z\d]*)( [^<>\n]*)?>")
_NEVER_CLOSED = frozenset({"hr", "p", "li", "wbr", "img"})
_MARKS = frozenset("[^$<*~=`_\\&")
_INLINE = tuple(
    (re.compile(found), kept)
    for found, kept in (
        (r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)|\[\^[^\[\]]*\]:?| \^[\w-]+$|^\^[\w-]+$|\$\$[^$]*\$\$", ""),
        (r"\[\[[^\[\]|]*\|([^\[\]]*)\]\]", r"\1"),
        (r"\[\[#?([^\[\]#]*)(?:#[^\[\]]*)?\]\]", r"\1"),
        (r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)", r"\1"),
        (r"<br ?/?>", "\n"),
        (r"\*\*([^*]+)\*\*|~~([^~]+)~~|==([^= ][^=]*)==|`([^`]+)`", r"\1\2\3\4"),
        (r"(?<![\w*])\*([^*\s][^*]*)\*(?!\w)|(?<!\w)_([^_\s][^_]*)_(?!\w)", r"\1\2"),
        (r"\\([-*_#.!()\[\]])", r"\1"),
    )
)


class Outline(NamedTuple):
    sections: list[tuple[str, str]]  # each heading, which may be empty, with the text under it
    levels: list[int]  # of each heading; 0 where there is none


def outline(body: str) -> Outline:
    """Return the prose under each heading. A line holding ">" stands for each quoted line."""
    text = _without_hidden(_without_code(body))
    closed = {name for slash, name, _ in _TAG.findall(text) if slash} | _NEVER_CLOSED
    sections: list[tuple[str, list[str]]] = [("", [])]
    levels = [0]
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
            sections.append((_plain(_without_tags((heading[2] or "").strip("# \t"), closed)), []))
            levels.append(len(heading[1]))
        elif _RULE.fullmatch(line) or (is_indented and not in_list and not (lines and lines[-1])):
            lines.append("")
        elif not _NOT_PROSE.match(start):
            lines.append(_plain(_without_tags(line.rstrip(), closed)))
    return Outline([(heading, "\n".join(lines)) for heading, lines in sections], levels)


def _without_code(text: str) -> str:
    kept: list[str] = []
    fenced: list[str] = []
    fence = ""
    for line in text.split("\n"):
        if fence:
            fenced.append(line)
            is_closed = line.strip().startswith(fence) and not line.strip().strip(fence[0])
            fence = "" if is_closed or (fence == "$$" and "$$" in line) else fence
        elif opening := _FENCE.match(line[:300]):
            fence, fenced = opening[1], [line if line.strip("~ ") else ""]
            kept.append("")
        else:
            kept.append(line)
    if fence.startswith(("~", "$")):  # Never closed, it was an ornament or a word about money.
        kept += fenced
    return "\n".join(kept)


def _without_hidden(text: str) -> str:
    """Remove comments, scripts and quotations. An opener that is never closed is text, unless it starts a quotation."""
    kept, start = [], 0
    never_closed = {""}
    while opener := _OPENER.search(text, start):
        mark = (opener[1] or "").lower()
        closer = None if mark in never_closed else re.compile(re.escape(_HIDDEN[mark]), re.I).search(text, opener.end())
        starts_line = opener.start() == 0 or text[opener.start() - 1] == "\n"
        if closer or (starts_line and "quote" in mark):
            kept.append(text[start : opener.start()])
            start = closer.end() if closer else len(text)
        else:
            never_closed.add(mark)
            kept.append(text[start : opener.end()])
            start = opener.end()
    return "".join(kept) + text[start:]


def _without_tags(line: str, closed: set[str]) -> str:
    """Remove HTML tags. A word in angle brackets is one only if it has attributes, or is closed somewhere."""

    def kept(tag: re.Match[str]) -> str:
        return "" if tag[2] in closed or "=" in (tag[3] or "") else tag[0]

    return _TAG.sub(kept, line) if "<" in line else line


def _plain(line: str) -> str:
    if _MARKS.isdisjoint(line):
        return line
    for found, kept in _INLINE:
        line = found.sub(kept, line)
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), line)
