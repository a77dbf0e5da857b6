"""One open matter, as it is found and as it is shown."""

from __future__ import annotations

from datetime import date
from typing import NamedTuple, TypedDict

from digital_twin.today.timeline import Message

ASKED, PROMISED, AWAITED, EVENTS, TASKS = SECTIONS = ("waiting_on_you", "promised", "waiting_for", "events", "due")
DAYS_LISTED = 14  # What has lain longer was nearly always settled in some other way.
QUOTE_CHARS = 200


class _Always(TypedDict):
    id: str
    quote: str
    person: str | None
    on: str
    age_days: int


class Item(_Always, total=False):
    message_id: int
    subject: str
    promise: str
    due: str
    in_touch_since: str  # the day of a later message between the two, which may have settled it
    private: bool


class Matter(NamedTuple):
    section: str
    id: str
    key: str  # what a dismissal is bound to
    quote: str
    day: date
    first_listed: date
    last_listed: date
    message: Message | None = None
    people: tuple[str, ...] = ()
    subject: str | None = None
    promise: str | None = None
    due: str | None = None
    in_touch_since: date | None = None

    def describe(self, today: date) -> Item:
        item: Item = {
            "id": self.id,
            "quote": self.quote,
            "person": ", ".join(map(_name, self.people[:3])) or None,
            "on": self.day.isoformat(),
            "age_days": (today - self.day).days,
        }
        if self.message:
            item["message_id"] = self.message.id
            if self.message.private:
                item["private"] = True
        if self.subject:
            item["subject"] = self.subject
        if self.promise:
            item["promise"] = self.promise
        if self.due:
            item["due"] = self.due
        if self.in_touch_since:
            item["in_touch_since"] = self.in_touch_since.isoformat()
        return item


def _name(label: str) -> str:
    return label.partition("<")[0].strip() or label
