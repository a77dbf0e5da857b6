"""Times as they are stored: ISO 8601 in UTC, which sorts as text."""

from __future__ import annotations

from datetime import date, datetime, timedelta, timezone


def now(*, minutes: float = 0) -> str:
    """The present, or a moment that many minutes from it."""
    return (datetime.now(timezone.utc) + timedelta(minutes=minutes)).isoformat(timespec="milliseconds")


def at(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="milliseconds")


def today() -> date:
    return datetime.now(timezone.utc).date()
