"""The owner's promises. Each is a row of `tasks` that rests on a message, as is the receipt that closes it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from digital_twin.persona import quotes
from digital_twin.store.kinds import TaskKind
from digital_twin.today import timeline
from digital_twin.today.items import DAYS_LISTED, PROMISED, Matter
from digital_twin.today.timeline import Identities, Message, shifted


class Promise(NamedTuple):
    id: int
    what: str
    quote: str
    due: str | None
    message: Message
    kept_on: date | None


def stored(db: sqlite3.Connection) -> list[Promise]:
    """Return those whose message still has their words as the owner's, the newest first. Private ones are included."""
    resting = (
        "SELECT t.id, t.parent_id, t.title, t.body, t.due_at, m.id AS message_id, m.written_at, m.text"
        " FROM tasks AS t CROSS JOIN messages AS m ON m.uuid = t.fingerprint WHERE t.kind = ?"
    )
    kept = {row["parent_id"]: timeline.local_day(row["written_at"]) for row in db.execute(resting, (TaskKind.KEPT,))}
    rows = [
        row
        for row in db.execute(resting, (TaskKind.PROMISE,))
        if row["body"] in row["text"] or quotes.locate(row["body"], row["text"])
    ]
    messages = {each.id: each for each in timeline.read(db, [row["message_id"] for row in rows], "own")}
    found = [
        Promise(row["id"], row["title"], row["body"], row["due_at"], messages[row["message_id"]], kept.get(row["id"]))
        for row in rows
        if row["message_id"] in messages
    ]
    return sorted(found, key=lambda each: (each.message.time, each.id), reverse=True)


def open_on(db: sqlite3.Connection, day: date) -> Iterator[Matter]:
    who = Identities(db)
    for promise in stored(db):
        message = promise.message
        if message.day <= day and (promise.kept_on is None or promise.kept_on > day):
            yield Matter(
                section=PROMISED,
                id=f"p{promise.id}",
                key=f"p{promise.id}",
                quote=" ".join(promise.quote.split()),
                day=message.day,
                first_listed=message.day,
                last_listed=shifted(date.fromisoformat(promise.due) if promise.due else message.day, DAYS_LISTED),
                message=message,
                people=who.others_in(message),
                promise=promise.what,
                due=promise.due,
            )
