"""iCalendar. Each occurrence is a fact about the owner, and a description is its organiser's prose."""

from __future__ import annotations

import html
import re
from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

from digital_twin.importers import lines, times
from digital_twin.importers.entries import EVENT, PROSE, Entry, Fact, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.formats.ics import syntax
from digital_twin.importers.formats.ics.recurrence import WEEKDAYS, Rule
from digital_twin.importers.formats.ics.syntax import Component, Property
from digital_twin.importers.passages import passages
from digital_twin.text import clip, squeeze

DAYS_AHEAD = 366
MAX_OCCURRENCES = 1000  # of one series: the latest
_LISTED_PEOPLE = 12
_HTML_TAG = re.compile(r"</?(?:(br|p|div|li|tr)|a|b|i|u|ul|ol|span|strong|em|font|html-blob)(?:\s[^<>]*)?/?>", re.I)
_GOOGLE_BLOCK = re.compile(r"^-::~.*?(?:^-::~[^\n]*|\Z)", re.MULTILINE | re.DOTALL)
# From the first of these on, the text is a service's or an earlier mail's.
_BOILERPLATE_STARTS = (
    r"[_─~=*-]{10,}",
    r"-+=*\( video call",
    r"-+ do not (?:delete|edit)",
    r"event name\b",
    "microsoft teams",
    r"join (?:with |the |a )?(?:zoom|google meet|microsoft teams|webex|skype)",
    r"(?:hi there,\s+)?.{1,200} is inviting you to a scheduled",
    "this event (?:has a video call|was created (?:from|by))",
    "to see detailed information for automatically",
    "please join my meeting from",
    r"-+ ?(?:original|forwarded) ",
    r"(?:from|von|de) ?: .*@",
    r"from: .*\s+(?:sent|date|to): ",
    r"on .{8,200} wrote:$",
    "<blockquote",
)
_BOILERPLATE = re.compile(rf"^[ \t]*(?:{'|'.join(_BOILERPLATE_STARTS)})", re.IGNORECASE | re.MULTILINE)
_SERVICE_LINK = re.compile(r"zoom\.us/|meet\.google\.com/|teams\.(?:microsoft|live)\.com/|webex\.com/|calendly\.com/")


def recognises(file: File) -> bool:
    return file.head.lstrip()[:15].upper() == "BEGIN:VCALENDAR"


def read(file: File, options: Options) -> Iterator[Item]:
    for component in syntax.calendars(file.read_bytes()):
        calendar = _Calendar(component, options)
        series: dict[str, list[Component]] = {}
        for child in component.children:
            if child.name == "VEVENT":
                key = child.text("UID") or f"{child.text('DTSTART')} {child.text('SUMMARY')}"
                series.setdefault(key, []).append(child)
            elif child.name != "VTIMEZONE":
                yield Skipped("to-do, journal or other calendar item that is no event")
        if not series:
            yield Skipped("calendar without events")
        for key, events in series.items():
            yield from calendar.series(key, _latest_versions(events))


