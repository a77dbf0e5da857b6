"""Cut a WhatsApp export into messages, and read their dates and times as any locale writes them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from digital_twin import decoding
from digital_twin.importers import chat
from digital_twin.importers.entries import BadFile, UnsettledDates
from digital_twin.importers.files import MAX_LINE_CHARS, File

MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
UNMARKED = dict.fromkeys(map(ord, MARKS))
_GAP = f"[ \t\u00a0\u2009\u202f{MARKS}]"
_DATE = r"\d{1,4}\u200f?SEP ?\d\d?\u200f?SEP ?\d{1,4}\.?"
_DIGITS = r"\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_CLOCK = rf"(?:[^\x00-\x7f\d\s،]{{1,8}}S?{_GAP}?)?{_DIGITS}(?:{_GAP}{{0,2}}[^\W\d][^\d\n\]:,–-]{{0,18}}?)?"
_JOINT = rf"(?:{_GAP}г\.)?[,،]?{_GAP}{{1,3}}(?:{chat.any_phrase('whatsapp_before_clock')}{_GAP})?"
_STYLES = {"ios": (r"\[", rf"\]{_GAP}(?:- )?"), "android": ("", f"{_GAP}{{1,2}}[-–]{_GAP}"), "old ios": ("", ": ")}
_CHUNK_CHARS = 2**18
_DAYS_TO_DECIDE = 100
_BUDDHIST_ERA = 543
_PARTS_OF_DAY = {
    re.sub(r"[\s.]", "", word).casefold(): part
    for part in ("am", "pm", "noon", "night")
    for word in chat.phrases(f"clock_{part}")
}


class Layout(NamedTuple):
    header: re.Pattern[str]  # from the line break before it; its groups are a leading mark, the date and the clock
    time_first: bool
    is_ios: bool
    keeps_crlf: bool = False


def _header(style: str, time_first: bool, separator: str = "[./-]", joint: str = _JOINT, start: str = "\n") -> str:
    opening, closing = _STYLES[style]
    fields = (f"({_DATE.replace('SEP', separator)})", f"({_CLOCK})")
    return rf"{start}([{MARKS}]{{0,3}}){opening}{joint.join(fields[::-1] if time_first else fields)}{closing}"


_ANY_LAYOUT = {(style, first): re.compile(_header(style, first)) for style in _STYLES for first in (False, True)}
_LOOKS_DATED = re.compile(rf"\n[{MARKS}\[]{{0,4}}[^\n]{{0,12}}\d\u200f?[:./-] ?\d")
# A message copied out of another chat: "[22/04, 09:12] Name: ", in either order, or a line of an Android export.
_SHORT_DATE = r"\d{1,4}\u200f?[./-] ?\d\d?(?:\u200f?[./-] ?\d{1,4})?\.?"
PASTED = re.compile(
    rf"(?:\[{_GAP}?(?:{_SHORT_DATE}{_JOINT}{_CLOCK}|{_CLOCK}{_JOINT}{_SHORT_DATE})\]{_GAP}"
    rf"|^{_GAP}?{_SHORT_DATE}{_JOINT}{_CLOCK}(?: [-–]|:) )([^\n]{{1,80}}?):(?: |$)",
    re.MULTILINE,
)


def find_layout(file: File) -> Layout | None:
    """Return the first header's shape. Lines of any other shape are only part of a message."""
    head = "\n" + file.head
    if not _LOOKS_DATED.search(head):
        return None
    found = [(match.start(), key, match) for key, shape in _ANY_LAYOUT.items() if (match := shape.search(head))]
    if not found:
        return None
    _, (style, time_first), match = min(found, key=lambda each: each[0])
    separator = re.escape(re.findall("[./-]", match[3 if time_first else 2])[0])
    joint = re.sub(f"{_GAP}+|.", _as_joint, head[match.end(2) : match.start(3)])
    layout = Layout(re.compile(_header(style, time_first, separator, joint)), time_first, style != "android")
    # iOS ends a message with CRLF, and a line inside one with LF.
    after_crlf = re.compile(_header(style, time_first, separator, joint, "\r\n"))
    ended = len(after_crlf.findall(decoding.decode(file.head_bytes, final=False))) if layout.is_ios else 0
    if ended and ended * 10 >= len(layout.header.findall(head)):
        return layout._replace(header=after_crlf, keeps_crlf=True)
    return layout


