"""Find where a mail that was pasted into a document starts, and where the document's author goes on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from digital_twin.importers import replies

_MAX_DATE_CHARS = 45
_MAX_DATE_WORDS = 7
# In a mail this line starts a signature. In a document it is a rule.
_TWO_DASHES = re.compile(r"^[ \t]*--[ \t\xa0]*$", re.MULTILINE)
_BLOCK_START = re.compile(r"(?<=\n\n)(?=.)")
_QUOTED_LINE = re.compile(r"^ *>", re.MULTILINE)
_LEADING_DATE = re.compile(r"\W{0,4}\d{1,4}([./-])\d\d?\1\d{1,4}")
_NOT_A_DATE = re.compile(r"[^\W\d] ?[:：] ?\S|[^\W\d][.!?。]$|@|^[-*+>] ")
_NUMBER = re.compile(r"\d+(?:st|nd|rd|th|er)?")
_WORD = re.compile(r"[^\W\d]+")


class Part(NamedTuple):
    heading: str
    own: str
    mail: str
    has_quotation: bool = False  # which is in neither text


def parts(sections: Sequence[tuple[str, str]], levels: Sequence[int] = ()) -> Iterator[Part]:
    """Part each section into its author's words and pasted mail.

    A mail runs on to the journal's next entry: a date written like one above the mail, or a heading that is no deeper
    than the one over it. Without `levels`, a heading may be the mail's own.
    """
    dates: set[str] = set()
    in_mail, level_over_mail = False, 0
    for number, (heading, text) in enumerate(sections):
        level = levels[number] if levels else 0
        is_peer = level and (level <= level_over_mail or not level_over_mail)
        if is_peer or _date_shape(heading) in dates or (level and _date_shape(heading)):
            in_mail = False
        if not in_mail and (shape := _date_shape(heading)):
            dates.add(shape)
        for shape, entry in _entries(_TWO_DASHES.sub("", text)):
            if in_mail and shape not in dates:
                yield Part(heading, "", entry.strip())
                continue
            if shape:
                dates.add(shape)
            reply = replies.split(entry, is_mail=False)
            in_mail, level_over_mail = bool(reply.history), level
            is_quoting = reply.quotes_others and bool(_QUOTED_LINE.search(entry))
            yield Part(heading, reply.own, reply.history, is_quoting)


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """Cut a text before each paragraph that starts with a date, and yield each piece after its date's shape."""
    shape = ""
    blocks: list[str] = []
    for block in _BLOCK_START.split(text):
        if following := _date_shape(block.lstrip("\n").partition("\n")[0]):
            if blocks:
                yield shape, "".join(blocks)
            shape, blocks = following, []
        blocks.append(block)
    yield shape, "".join(blocks)


def _date_shape(line: str) -> str:
    """Return "a 9 a" for "Friday 15 March", whatever its language, and nothing for a line that cannot be a date."""
    line = line.strip()
    if leading := _LEADING_DATE.match(line):
        line = leading[0]
    elif len(line) > _MAX_DATE_CHARS or len(line.split()) > _MAX_DATE_WORDS or _NOT_A_DATE.search(line):
        return ""
    shape = _WORD.sub("a", _NUMBER.sub("9", line))
    return shape if "9" in shape and len(shape) > 2 else ""
