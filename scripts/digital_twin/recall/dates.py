"""The days that a query names, in English or as ISO dates."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from digital_twin.recall.english import listed

_MONTHS = listed("months")
_WEEKDAYS = listed("weekdays")
_NUMBERS = listed("numbers")
_FULL_MONTH = "|".join(_MONTHS)
_MONTH = f"(?P<month>{_FULL_MONTH}|sept|{'|'.join(name[:3] for name in _MONTHS)})\\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = f"(?P<count>\\d{{1,3}}|a|{'|'.join(_NUMBERS)})"
_UNIT = "(?P<unit>day|week|month|year)s?"
_ABSOLUTE = [
    _YEAR + r"-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
    f"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
    f"{_MONTH} {_DAY}(?:(?:, ?| ){_YEAR})?",
    f"{_MONTH},? (?:of )?{_YEAR}",
    f"(?:in|of|during|last|this|next|early|late|mid|between|from) (?P<month>{_FULL_MONTH})",
    _YEAR,
]
_RELATIVE = [
    "(?P<named>yesterday|today|tonight|tomorrow)",
    f"{_COUNT} {_UNIT} ago",
    f"(?P<way>last|past|next|coming) {_COUNT} {_UNIT}",
    "(?P<way>last|this|next) (?P<unit>weekend|week|month|year)",
    f"(?P<way>last|this|next|on) (?P<weekday>{'|'.join(_WEEKDAYS)})",
]
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_STEP = {"last": -1, "past": -1, "this": 0, "on": 0, "next": 1, "coming": 1}
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}


class Period(NamedTuple):
    first: date
    last: date
    any_year: bool = False  # The query gave none, so this year is a guess.

    def days_after(self, day: date) -> int:
        """Return how many days late a day is: 0 within the period, and negative before it."""
        since_first = (day - self.first).days
        if self.any_year:
            since_first = int(since_first % 365.25)
        return since_first if since_first < 0 else max(0, since_first - (self.last - self.first).days)


def find(text: str, today: date, *, ahead: bool = False) -> tuple[Period | None, str]:
    """Return the period that folded text names, and the rest. `ahead` reads "on Friday" as the coming one."""
    text = " ".join(text.split())
    found: list[tuple[re.Match[str], Period]] = []
    rest = text
    for match in _matches(_ABSOLUTE, text):
        start, end = match.span()
        if rest[start:end] == match[0]:
            with suppress(ValueError):
                found.append((match, _absolute(match, today, ahead)))
                rest = rest[:start] + " " * (end - start) + rest[end:]
    if found:
        return _spanning(found, today), rest
    for match in _matches(_RELATIVE, text):
        return _relative(match.groupdict(), today, ahead), text.replace(match[0], " ")
    return None, text


def _matches(patterns: list[str], text: str) -> Iterator[re.Match[str]]:
    return (match for pattern in patterns for match in re.finditer(rf"\b{pattern}\b", text))


def _absolute(match: re.Match[str], today: date, ahead: bool, year: int | None = None) -> Period:
    parts = match.groupdict()
    year = int(parts["year"]) if parts.get("year") else year
    if not parts.get("month"):
        return Period(date(year or today.year, 1, 1), date(year or today.year, 12, 31))
    name = parts["month"]
    month = int(name) if name.isdigit() else [each[:3] for each in _MONTHS].index(name[:3]) + 1
    ahead = match[0].startswith("next") or (ahead and not match[0].startswith("last"))
    nearest = today.year + (month < today.month if ahead else -(month > today.month))
    first = date(year or nearest, month, int(parts.get("day") or 1))
    return Period(first, first if parts.get("day") else _month(first, 0).last, any_year=year is None)


def _spanning(found: list[tuple[re.Match[str], Period]], today: date) -> Period:
    """Several dates stand for all the days between them, and share a year that only one of them gives."""
    year = next((period.first.year for _, period in found if not period.any_year), None)
    periods = [period for _, period in found]
    if year:
        with suppress(ValueError):
            periods = [_absolute(match, today, False, year) for match, _ in found]
    return Period(min(each.first for each in periods), max(each.last for each in periods), year is None)


def _relative(parts: dict[str, str], today: date, ahead: bool) -> Period:
    if "named" in parts:
        return _days(today, _NAMED_DAYS[parts["named"]], 1)
    step = _STEP[parts.get("way", "last")]
    if "weekday" in parts:
        offset = _WEEKDAYS.index(parts["weekday"]) - today.weekday()
        forward = step > 0 or (step == 0 and (ahead or (parts["way"] == "this" and offset >= 0)))
        distance = (offset if forward else -offset) % 7 or 7 * abs(step)
        return _days(today, distance if forward else -distance, 1)
    unit, word = parts["unit"], parts.get("count", "a")
    count = int(word) if word.isdigit() else 1 if word == "a" else _NUMBERS.index(word) + 1
    if "count" in parts and "way" in parts:
        length = count * _DAYS_IN[unit]
        return _days(today, min(0, step * length), length + 1)
    step *= count
    if unit == "year":
        return Period(date(today.year + step, 1, 1), date(today.year + step, 12, 31))
    if unit == "month":
        return _month(today, step)
    monday = 7 * step - today.weekday()
    return _days(today, *{"day": (step, 1), "week": (monday, 7), "weekend": (monday + 5, 2)}[unit])


def _days(today: date, offset: int, length: int) -> Period:
    return Period(today + timedelta(offset), today + timedelta(offset + length - 1))


def _month(day: date, step: int) -> Period:
    months = day.year * 12 + day.month - 1 + step
    first, following = (date(number // 12, number % 12 + 1, 1) for number in (months, months + 1))
    return Period(first, following - timedelta(1))
