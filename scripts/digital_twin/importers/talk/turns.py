"""Cut a conversation into its turns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from digital_twin import markdown
from digital_twin.importers import times, written_times
from digital_twin.importers.chat import folders
from digital_twin.importers.entries import Options
from digital_twin.importers.files import File
from digital_twin.importers.talk import labels, layouts, openings, stamps
from digital_twin.importers.talk.layouts import Layout
from digital_twin.importers.talk.openings import Line, Opening

_SUFFIXES = frozenset({"", ".txt", ".text", ".log", ".md", ".markdown", ".mdown", ".mkd"})
_HEADING = re.compile(r"#{1,6} ")
_RULE = re.compile(r"\s*(?:[-=*_─] ?){3,}")
_OWN_LINE = (openings.ALONE, openings.OVER_STAMP, openings.UNDER_STAMP)
_ISO_DAY = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")


class Turn(NamedTuple):
    speaker: str  # empty for what nobody is named for: a preamble, a notice, a summary
    time: str | None
    lines: list[str]


class _Cut(NamedTuple):
    speaker: str
    day: str
    clock: str
    lines: list[str]


def layout_of(file: File) -> Layout | None:
    if file.suffix not in _SUFFIXES:
        return None
    note = markdown.split(file.head)
    return None if note.value("written_by").lower() == "twin" else layouts.find(note.body)


def read(file: File, layout: Layout, options: Options) -> Iterator[Turn]:
    """Yield the turns with their times. A turn without a date or a clock has that of the one before it."""
    order = None
    if written_times.has_year_last(file.head):
        order = written_times.settle_order((cut.day for cut in _cuts(_body(file), layout)), options.date_order)
    day, clock = _day_of_file(file), ""
    for cut in _cuts(_body(file), layout):
        if cut.day:
            day, clock = cut.day, ""
        if cut.clock and not layout.is_recording:
            clock = cut.clock
        while cut.lines and (not cut.lines[-1] or _RULE.fullmatch(cut.lines[-1])):
            cut.lines.pop()
        if cut.lines:
            yield Turn(cut.speaker, stamps.time_of(day, clock, order), cut.lines)


def _body(file: File) -> Iterator[str]:
    front = file.head[: len(file.head) - len(markdown.split(file.head).body)]
    return islice(file.lines(), front.count("\n"), None)


def _day_of_file(file: File) -> str:
    note = markdown.split(file.head)
    for place in (note.value("date"), note.value("created"), file.stem, folders(file)[0]):
        if (found := _ISO_DAY.search(place)) and times.from_iso(found[0]):
            return found[0]
    return ""


def _cuts(texts: Iterable[str], layout: Layout) -> Iterator[_Cut]:
    cut = _Cut("", "", "", [])
    lines = openings.scan(texts)
    is_fenced = False
    for line in lines:
        awaits_words = bool(cut.speaker) and not cut.lines
        opening = _opening(line, layout, awaits_words)
        # An AI's code may hold a sample dialogue. Only a plain label can be mistaken there.
        is_fenced ^= layout.is_with_ai and line.text.lstrip().startswith("```")
        if opening and not (is_fenced and not opening.shape.dress):
            if cut.lines and _is_picture_of(opening.name, cut.lines[-1]):
                cut.lines.pop()
            yield cut
            cut = _Cut(opening.name, *stamps.parts(opening.stamp), [opening.words] if opening.words else [])
            is_fenced = False
            if opening.takes_two_lines:
                next(lines)
        elif layout.is_with_ai or awaits_words:
            cut.lines.extend(_with_blank(line, cut))
        elif not line.text[0].islower() and (day := stamps.day_of_line(line.text)):
            yield cut
            cut = _Cut("", day, "", [])
        elif cut.speaker and _HEADING.match(line.text):
            yield cut
            cut = _Cut("", "", "", [line.text])
        else:
            cut.lines.extend(_with_blank(line, cut))
    yield cut


def _with_blank(line: Line, cut: _Cut) -> list[str]:
    return ["", line.text] if line.follows_blank and cut.lines else [line.text]


def _opening(line: Line, layout: Layout, awaits_words: bool) -> Opening | None:
    """Return how the line opens a turn, if it does."""
    for opening in line.openings:
        is_known, has_shape = opening.name in layout.speakers, opening.shape in layout.shapes
        if not opening.name:
            if layout.is_timed and (has_shape or not awaits_words) and _ends_turn(line, opening, layout):
                return _parted(opening, layout)
        elif (is_known and (has_shape or (layout.is_timed and opening.stamp))) or (
            has_shape and _admits_stranger(opening, layout, awaits_words)
        ):
            return opening
    return None


def _ends_turn(line: Line, opening: Opening, layout: Layout) -> bool:
    """Whether a stamp without a name ends the turn, as a notice's does. A message may start a line with a time too."""
    if not stamps.parts(opening.stamp)[1]:
        return False
    frames = {shape.frame for shape in layout.shapes}
    if openings.TAB in frames:
        return "\t" in line.text
    return not opening.words or frames.isdisjoint(_OWN_LINE)


def _admits_stranger(opening: Opening, layout: Layout, awaits_words: bool) -> bool:
    # An AI's answers have labels of their own. But beside "Me", Claude may be one friend of several.
    if layout.is_with_ai and not any(labels.is_a("me", name) for name in layout.speakers):
        return bool(opening.stamp) or labels.is_a("assistant", opening.name) or labels.is_a("user", opening.name)
    if opening.stamp:
        return not (awaits_words and opening.shape.frame == openings.OVER_STAMP)
    is_any_short_line = opening.shape.frame == openings.ALONE and not opening.shape.dress
    return not (is_any_short_line and (awaits_words or opening.name.islower())) and not labels.is_a(
        "field", opening.name
    )


def _parted(opening: Opening, layout: Layout) -> Opening:
    """Take a known speaker's name off the front of the words."""
    if opening.shape not in layout.shapes:
        return opening
    name = max((name for name in layout.speakers if opening.words.startswith(f"{name} ")), key=len, default="")
    return opening._replace(name=name, words=opening.words[len(name) :].lstrip())


def _is_picture_of(name: str, line: str) -> bool:
    """Whether the line is what a copied page keeps of a speaker's picture: its address, or their initials."""
    if len(line) == 2:
        return line.isupper() and " " in name and set(line) <= {word[0] for word in name.split()}
    return line.startswith("![](")
