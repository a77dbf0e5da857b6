"""Find the reactions that travel as text messages, such as: Loved “I gave up driving.”"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Iterator

from digital_twin.importers import chat
from digital_twin.importers.entries import BadFile, Entry, Item, Skipped

REACTION = Skipped("reaction")

_MARKS = "\"“”„«»「」『』‘’‚'"
_LEAD = rf"(?:[^{_MARKS}\n.,?!]|(?<=\w)['’](?=\w)){{0,45}}?"
_TAIL = r"[^\n.,?!]{0,45}[.。]?"
_PAIRS = ('""', "“”", "„“", "„”", "””", "«»", "»«", "「」", "『』", "‘’", "‚‘", "''")
# A few words that are no sentence, around a quotation.
_SHAPES = [re.compile(rf"({_LEAD}){pair[0]}(.+){pair[1]}({_TAIL})", re.DOTALL) for pair in _PAIRS]
_HAS_MARK = re.compile(rf"[{_MARKS[:-1]}]|\B'")
_KNOWN = re.compile(chat.any_phrase("reaction"), re.IGNORECASE)
_TO_ATTACHMENT = re.compile(chat.any_phrase("reaction_to_attachment"))
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200e\u200f\u2068\u2069"))
_COMPARED_CHARS = 24  # A long message is quoted only in part.
_MAX_FRAME_CHARS = 50


def set_apart(items: Iterable[Item]) -> Iterator[Item]:
    """Pass the items on, without giving a reaction's words to its sender.

    A reaction in a listed wording is skipped. Any other is known by quoting a whole message of its conversation, and
    is kept as context, since someone may have typed it. That message can come later in the file, so these wait.
    """
    said = array("q")
    waiting: list[tuple[Entry, set[int]]] = []
    try:
        for item in items:
            if not isinstance(item, Entry):
                yield item
                continue
            readings = _readings(item.text)
            if _TO_ATTACHMENT.fullmatch(item.text) or any(_is_listed(*reading) for reading in readings):
                yield REACTION
                continue
            said.append(_fingerprint(item, item.text))
            if readings:
                waiting.append((item, {_fingerprint(item, quote) for _, quote in readings}))
            else:
                yield item
    except BadFile:
        yield from _settled(waiting, said)
        raise
    yield from _settled(waiting, said)


def _readings(text: str) -> list[tuple[str, str]]:
    """Return each way to read the text as a frame, with "…" in place of a quotation, and that quotation."""
    if not _HAS_MARK.search(text):
        return []
    bare = text.translate(_INVISIBLE)
    matches = filter(None, (shape.fullmatch(bare) for shape in _SHAPES))
    readings = [(" ".join(f"{match[1]}…{match[3]}".split()), match[2]) for match in matches]
    return [(frame, quote) for frame, quote in readings if 1 < len(frame) <= _MAX_FRAME_CHARS]


def _is_listed(frame: str, quote: str) -> bool:
    """Say whether the wording is a phone's. Around a word or two it may be a person's, as in: Loved "Dune"."""
    return len(quote.split()) > 2 and bool(_KNOWN.fullmatch(frame))


def _fingerprint(entry: Entry, text: str) -> int:
    return hash((entry.conversation, " ".join(text.split()).rstrip(".… ")[:_COMPARED_CHARS]))


def _settled(waiting: list[tuple[Entry, set[int]]], said: Iterable[int]) -> Iterator[Entry]:
    quoted = {fingerprint for _, quotes in waiting for fingerprint in quotes}.intersection(said)
    for entry, quotes in waiting:
        yield chat.borrowed(entry, chat.QUOTED, entry.text) if quotes & quoted else entry
