"""Read a time as people and spreadsheets write it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from digital_twin.importers import times
from digital_twin.importers.entries import UnsettledDates

# How each month's name starts, in English and the larger languages of Europe.
_MONTHS = (
    ("jan", "ene", "gen", "янв"),
    ("feb", "fév", "fev", "фев"),
    ("mar", "mär", "maa", "mrt", "мар"),
    ("apr", "avr", "abr", "апр"),
    ("may", "mai", "mag", "mei", "maj", "мая", "май"),
    ("jun", "juin", "giu", "июн"),
    ("jul", "juil", "lug", "июл"),
    ("aug", "aoû", "ago", "авг"),
    ("sep", "set", "сен"),
    ("oct", "okt", "ott", "out", "окт"),
    ("nov", "ноя"),
    ("dec", "dez", "déc", "dic", "дек"),
)
_HOURS_FROM_UTC = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_CLOCK = re.compile(
    r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?\s?m\b\.?)?"
    rf"\s*((?:UTC|GMT)?[+-]\d\d:?(?:\d\d)?|(?:Z|UTC|GMT|{'|'.join(_HOURS_FROM_UTC)})\b)?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)(Z?))?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?")
_SPREADSHEET_DAYS = (25_569, 73_050)  # 1970 to 2099
_EARLIEST_EPOCH = 10**8
_MAX_CHARS = 80
_ENOUGH_TO_JUDGE = 1000


def read(written: str, order: str | None) -> str | None:
    """None for what is no time, or needs an `order` (dmy or mdy) that is not given."""
    if len(written) > _MAX_CHARS:
        return None
    if exact := times.from_iso(written):
        return exact
    if compact := _COMPACT.fullmatch(written):
        return times.from_iso(compact.expand(r"\1-\2-\3 \4:\5:\6\7" if compact[4] else r"\1-\2-\3"))
    if _NUMBER.fullmatch(written):
        return _from_number(float(written.replace(",", ".")))
    clock = _CLOCK.search(written)
    day = _day(_CLOCK.sub(" ", written, count=1), order)
    return times.from_iso(f"{day} {_clock(clock)}" if day and clock else day)


def has_year_last(text: str) -> bool:
    """Whether it holds a date such as 01/02/2024, whose order may need settling."""
    return bool(_YEAR_LAST.search(text))


def settle_order(column: Iterable[str], given: str | None) -> str | None:
    """Whether the column's dates have the day or the month first. Raises UnsettledDates if that matters and is open."""
    shown, doubtful, has_such_dates = set(), "", False
    for count, written in enumerate(column):
        if match := _YEAR_LAST.search(written[:_MAX_CHARS]):
            first, second, has_such_dates = int(match[1]), int(match[3]), True
            if first > 12 >= second or second > 12 >= first:
                shown.add("dmy" if first > 12 else "mdy")
            elif first != second and match[2] != ".":
                doubtful = doubtful or match[0]
        elif count > _ENOUGH_TO_JUDGE and not has_such_dates:
            break
    order = shown.pop() if len(shown) == 1 else given
    if doubtful and order is None:
        raise UnsettledDates(doubtful)
    return order


def from_serial(days: float, *, from_1904: bool = False) -> datetime:
    """A spreadsheet's count of days. The count from 1900 includes a 29 February that never was."""
    if from_1904:
        start = datetime(1904, 1, 1)
    elif days >= 60:
        start = datetime(1899, 12, 30)
    else:
        start = datetime(1899, 12, 31)
    return start + timedelta(seconds=round(days * 86400))


def _from_number(number: float) -> str | None:
    if _SPREADSHEET_DAYS[0] <= number <= _SPREADSHEET_DAYS[1]:
        return times.iso(from_serial(number))
    return times.from_epoch(number) if number >= _EARLIEST_EPOCH else None


def _day(written: str, order: str | None) -> str | None:
    if match := _YEAR_FIRST.search(written):
        return "-".join(match.groups())
    if match := _YEAR_LAST.search(written):
        first, second = int(match[1]), int(match[3])
        order = order or ("dmy" if match[2] == "." or first == second else None)
        if first > 12 or second > 12:
            order = "dmy" if first > 12 else "mdy"
        day, month = (first, second) if order == "dmy" else (second, first)
        return f"{_year(match[4])}-{month}-{day}" if order else None
    words = re.findall(r"[^\W\d_]+", written.lower())
    months = [month for word in words for month, starts in enumerate(_MONTHS, 1) if word.startswith(starts)]
    numbers = re.findall(r"\d+", written)
    if not months or len(numbers) != 2:
        return None
    day_of_month, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return f"{_year(year)}-{months[-1]}-{day_of_month}"


def _year(digits: str) -> int:
    year = int(digits)
    if year > 99:
        return year
    return year + (2000 if year < 70 else 1900)


def _clock(match: re.Match[str]) -> str:
    hour, minute, second, half, zone = match.groups("")
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    offset = _HOURS_FROM_UTC.get(zone.upper())
    return f"{hours}:{minute}:{second or '00'}{zone if offset is None else f'{offset:+03}'}"