class _Calendar:
    def __init__(self, component: Component, options: Options) -> None:
        self._zones, self._method = syntax.Zones(component), component.text("METHOD").upper()
        self._home_zone = self._zones.find(component.text("X-WR-TIMEZONE"))
        self._owner = {name.casefold() for name in options.names}
        # Google names a calendar by its account. That says who declined, but is too weak to claim any words by.
        self._account = component.text("X-WR-CALNAME").casefold()
        self._horizon = datetime.now() + timedelta(days=DAYS_AHEAD)

    def series(self, key: str, events: list[Component]) -> Iterator[Item]:
        changed = [each for event in events for each in event.all("RECURRENCE-ID")]
        is_whole = len(changed) < len(events)
        described: set[str] = set()
        for event in events:
            try:
                if self._method in ("REPLY", "COUNTER"):
                    yield Skipped("answer to an invitation")
                    continue
                # A change to one occurrence, sent by itself, must not replace the whole series.
                conversation = key if is_whole else f"{key} {event.text('RECURRENCE-ID')}"
                yield from list(self._event(event, conversation, changed, described))
            except lines.SHAPE_ERRORS:
                yield lines.MALFORMED

    def _event(self, event: Component, key: str, changed: list[Property], described: set[str]) -> Iterator[Item]:
        dated = event.all("DTSTART") or event.all("RECURRENCE-ID") or event.all("RDATE")
        if not dated and not event.text("SUMMARY"):
            yield Skipped("event without a title or a date")
            return
        title, is_private = _title(event), event.text("CLASS").upper() in ("PRIVATE", "CONFIDENTIAL")
        entry = Entry(EVENT, "calendar", title, own=False, conversation=key, title=title, private=is_private)
        if dated:
            first, all_day = self._zones.moments(dated[0])[0], syntax.is_day(dated[0].value)
            entry = entry._replace(time=_time(first, all_day))
            yield from self._occurrences(event, entry, first, all_day, changed)
        else:
            yield entry
        description = _description(event.text("DESCRIPTION"))
        if description not in described:
            described.add(description)
            yield from _prose(event, entry, description)

    def _occurrences(
        self, event: Component, entry: Entry, first: datetime, all_day: bool, changed: list[Property]
    ) -> Iterator[Item]:
        status, length, details = self._status(event), self._length(event, first), _details(event)
        starts, rule = [first], None
        if status not in ("Cancelled", "Declined") and not event.all("RECURRENCE-ID"):
            try:
                rule = Rule(event.text("RRULE")) if event.text("RRULE") else None
                starts = list(deque(syntax.starts(rule, first, self._horizon), MAX_OCCURRENCES)) if rule else starts
            except ValueError:
                rule = None
                yield Skipped("repeats of an event whose rule is not supported")
            starts += [start for each in event.all("RDATE") for start in self._zones.moments(each)]
            left_out = self._spellings([*event.all("EXDATE"), *changed])
            starts = [start for start in dict.fromkeys(starts) if left_out.isdisjoint(_spellings(start))]
        for index, start in enumerate(starts):
            text = f"{status + ': ' if status else ''}{entry.title}, {self._when(start, length, all_day)}{details}"
            fact = None
            # The rule is in the text that carries the fact, so that a changed rule replaces both.
            if rule and index == 0 and len(starts) > 1:
                habit = self._habit(rule, first, starts[-1], all_day)
                text = f"{text}. Repeats {habit}"
                if rule.unit != "year" and not status and self._attends(event):
                    fact = Fact(f"routine {entry.title}", f"{entry.title}, {habit}")
            yield entry._replace(text=text, time=_time(start, all_day), fact=fact)

    def _spellings(self, dates: list[Property]) -> set[str]:
        return {_time(moment, syntax.is_day(each.value)) for each in dates for moment in self._zones.moments(each)}

    def _length(self, event: Component, first: datetime) -> timedelta:
        if not event.text("DTEND"):
            return syntax.duration(event.text("DURATION"))
        end = self._zones.moments(event.all("DTEND")[0])[0]
        return end - first if end.tzinfo and first.tzinfo else end.replace(tzinfo=None) - first.replace(tzinfo=None)

    def _local(self, start: datetime) -> datetime:
        return start.astimezone(self._home_zone) if self._home_zone and start.tzinfo is timezone.utc else start

    def _when(self, start: datetime, length: timedelta, all_day: bool) -> str:
        start = self._local(start)
        day, end = f"{WEEKDAYS[start.weekday()]} {start.date()}", start + length
        if all_day:  # Its end is the day after the last.
            return f"{day} to {end.date() - timedelta(1)}" if length.days > 1 else f"{day}, all day"
        until = f" to {end:%H:%M}" if end.date() == start.date() else f" to {end.date()} {end:%H:%M}"
        return f"{day} {start:%H:%M}{until if end > start else ''} {start.tzname() or ''}".rstrip()

    def _habit(self, rule: Rule, first: datetime, last: datetime, all_day: bool) -> str:
        clock = "" if all_day else f" at {self._local(first):%H:%M}"
        has_ended = (rule.until or rule.count) and last.replace(tzinfo=None) < self._horizon - timedelta(days=62)
        return f"{rule.describe(first)}{clock}, from {first.date()}" + (f" to {last.date()}" if has_ended else "")

    def _is_owner(self, person: Property) -> bool:
        return _address(person) in self._owner or _name(person).casefold() in self._owner

    def _answer(self, event: Component) -> str | None:
        """The owner's answer to the invitation. An address counts before a name, which a guest may share."""
        guests = event.all("ATTENDEE")
        mine = [each for each in guests if _address(each) in self._owner]
        mine = mine or [each for each in guests if _address(each) == self._account]
        mine = mine or list(filter(self._is_owner, guests))
        return mine[0].parameters.get("PARTSTAT", "").upper() if mine else None

    def _status(self, event: Component) -> str:
        status, answer = event.text("STATUS").upper(), self._answer(event)
        if status == "CANCELLED" or self._method == "CANCEL":
            return "Cancelled"
        if answer == "DECLINED":
            return "Declined"
        return "Tentative" if "TENTATIVE" in (status, answer) else ""

    def _attends(self, event: Component) -> bool:
        if self._answer(event) == "ACCEPTED" or any(map(self._is_owner, event.all("ORGANIZER"))):
            return True
        return not event.all("ORGANIZER") and not event.all("ATTENDEE") and event.text("TRANSP") != "TRANSPARENT"


