"""File the promises that a study finds, and close those that were kept.

A study reads in any order, so the reader of a promise may never see what kept it. Hence each study ends by showing
the open promises beside the later messages with the same people.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.persona import quotes
from digital_twin.recall import words
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store.audience import Audience
from digital_twin.store.database import writing
from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import task_table
from digital_twin.text import clip, squeeze, whole_number
from digital_twin.today import named_days, promises, timeline
from digital_twin.today.items import QUOTE_CHARS
from digital_twin.today.promises import Promise
from digital_twin.today.timeline import Identities, Message, shifted

_WHAT_CHARS = 120
_LATER_SHOWN = 5
_NEXT_OWN_SHOWN = 2
_LATER_CHARS = 240
_MOST_LATER = 300
_MOST_PEOPLE = 5


class Unsettled(TypedDict):
    id: str
    promise: str
    on: str
    later: list[str]


def is_one(candidate: object) -> bool:
    return isinstance(candidate, dict) and bool(candidate.get("promise") or candidate.get("kept"))


def file(caller: Caller, db: sqlite3.Connection, sent: Mapping[str, object], batch: Sequence[int]) -> tuple[str, int]:
    """Store a promise, or the receipt that one was kept. Call it outside a transaction.

    Return which of the two it was, and the promise's id.
    """
    if not caller.audience.reads_messages:
        raise TwinError("Promises are filed only in the twin's home.")
    caller.require_can_store()
    caller.refuse_forgotten(sent)
    quote = sent.get("quote")
    if not isinstance(quote, str) or not 0 < len(quote.strip()) <= QUOTE_CHARS:
        raise TwinError(f"quote is needed: a few words copied exactly, of at most {QUOTE_CHARS} characters.")
    if sent.get("kept"):
        return TaskKind.KEPT, _close(db, caller.audience, str(sent["kept"]), quote)
    return TaskKind.PROMISE, _add(db, caller.audience, sent, quote, batch)


def unsettled(db: sqlite3.Connection, audience: Audience) -> Iterator[Unsettled]:
    """Yield the open promises that later messages may have kept, the newest first, with the likeliest of those."""
    for promise in _open(db, audience):
        topic = words.topic(f"{promise.what} {promise.quote}")
        after = _later(db, audience, promise)
        ranked = sorted(
            after,
            key=lambda each: -len(topic & words.topic(each.text)) - (each.session_id == promise.message.session_id),
        )
        # What keeps a promise is often the owner's very next message, in whatever words.
        next_own = sorted((each for each in after if each.own), key=lambda each: each.time)[:_NEXT_OWN_SHOWN]
        likeliest = next_own + [each for each in ranked if each not in next_own]
        shown = sorted(likeliest[:_LATER_SHOWN], key=lambda each: each.time)
        if shown:
            later = [f"{each.day} {'ME' if each.own else 'THEY'}: {_excerpt(each.text, topic)}" for each in shown]
            yield {"id": f"p{promise.id}", "promise": promise.what, "on": str(promise.message.day), "later": later}


def _add(
    db: sqlite3.Connection, audience: Audience, sent: Mapping[str, object], quote: str, batch: Sequence[int]
) -> int:
    what = sent["promise"]
    if not isinstance(what, str) or not 0 < len(squeeze(what)) <= _WHAT_CHARS:
        raise TwinError(f"promise says what is to be done, in at most {_WHAT_CHARS} characters.")
    found = (quotes.find(db, quote, audience, batch) if batch else []) or quotes.find(db, quote, audience)
    if len(found) > 1:  # A stock phrase would tie the promise to the wrong day and person.
        raise TwinError(f"quote is in {len(found)} messages of your batch: add the words before or after it.")
    if not found:
        raise TwinError("quote is not in the owner's own messages: copy three or more of their words exactly.")
    dated = timeline.read(db, [found[0].message_id])
    if not dated:
        raise TwinError("That message has no date, so its promise cannot be followed. Leave it out.")
    message, quote, what = dated[0], found[0].quote, sanitize(squeeze(what))
    due = _due(sent.get("due"), message)
    with writing(db):
        # A batch may be read twice, and quoted a little differently.
        for other in task_table.find(db, kind=TaskKind.PROMISE, fingerprint=message.uuid):
            if other.title == what or quote in other.body or other.body in quote:
                return other.id
        return task_table.add(db, TaskKind.PROMISE, TaskStatus.OPEN, what, quote, fingerprint=message.uuid, due_at=due)


def _due(sent: object, message: Message) -> str | None:
    """Return the day meant. A weekday is counted from the message, since models are unsure of the calendar."""
    if not sent:
        return None
    named = str(sent).strip().lower()
    if day := named_days.meant(named, message.day):
        return day.isoformat()
    try:
        day = date.fromisoformat(named)
    except ValueError:
        raise TwinError("due is YYYY-MM-DD, today, tomorrow or a weekday. Leave it out if none was named.") from None
    if day < shifted(message.day, -1):
        raise TwinError(f"due is before the promise, which was made on {message.day}.")
    return day.isoformat()


def _close(db: sqlite3.Connection, audience: Audience, promise_id: str, quote: str) -> int:
    number = whole_number(promise_id.removeprefix("p"))
    promise = next((each for each in _open(db, audience) if each.id == number), None)
    if promise is None:
        raise TwinError(f"kept is the id of an open promise, such as p12, and {clip(promise_id, 20)!r} is none.")
    for message in _later(db, audience, promise):
        if found := quotes.locate(quote, message.text):
            with writing(db):
                task_table.add(
                    db, TaskKind.KEPT, TaskStatus.DONE, "", found, parent_id=promise.id, fingerprint=message.uuid
                )
            return promise.id
    raise TwinError("quote is not in a later message with the same people: copy its words exactly.")


def _open(db: sqlite3.Connection, audience: Audience) -> list[Promise]:
    return [
        each
        for each in promises.stored(db)
        if audience.reads_messages and audience.allows(each.message.private) and not each.kept_on
    ]


def _later(db: sqlite3.Connection, audience: Audience, promise: Promise) -> list[Message]:
    """Return the next messages of its conversation, and those to or from its people."""
    who = Identities(db)
    labels = who.others_in(promise.message)[:_MOST_PEOPLE]
    handles = sorted(who.of(*labels))
    names_them = "instr(lower(CASE WHEN own THEN recipients ELSE speaker END), ?)"
    condition = " OR ".join([f"session_id = {promise.message.session_id}", *[names_them] * len(handles)])
    ids = [each.id for each in timeline.turns_after(db, promise.message)]
    rows = timeline.select(db, "id", ids, f"({condition}) AND {audience.sql('m')}", handles)
    likely = {each for (each,) in rows}
    return [
        each
        for each in timeline.read(db, [each for each in ids if each in likely][:_MOST_LATER])
        if each.session_id == promise.message.session_id or who.of(*who.others_in(each)).intersection(handles)
    ]


def _excerpt(text: str, topic: frozenset[str] | set[str]) -> str:
    """Return the stretch of a message that has most of the promise's words."""
    line = squeeze(text)
    starts = [0] + [place + 1 for place in range(len(line)) if line[place - 1 : place + 1] in (". ", "! ", "? ")]
    start = max(starts, key=lambda each: len(topic & words.topic(line[each : each + _LATER_CHARS])))
    return clip(line[start:], _LATER_CHARS)
