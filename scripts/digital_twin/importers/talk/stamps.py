"""Find the date, the time of day or the offset into a recording that stands beside a speaker's name."""

from __future__ import annotations

import re

from digital_twin.importers import written_times

_WORD = r"[^\W\d_]"
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?,? )?"
_DATE = (
    rf"{_WEEKDAY}(?:\d{{4}} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]"
    r"|(?:\d{4}[./-] ?\d\d?[./-] ?\d\d?|\d\d?[./-] ?\d\d?[./-] ?(?:\d{4}|\d\d))(?![\d:])\.?"
    rf"|\d\d?\.? (?:de )?{_WORD}{{3,10}}\.?,? (?:de )?\d{{4}}(?: г\.)?"
    rf"|{_WORD}{{3,9}}\.? \d\d?(?:st|nd|rd|th)?, \d{{4}})"
)
_MORNING, _AFTERNOON = "오전|午前|上午|早上|凌晨", "오후|午後|下午|中午|晚上"
_CLOCK = (
    rf"(?:(?:{_MORNING}|{_AFTERNOON}) ?)?"
    r"(?:\d\d?:\d\d?:\d\d?|\d{1,3}:\d\d|[012]\d\.[0-5]\d(?:\.[0-5]\d)?(?!\.))(?:[.,]\d{1,6})?(?!\d)"
    r"(?: ?(?:[AP]M|[ap]m|[ap]\. ?m\.)(?!\w))?(?: ?(?:Z|UTC|GMT|[ECMP][SD]T|CES?T|Uhr)\b)?(?:\+\d\d:?\d\d|-\d\d:?00)?"
)
_UNIT = r"(?i:h(?:ou|eu|o)r|stund|uur|or[ae]|min|se[ckg]|s\b|час|мин|сек|時間|小时|分|秒|시간|분|초)"
_DURATION = rf"(?:\d\d? ?{_UNIT}{_WORD}{{0,6}} ?){{1,3}}"
_ANY_DURATION = rf"(?:\d\d? {_WORD}+ ?){{2,3}}(?<! )"  # in any language, where the same in digits follows at once
_RECENT_DAY = r"(?:Today|Yesterday|\d\d?/\d\d?|[A-Z][a-z]{2} \d\d?(?:st|nd|rd|th)|[A-Z][a-z]+day)"
_JOINT = rf"(?:T|[ ,·|–-]{{1,3}}(?:{_WORD}{{1,2}}\.? |a las |alle )?)"

STAMP = re.compile(
    rf"(?<![\d:./])(?:(?:(?:{_DATE}|{_RECENT_DAY}){_JOINT}|{_DURATION}|{_ANY_DURATION})?{_CLOCK}"
    rf"(?: ?(?:-->|-|–) ?{_CLOCK})?"
    rf"|{_DATE}|{_DURATION}$)"
)
_DAY = re.compile(_DATE)
_DAY_LINE = re.compile(rf"[\W_]*(?:{_WORD}[\w-]{{1,14}}\.?,? )?({_DATE})[ ,(（]*[^\s\d]{{0,15}}[\W_]*")
_TIME = re.compile(_CLOCK)
_HALF_FIRST = re.compile(rf"(?:({_MORNING})|{_AFTERNOON}) ?([\d:]+)")
_OFFSET_AT_START = re.compile(r"0?0:(?:\d\d|0?\d:\d\d?)(?![\d:])(?! ?[AaPp])")


def day_of_line(line: str) -> str:
    """Return the date on a line that holds nothing else but a weekday or a rule."""
    found = _DAY_LINE.fullmatch(line) if len(line) < 80 else None
    return found[1] if found else ""


def parts(stamp: str) -> tuple[str, str]:
    """Return the date and the clock, either of which may be empty, in forms that `written_times` reads."""
    day = _DAY.match(stamp)
    found = _TIME.search(stamp, day.end() if day else 0)
    clock = found[0] if found else ""
    if ":" not in clock:
        clock = clock.replace(".", ":")
    if half := _HALF_FIRST.match(clock):
        clock = f"{half[2]} {'am' if half[1] else 'pm'}"
    return day[0] if day else "", clock


def is_duration(stamp: str) -> bool:
    return bool(re.match(_DURATION, stamp))


def starts_recording(stamp: str) -> bool:
    """Whether the first stamp of a text counts from the start of a recording, and not from midnight."""
    return is_duration(stamp) or bool(_OFFSET_AT_START.match(stamp))


def minute_of_day(stamp: str) -> int | None:
    clock = re.match(r"(\d+):(\d+)", parts(stamp)[1])
    return int(clock[1]) * 60 + int(clock[2]) if clock else None


def time_of(day: str, clock: str, order: str | None) -> str | None:
    return written_times.read(f"{day} {clock}".strip(), order) if day else None
