"""iCalendar's syntax: components, their properties, and times in their zones."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from digital_twin import decoding
from digital_twin.importers.formats.ics.recurrence import Rule
from digital_twin.importers.formats.ics.windows_zones import WINDOWS_ZONES

_FOLD = r"(?<![\r\n])[\r\n]+[ \t]"
_LINE = re.compile(r'([\w-]+)((?:;(?:"[^"]*"|[^":;])*)*):(.*)')
_PARAMETER = re.compile(r';([\w-]+)=((?:"[^"]*"|[^";])*)')
_MOMENT = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d):?(\d\d)?(Z)?)?", re.IGNORECASE)
_DURATION = re.compile(r"\+?P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?")
_CARETS = {"^n": "\n", "^'": '"', "^^": "^"}
_KEPT = ("VEVENT", "VTODO", "VJOURNAL", "VTIMEZONE")  # never inside one another
_LAST_TRANSITION = datetime(2100, 1, 1)


class Property(NamedTuple):
    value: str
    parameters: dict[str, str]


class Component:
    def __init__(self, name: str) -> None:
        self.name = name
        self.children: list[Component] = []
        self.properties: dict[str, list[Property]] = {}

    def all(self, name: str) -> list[Property]:
        return self.properties.get(name, [])

    def text(self, name: str) -> str:
        value = self.all(name)[0].value if self.all(name) else ""
        return re.sub(r"\\([nN,;\\])", lambda match: "\n" if match[1] in "nN" else match[1], value).strip()


def calendars(data: bytes) -> list[Component]:
    """Parse the calendars in a file.

    A missing END loses nothing, and never lets one event's lines run into another's.
    """
    if decoding.is_wide(data):
        text = re.sub(_FOLD, "", decoding.decode(data))
    else:
        # A fold can fall inside a UTF-8 character, so it is undone before decoding.
        text = decoding.decode(re.sub(_FOLD.encode(), b"", data))
    found: list[Component] = []
    opened: list[Component] = []
    for match in filter(None, map(_LINE.fullmatch, re.split(r"[\r\n\ufeff]+", text))):
        name, value = match[1].upper(), match[3]
        kind = value.strip().upper() if name in ("BEGIN", "END") else ""
        if name == "BEGIN" and kind == "VCALENDAR":
            opened = [Component(kind)]
            found += opened
        elif name == "BEGIN" and opened:
            del opened[1 if kind in _KEPT else 2 :]
            opened[-1].children.append(Component(kind))
            opened.append(opened[-1].children[-1])
        elif name == "END":
            del opened[next((depth for depth, each in enumerate(opened) if each.name == kind), len(opened)) :]
        elif opened:
            opened[-1].properties.setdefault(name, []).append(Property(value, _parameters(match[2])))
    return found


def moment(value: str, zone: tzinfo | None) -> datetime:
    """Parse a time, or raise ValueError. A day alone is midnight, in no zone."""
    match = _MOMENT.fullmatch(value.strip())
    if match is None:
        raise ValueError("not a time")
    year, month, day, hour, minute, second = (int(field or 0) for field in match.groups()[:6])
    if match[7]:
        zone = timezone.utc
    elif not match[4]:
        zone = None
    return datetime(year, month, day, hour, minute, min(second, 59), tzinfo=zone)


def is_day(value: str) -> bool:
    return "T" not in value.upper()


def duration(value: str) -> timedelta:
    match = _DURATION.fullmatch(value)
    weeks, days, hours, minutes, seconds = map(int, match.groups("0")) if match else [0] * 5
    return timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)


def starts(rule: Rule, first: datetime, horizon: datetime) -> Iterator[datetime]:
    """Return the rule's starts in the zone of the first, up to its UNTIL or the horizon."""
    if rule.until:
        until = moment(rule.until, None) + timedelta(seconds=86399 * is_day(rule.until))
        if until.replace(tzinfo=None) < horizon:
            horizon = (until.astimezone(first.tzinfo) if until.tzinfo and first.tzinfo else until).replace(tzinfo=None)
    return (start.replace(tzinfo=first.tzinfo) for start in rule.starts(first.replace(tzinfo=None), horizon))


class Zones:
    def __init__(self, calendar: Component) -> None:
        self._defined = {each.text("TZID"): each for each in calendar.children if each.name == "VTIMEZONE"}
        self._known: dict[str, tzinfo | None] = {"": None}

    def moments(self, found: Property) -> list[datetime]:
        """Return the times in a property; of a period, its start."""
        zone = self.find(found.parameters.get("TZID", ""))
        return [moment(value.partition("/")[0], zone) for value in found.value.split(",") if value.strip()]

    def find(self, name: str) -> tzinfo | None:
        """Return the zone, or None, which is floating time, when neither the system nor the file knows it."""
        if name not in self._known:
            self._known[name] = _system_zone(name)
            if self._known[name] is None and name in self._defined:
                with suppress(ValueError, IndexError, OverflowError):
                    self._known[name] = _DefinedZone(self._defined[name])
        return self._known[name]


class _DefinedZone(tzinfo):
    def __init__(self, definition: Component) -> None:
        changes = []
        for part in definition.children:
            before, after = _offset(part.text("TZOFFSETFROM")), _offset(part.text("TZOFFSETTO"))
            first = moment(part.text("DTSTART"), timezone(before))
            onsets = [first, *(moment(value, None) for each in part.all("RDATE") for value in each.value.split(","))]
            if part.text("RRULE"):
                onsets += starts(Rule(part.text("RRULE")), first, _LAST_TRANSITION)
            changes += [(onset.replace(tzinfo=None), before, after) for onset in onsets]
        changes.sort()
        self._onsets = [onset for onset, _, _ in changes]
        self._offsets = [changes[0][1], *(after for _, _, after in changes)]

    def utcoffset(self, dt: datetime | None, /) -> timedelta:
        return self._offsets[bisect_right(self._onsets, dt.replace(tzinfo=None)) if dt else 0]

    def fromutc(self, dt: datetime, /) -> datetime:
        return dt + self.utcoffset(dt + self.utcoffset(dt))

    def dst(self, dt: datetime | None, /) -> None:
        return None

    def tzname(self, dt: datetime | None, /) -> None:
        return None


def _system_zone(name: str) -> tzinfo | None:
    """Look a zone up in the system's database.

    Some programs put a path of their own in front: /mozilla.org/20050126_1/Europe/Berlin.
    """
    parts = WINDOWS_ZONES.get(name, name).split("/")
    for length in (3, 2):
        with suppress(LookupError, ValueError, OSError):
            return ZoneInfo("/".join(parts[-length:]))
    return None


def _offset(value: str) -> timedelta:
    size = timedelta(hours=int(value[1:3]), minutes=int(value[3:5]))
    return -size if value.startswith("-") else size


def _parameters(text: str) -> dict[str, str]:
    return {
        name.upper(): re.sub(r"\^[n'^]", lambda match: _CARETS[match[0]], value.replace('"', ""))
        for name, value in _PARAMETER.findall(text)
    }
