"""The days that a message means by "tomorrow", "Friday" or "12 March"."""

from __future__ import annotations

import re
from datetime import date

from digital_twin.today.timeline import shifted

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AWAY = {
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    **dict.fromkeys(("tomorrow", "in the morning"), 1),
}
_NAMED = re.compile(rf"\b(next )?({'|'.join([*_WEEKDAYS, *_DAYS_AWAY])})\b")
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_MONTH = "|".join(f"{name}|{name[:3]}" for name in _MONTHS)
_DATE = re.compile(rf"\b(?:({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?|(\d\d?)(?:st|nd|rd|th)? (?:of )?({_MONTH}))\b")
_UNCLEAR = re.compile(r"\bnext (week|month|year)\b|\d/\d|\d(st|nd|rd|th)\b")


def meant(name: str, written_on: date) -> date | None:
    """Return the day that a name in lower case means. A weekday is the next one to come."""
    if name in _WEEKDAYS:
        return shifted(written_on, (_WEEKDAYS.index(name) - written_on.weekday()) % 7 or 7)
    return shifted(written_on, _DAYS_AWAY[name]) if name in _DAYS_AWAY else None


def latest(text: str, written_on: date) -> date | None:
    """Return the latest day that the text may mean, or None where that is unclear."""
    text = text.lower()
    if _UNCLEAR.search(_DATE.sub("", text)):
        return None
    days = [meant(name, shifted(written_on, 7 if is_next else 0)) for is_next, name in _NAMED.findall(text)]
    days += [_next(found[1] or found[4], int(found[2] or found[3]), written_on) for found in _DATE.finditer(text)]
    return max(filter(None, days), default=None)


def _next(month: str, number: int, written_on: date) -> date | None:
    """Return the next day with that date."""
    coming = (shifted(written_on, days) for days in range(366))
    return next((day for day in coming if day.day == number and month.startswith(_MONTHS[day.month - 1])), None)