def _as_joint(match: re.Match[str]) -> str:
    return f"{_GAP}{{1,3}}" if re.match(_GAP, match[0]) else re.escape(match[0])


def batches(file: File, layout: Layout) -> Iterator[list[str]]:
    """Yield whole messages, as flat lists of four fields each: the header's groups, and all that follows it."""
    with file.open_text("" if layout.keeps_crlf else None) as stream:
        header: list[str] = []
        rest = "\r\n"
        while chunk := stream.read(max(_CHUNK_CHARS, len(rest))):
            fields = layout.header.split(rest + chunk + stream.readline(MAX_LINE_CHARS))
            fields = header + fields if header else fields[1:] or ["", "", "", fields[0]]
            header, rest = fields[-4:-1], fields[-1]
            if len(rest) > MAX_LINE_CHARS:
                raise BadFile(f"A message is longer than {MAX_LINE_CHARS:,} characters.")
            yield fields[:-4]
        yield [*header, rest] if header else []


def date_order(file: File, layout: Layout, given: str | None) -> str:
    """Return the reading with the fewest impossible dates, and then the fewest steps back in time."""
    written: dict[str, None] = {}
    for fields in batches(file, layout):
        written.update(dict.fromkeys(filter(None, fields[1 + layout.time_first :: 4])))
        if len(written) >= _DAYS_TO_DECIDE:
            break
    readings = {order: [read_date(each, order) for each in written] for order in ("dmy", "mdy", "ymd")}
    faults = {order: _faults(days) for order, days in readings.items()}
    best = [order for order in readings if faults[order] == min(faults.values())]
    # 24/03/14, 24/03/15 and 24/03/16 are three days running, rather than one day of three years.
    if "ymd" in best and len(written) > 2 and _span(readings["ymd"]) * 30 < _span(readings[best[0]]):
        return "ymd"
    if best[:2] != ["dmy", "mdy"] or readings["dmy"] == readings["mdy"]:
        return best[0]
    if given:
        return given
    raise UnsettledDates(next(each for each in written if read_date(each, "dmy") != read_date(each, "mdy")))


def _faults(days: list[date | None]) -> tuple[int, int]:
    real = [day for day in days if day]
    return len(days) - len(real), sum(later < earlier for earlier, later in zip(real, real[1:]))


def _span(days: list[date | None]) -> int:
    numbers = [day.toordinal() for day in days if day]
    return max(numbers, default=0) - min(numbers, default=0)


def read_date(written: str, order: str) -> date | None:
    try:
        fields = dict(zip(order, re.findall(r"\d+", written)))
        year = int(fields["y"]) + (2000 if len(fields["y"]) == 2 else 0)
        day = date(year - _BUDDHIST_ERA if year > 2500 else year, int(fields["m"]), int(fields["d"]))
    except (KeyError, ValueError):
        return None
    return day if day.year >= 1970 else None


def read_clock(written: str) -> str:
    """Return the time as it follows an ISO date, or "" if it is impossible or its part of the day is unknown."""
    digits = re.findall(_DIGITS, written)[0]
    hour, minute, second = [*map(int, re.findall(r"\d+", digits)), 0][:3]
    word = re.sub(r"[\s.]", "", written.replace(digits, "").translate(UNMARKED)).casefold()
    if word not in ("", "h", "uhr", "น") and hour <= 12:
        part = _PARTS_OF_DAY.get(word)
        if part is None:
            return ""
        hour %= 12
        hour += 12 * (part == "pm" or (part == "noon" and hour < 6) or (part == "night" and hour >= 6))
    return f"T{hour:02}:{minute:02}:{second:02}" if hour < 24 and minute < 60 and second < 60 else ""
