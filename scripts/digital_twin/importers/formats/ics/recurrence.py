"""Expand an iCalendar recurrence rule. It works in wall-clock time, as the rules do."""

from __future__ import annotations

from calendar import isleap, monthrange
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import count, islice

MAX_PERIODS = 40_000  # over a century of days
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_CODES = [name[:2].upper() for name in WEEKDAYS]
_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}


class Rule:
    def __init__(self, text: str) -> None:
        """Parse a rule. Raises ValueError for one that is malformed, or too rare to be supported."""
        parts = dict(part.split("=") for part in text.upper().replace(" ", "").split(";") if part)
        is_within_day = any("," in parts.get(name, "") for name in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        is_rare = is_within_day or parts.keys() & {"BYWEEKNO", "BYYEARDAY"}
        if is_rare or parts.get("FREQ") not in _UNITS or parts.get("RSCALE", "GREGORIAN") != "GREGORIAN":
            raise ValueError("unsupported rule")
        self.unit, self.until = _UNITS[parts["FREQ"]], parts.get("UNTIL", "")
        self.count = int(parts.get("COUNT", 0))
        self._interval = max(1, int(parts.get("INTERVAL", 1)))
        self._week_start = _CODES.index(parts.get("WKST", "MO"))
        self._weekdays = {(int(day[:-2] or 0), _CODES.index(day[-2:])) for day in _listed(parts, "BYDAY")}
        self._months, self._month_days, self._places = (
            set(map(int, _listed(parts, name))) for name in ("BYMONTH", "BYMONTHDAY", "BYSETPOS")
        )

    def starts(self, first: datetime, last: datetime) -> Iterator[datetime]:
        """Yield `first`, and every later start up to `last`. The caller applies UNTIL, which needs a zone."""
        yield first
        later = (datetime.combine(day, first.time()) for day in self._days(first.date(), last.date()))
        yield from islice(
            (start for start in later if first < start <= last), self.count - 1 if self.count > 0 else None
        )

    def describe(self, first: datetime) -> str:
        every = f"every {self.unit}" if self._interval == 1 else f"every {self._interval} {self.unit}s"
        days = sorted({day for _, day in self._weekdays} or ({first.weekday()} if self.unit == "week" else ()))
        on = "on" if self.unit in ("day", "week") else "on a"
        return f"{every} {on} {', '.join(WEEKDAYS[day] for day in days)}" if days else every

    def _days(self, first: date, last: date) -> Iterator[date]:
        for step in islice(count(0, self._interval), MAX_PERIODS):
            try:
                period = self._period(first, step)
            except (ValueError, OverflowError):  # past the year 9999
                return
            if not period or period[0] > last:
                return
            days = [day for day in period if self._fits(day, first)]
            for index, day in enumerate(days):
                if not self._places or self._places & {index + 1, index - len(days)}:
                    yield day

    def _period(self, first: date, step: int) -> list[date]:
        if self.unit == "day":
            return [first + timedelta(step)]
        if self.unit == "week":
            start = first + timedelta(7 * step - (first.weekday() - self._week_start) % 7)
            return [start + timedelta(days) for days in range(7)]
        if self.unit == "month":
            year, month = divmod(first.year * 12 + first.month - 1 + step, 12)
            return _month(year, month + 1)
        months = self._months or (range(1, 13) if self._weekdays or self._month_days else [first.month])
        return [day for month in sorted(months) for day in _month(first.year + step, month)]

    def _fits(self, day: date, first: date) -> bool:
        if self._months and day.month not in self._months:
            return False
        if not self._weekdays and not self._month_days:
            return self.unit == "day" or (
                day.weekday() == first.weekday() if self.unit == "week" else day.day == first.day
            )
        number, length = day.day, monthrange(day.year, day.month)[1]
        if self._month_days and not self._month_days & {number, number - length - 1}:
            return False
        if self.unit == "year" and not self._months:
            number, length = day.timetuple().tm_yday, 365 + isleap(day.year)
        places = (0, (number + 6) // 7, -((length - number) // 7 + 1))  # any, the nth, the nth from the end
        return not self._weekdays or any((place, day.weekday()) in self._weekdays for place in places)


def _listed(parts: dict[str, str], name: str) -> list[str]:
    return [value for value in parts.get(name, "").split(",") if value]


def _month(year: int, month: int) -> list[date]:
    return [date(year, month, day + 1) for day in range(monthrange(year, month)[1])]
