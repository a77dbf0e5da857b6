"""When a recurring task comes due. Nothing runs: a day is compared with today."""

from __future__ import annotations

import calendar
import re
from datetime import date, timedelta

from digital_twin.errors import TwinError
from digital_twin.text import squeeze

_NAMED = {
    "daily": "daily",
    "day": "daily",
    "weekly": "weekly",
    "week": "weekly",
    "monthly": "monthly",
    "month": "monthly",
}
_DAYS = re.compile(r"([1-9][0-9]{0,2})(?: ?days?)?")


def checked(every: str) -> str:
    """Return the schedule in its one spelling: daily, weekly, monthly or every N days."""
    words = squeeze(every).lower().removeprefix("every ")
    if words in _NAMED:
        return _NAMED[words]
    if days := _DAYS.fullmatch(words):
        return "daily" if days[1] == "1" else f"every {days[1]} days"
    raise TwinError("Say how often: daily, weekly, monthly, or every N days with N up to 999.")


def next_after(every: str, first: date, day: date) -> date:
    """Return the next due day. It counts from the first, so lateness shifts nothing and the 31st survives February."""
    if every == "monthly":
        this_month = _in_month(day, first.day)
        return this_month if this_month > day else _in_month(day.replace(day=28) + timedelta(4), first.day)
    period = {"daily": 1, "weekly": 7}.get(every) or int(every.split()[1])
    return day + timedelta(period - (day - first).days % period)


def _in_month(month: date, day: int) -> date:
    return month.replace(day=min(day, calendar.monthrange(month.year, month.month)[1]))
