"""The text that the author of some HTML wrote: no quotations, signatures or machinery."""

from __future__ import annotations

import re
from collections import Counter
from html.parser import HTMLParser

_UNSEEN = frozenset({"script", "style", "title", "template", "svg", "xml", "noscript", "select", "nav", "iframe"})
_VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_PARAGRAPHS = _HEADINGS | {"p", "blockquote", "pre", "ul", "ol", "dl", "table", "hr", "section", "article", "figure"}
_LINES = frozenset({"div", "li", "tr", "dt", "dd", "address", "header", "footer", "main", "aside", "center"})
# Classes and ids. Webmail puts a prefix such as "x_" before those of the mail that it shows.
_QUOTE = re.compile(
    r"(gmail_quote|gmail_attr|yahoo_quoted|protonmail_quote|moz-cite-prefix|moz-forward-container|zmail_extra"
    r"|quote-inline|reference-message-container|olk_src_body_section)(?!\S)"
)
_SIGNATURE = re.compile(r"(?<![a-z])(applemail)?signature(_prefix|_block)?(?!\S)|moz-txt-sig")
_HISTORY_FOLLOWS = re.compile(r"(divrplyfwdmsg|appendonsend|stopspelling|zwchr)(?!\S)")
_HIDDEN = re.compile(r"display: ?none")
_SPACE = re.compile(r"\s+")
_ENDLESS_NUMBER = re.compile(r"&#\d{10,};?")


def html_to_text(markup: str) -> str:
    return "\n\n".join(filter(None, (part for section in Page(markup).sections() for part in section)))


class Page(HTMLParser):
    """With `mark_quotes`, quotations stay, with ">" before each line as in a plain mail."""

    def __init__(self, markup: str, *, mark_quotes: bool = False) -> None:
        super().__init__()
        self.meta: dict[str, str] = {}
        self.tags: Counter[str] = Counter()
        self.classes: Counter[str] = Counter()
        self._mark_quotes = mark_quotes
        self._is_quoting = False
        self._sections: list[tuple[list[str], list[str]]] = [([], [])]
        self._out = self._sections[0][1]
        self._dropping, self._dropped_depth, self._pre_depth, self._breaks, self._ended = "", 0, 0, 0, False
        # html.parser raises on an unknown "<![", and its close() is quadratic on unfinished tags. A last tag flushes.
        self.feed(_ENDLESS_NUMBER.sub("", markup).replace("<![", "<!_[") + "<wbr>")

    def sections(self) -> list[tuple[str, str]]:
        """Each heading, which may be empty, with the text under it."""
        return [(_tidy(heading), _tidy(text)) for heading, text in self._sections]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        self.tags[tag] += 1
        self.classes.update(given.get("class", "").split())
        if tag == "meta":
            self.meta.setdefault((given.get("name") or given.get("property", "")).lower(), given.get("content", ""))
        if self._dropping or self._ended:
            self._dropped_depth += tag == self._dropping
            if self._is_quoting and (tag == "br" or tag in _LINES or tag in _PARAGRAPHS):
                self._write("\n> ")
            return
        names = f"{given.get('class', '')} {given.get('id', '')}".lower()
        self._break_at(tag)
        if _HISTORY_FOLLOWS.search(names):
            self._note_quote()
            self._ended = True
        elif tag == "br":
            self._breaks += 1
        elif tag in _VOID:
            return
        elif tag == "blockquote" or given.get("type") == "cite" or _QUOTE.search(names):
            self._note_quote()
            self._dropping, self._dropped_depth = tag, 1
        elif tag in _UNSEEN or _is_signature_or_hidden(names, given):
            self._dropping, self._dropped_depth = tag, 1
        elif tag in _HEADINGS:
            self._sections.append(([], []))
            self._out = self._sections[-1][0]
        elif tag == "pre":
            self._pre_depth += 1
        elif tag in ("td", "th"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if self._dropping:
            self._dropped_depth -= tag == self._dropping
            if not self._dropped_depth:
                self._dropping = ""
                self._end_quote()
            return
        self._break_at(tag)
        if tag in _HEADINGS:
            self._out = self._sections[-1][1]
        elif tag == "pre" and self._pre_depth:
            self._pre_depth -= 1

    def handle_data(self, data: str) -> None:
        if self._is_quoting:
            if self.lasttag not in _UNSEEN:
                self._write(_SPACE.sub(" ", data))
        elif not self._dropping and not self._ended and not (self._breaks and data.isspace()):
            self._write(data if self._pre_depth else _SPACE.sub(" ", data))

    def _break_at(self, tag: str) -> None:
        self._breaks = max(self._breaks, 2 if tag in _PARAGRAPHS else int(tag in _LINES))

    def _note_quote(self) -> None:
        if self._mark_quotes:
            self._write("\n> ")
            self._is_quoting = True

    def _end_quote(self) -> None:
        if self._is_quoting:
            self._write("\n>\n")
            self._is_quoting = False

    def _write(self, text: str) -> None:
        self._out.append("\n" * self._breaks + text)
        self._breaks = 0


def _is_signature_or_hidden(names: str, given: dict[str, str]) -> bool:
    marked = "hidden" in given or "data-signatureblock" in given
    return marked or bool(_SIGNATURE.search(names) or _HIDDEN.search(given.get("style", "")))


def _tidy(pieces: list[str]) -> str:
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
