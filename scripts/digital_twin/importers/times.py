"""Times as entries carry them: ISO 8601 to the second, in UTC where the source has a zone."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone

_ISO = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ,]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?)?"
    r"\s*(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_LATEST_SECONDS = 10**11


def iso(moment: datetime) -> str:
    return (moment.astimezone(timezone.utc) if moment.tzinfo else moment).isoformat(timespec="seconds")


def from_epoch(value: object) -> str | None:
    """Seconds, milliseconds or microseconds since 1970, as a number or a string. None for anything else."""
    try:
        seconds = float(str(value))
        for _ in range(3):
            seconds = seconds / 1000 if abs(seconds) > _LATEST_SECONDS else seconds
        return iso(_EPOCH + timedelta(seconds=seconds)) if seconds else None
    except (ValueError, OverflowError):
        return None


def from_iso(value: object) -> str | None:
    """A year-first date with an optional time and zone; more forms than Python 3.9 reads. None for anything else."""
    match = _ISO.fullmatch(value.strip()) if isinstance(value, str) else None
    if match is None:
        return None
    year, month, day, hour, minute, second = (int(field or 0) for field in match.groups()[:6])
    utc, sign, hours, minutes = match.groups()[6:]
    try:
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        if sign == "-":
            offset = -offset
        zone = timezone(offset) if utc or sign else None
        moment = datetime(year, month, day, hour, minute, min(second, 59), tzinfo=zone)
        return moment.date().isoformat() if match[4] is None else iso(moment)
    except (ValueError, OverflowError):
        return None
