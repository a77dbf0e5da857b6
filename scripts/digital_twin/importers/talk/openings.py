"""Find the lines that may open a turn: a short label, with or without a time, however it is set off."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from digital_twin.importers.talk import labels, stamps

ALONE, COLON, BRACKETS, TAB, DASH, BOLD = "alone", "colon", "brackets", "tab", "dash", "bold"
UNDER_STAMP, OVER_STAMP = "under its stamp", "over its stamp"
UNPARTED = "unparted"  # a stamp, and then words of which the first few may be a name

_LABEL_CHARS = 160
_INVISIBLE = str.maketrans("\xa0\u202f\u2009", "   ", "\u200e\u200f\u202a\u202c\u2068\u2069\ufeff")
_DRESS = re.compile(r"(#{1,6} +|[-*+•] +|[-=]{3,} *)?([*_]{0,3})")
_CLUE = re.compile(r"\d[:./-] ?\d|\d{4}|\d ?[^\W\d]+$")

# In these patterns, a NUL stands for the line's stamp.
_GAP = r"[\s*_,|·•–—-]{0,24}"
_STAMP = r"[\[(（]?\0[\])）]?"
_NAME = r"(?P<name>[^\s*:：\0\[<(>|][^*:：\t\0]{0,99}?)"
_IN_BRACKETS = r"[<\[【][@ ]?(?P<name>[^<>\[\]【】\0]{1,60})[>\]】](?![(\[])"
_ASIDE = r"(?: \([^()\0]{1,80}\))?"
_COLON = r"[*_]* ?(?::[*_]*(?!\S)|：[*_]*|:(?=[A-Z]|[^\x00-\x7f]))"
_WORDS = r"\s*(?P<words>.*)"
_END = r"[\s*_:=#-]{0,80}$"
_STAMPED = (
    (TAB, rf"{_STAMP}\t(?P<name>[^\t:]{{1,60}})\t{_WORDS}"),
    (BRACKETS, rf"{_STAMP}{_GAP}{_IN_BRACKETS}:?{_WORDS}"),
    (BRACKETS, rf"{_IN_BRACKETS}{_GAP}{_STAMP}:?{_WORDS}"),
    (COLON, rf"{_STAMP}\t \w{{1,4}}  {_NAME}{_COLON}{_WORDS}"),  # "From" in any language, set off by two spaces
    (COLON, rf"{_STAMP}:?{_GAP}{_NAME}{_COLON}{_WORDS}"),
    (ALONE, rf"{_NAME}(?:[*_]*:)?{_GAP}(?:\([^()\0]{{1,60}} )?{_STAMP}{_ASIDE}{_END}"),
    (COLON, rf"{_NAME}(?:(?<=\)):)?{_GAP}{_STAMP}{_COLON}{_WORDS}"),
    (COLON, rf"{_NAME}(?:[*_]*:)?{_GAP}[\[(]\0[\])][*_]*{_WORDS}"),
    (TAB, rf"{_NAME}\t{_STAMP}\t{_WORDS}"),
    (DASH, rf"{_NAME}{_GAP}{_STAMP}[*_]* [|·–—-] {_WORDS}"),
    (DASH, rf"{_STAMP}{_GAP}{_NAME}[*_]*(?: [|·–—-]|>| >) {_WORDS}"),
    (DASH, rf"\| *{_STAMP} *\| *{_NAME} *\| (?P<words>.*)\|$"),
    (BOLD, rf"{_STAMP}{_GAP}\*\*{_NAME}\*\* {_WORDS}"),
    (ALONE, rf"{_STAMP}{_GAP}{_NAME}{_END}"),
)
_UNSTAMPED = (
    (BRACKETS, rf"{_IN_BRACKETS}:?{_WORDS}"),
    (COLON, rf"{_NAME}{_COLON}{_WORDS}"),
    (BRACKETS, rf"[(（](?P<name>[^()（）]{{2,40}})[)）] {_WORDS}"),
    (BRACKETS, r"(?P<name>[^\s「」]{1,12})「(?P<words>.*)」$"),
    (BOLD, rf"{_NAME}\*\*_? [–—-]? ?(?=\w){_WORDS}"),
    (TAB, rf"{_NAME}\t{_WORDS}"),
    (DASH, rf"{_NAME}(?: [–—-]|>) {_WORDS}"),
    (ALONE, rf"{_NAME}{_END}"),
)
_STAMPED_FRAMES, _UNSTAMPED_FRAMES = (
    [(frame, re.compile(pattern)) for frame, pattern in table] for table in (_STAMPED, _UNSTAMPED)
)
_ONLY_STAMP = re.compile(rf"{_STAMP}{_ASIDE}{_END}")
_STAMP_FIRST = re.compile(rf"{_STAMP}:?{_GAP}{_WORDS}")


class Shape(NamedTuple):
    """What the openings of one conversation have in common."""

    frame: str
    dress: str  # the marks of a heading, a bullet or emphasis
    is_stamped: bool


class Opening(NamedTuple):
    shape: Shape
    name: str  # empty where there is only a stamp
    stamp: str = ""
    words: str = ""

    @property
    def takes_two_lines(self) -> bool:
        return self.shape.frame in (UNDER_STAMP, OVER_STAMP)


class Line(NamedTuple):
    text: str
    follows_blank: bool
    openings: tuple[Opening, ...]  # the ways in which it can be read as one


def scan(texts: Iterable[str]) -> Iterator[Line]:
    """Yield each line that is not blank. A name and a stamp on neighbouring lines are an opening of the first."""
    last: Line | None = None
    follows_blank = True
    for text in texts:
        if not text.strip():
            follows_blank = True
            continue
        line = Line(text.rstrip(), follows_blank, _openings(text))
        if last:
            yield _paired(last, line)
        last, follows_blank = line, False
    if last:
        yield last


def _paired(first: Line, second: Line) -> Line:
    if not first.openings or not second.openings:
        return first
    upper, lower = first.openings[0], second.openings[0]
    if not upper.name and not upper.words and stamps.parts(upper.stamp)[1] and lower.name and not lower.stamp:
        pair = Opening(Shape(UNDER_STAMP, lower.shape.frame, True), lower.name, upper.stamp, lower.words)
    elif upper.name and not upper.stamp and not upper.words and not lower.name and not lower.words:
        pair = Opening(Shape(OVER_STAMP, upper.shape.dress, True), upper.name, lower.stamp)
    else:
        return first
    return first._replace(openings=(pair, *first.openings))


def _openings(text: str) -> tuple[Opening, ...]:
    text = text.strip().replace("\0", "")
    if not text.isascii():
        text = text[:_LABEL_CHARS].translate(_INVISIBLE) + text[_LABEL_CHARS:]
    dressed = _DRESS.match(text)
    dress = "".join(dressed[0].split()) if dressed else ""
    text = text[dressed.end() :] if dressed else text
    stamp = _CLUE.search(text, 0, _LABEL_CHARS) and stamps.STAMP.search(text, 0, _LABEL_CHARS)
    if not stamp:
        return _framed(_UNSTAMPED_FRAMES, text, dress, "")
    marked = f"{text[: stamp.start()]}\0{text[stamp.end() :]}"
    unparted = Shape(UNPARTED, dress, True)
    if _ONLY_STAMP.match(marked):
        return (Opening(unparted, "", stamp[0]),)
    found = _framed(_STAMPED_FRAMES, marked, dress, stamp[0])
    if rest := _STAMP_FIRST.match(marked):
        return (*found, Opening(unparted, "", stamp[0], rest["words"]))
    return found or _framed(_UNSTAMPED_FRAMES, text, dress, "")


def _framed(frames: list[tuple[str, re.Pattern[str]]], text: str, dress: str, stamp: str) -> tuple[Opening, ...]:
    for frame, pattern in frames:
        if found := pattern.match(text):
            name = _speaker(found["name"])
            # Between a stamp and a firm mark, people call themselves anything.
            is_set_apart = bool(stamp) and frame in (TAB, BRACKETS, COLON)
            if name and (is_set_apart or labels.could_be_name(name)):
                return (Opening(Shape(frame, dress, bool(stamp)), name, stamp, found.groupdict().get("words", "")),)
    return ()


@lru_cache(maxsize=4096)
def _speaker(label: str) -> str:
    """Return the name in a label such as "Mira said", "From Mira to Everyone" or "Agent (model large)"."""
    label = " ".join(label.strip("_ ").split())
    if found := labels.pattern("around_name").fullmatch(label):
        label = next(filter(None, found.groups()))
    if labels.is_a("assistant", label) or labels.is_a("user", label):
        return label.partition(" (")[0]
    return label