def _latest_versions(events: list[Component]) -> list[Component]:
    latest: dict[str, int] = {}
    for event in events:
        latest[event.text("RECURRENCE-ID")] = max(latest.get(event.text("RECURRENCE-ID"), 0), _version(event))
    return [event for event in events if _version(event) == latest[event.text("RECURRENCE-ID")]]


def _version(event: Component) -> int:
    return int(event.text("SEQUENCE")[:9]) if event.text("SEQUENCE").isdecimal() else 0


def _time(start: datetime, all_day: bool) -> str:
    return start.date().isoformat() if all_day else times.iso(start)


def _spellings(start: datetime) -> tuple[str, ...]:
    """An exception may name an occurrence by its instant, its wall-clock time or its day."""
    return times.iso(start), times.iso(start.replace(tzinfo=None)), start.date().isoformat()


def _title(event: Component) -> str:
    return clip(event.text("SUMMARY"), 300) or "Untitled event"


def _address(person: Property) -> str:
    return (person.parameters.get("EMAIL") or person.value).strip().casefold().removeprefix("mailto:")


def _name(person: Property) -> str:
    return squeeze(person.parameters.get("CN", "")) or _address(person)


def _details(event: Component) -> str:
    people = list(dict.fromkeys(filter(None, map(_name, [*event.all("ORGANIZER"), *event.all("ATTENDEE")]))))
    more = f" and {len(people) - _LISTED_PEOPLE} more" if len(people) > _LISTED_PEOPLE else ""
    where = f", at {clip(event.text('LOCATION'), 300)}" if event.text("LOCATION") else ""
    return where + (f", with {', '.join(people[:_LISTED_PEOPLE])}{more}" if people else "")


def _description(text: str) -> str:
    if _HTML_TAG.search(text):
        text = html.unescape(_HTML_TAG.sub(lambda tag: "\n" if tag[1] else "", text))
    text = re.sub(r"\n\s*\n", "\n\n", _GOOGLE_BLOCK.sub("", text).replace("<blockquote", "\n<blockquote"))
    text = _BOILERPLATE.split(text, maxsplit=1)[0]
    # In any language, a service's text starts with the line that has its link, or the one that leads up to it.
    if link := _SERVICE_LINK.search(text):
        before, _, line = text[: link.start()].rpartition("\n")
        text = before.rpartition("\n")[0] if re.fullmatch(r"\S*", line) and before[-1:] not in ".!?" else before
    return re.sub(r"(?m)^>.*\n?", "", text).strip()


def _prose(event: Component, entry: Entry, description: str) -> Iterator[Entry]:
    entry = entry._replace(kind=PROSE, speaker="unknown", heading=entry.title)
    for organiser in event.all("ORGANIZER")[:1]:
        own = False if "SENT-BY" in organiser.parameters else None  # a delegate wrote it
        entry = entry._replace(speaker=_name(organiser) or "unknown", address=_address(organiser) or None, own=own)
    return (entry._replace(text=passage) for passage in passages(description.split("\n\n")))
