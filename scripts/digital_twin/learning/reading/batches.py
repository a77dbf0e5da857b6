"""Hand out everything that is unread, a batch at a time, to any number of readers."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Callable, Sequence
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.learning import propose
from digital_twin.learning.reading import episodes, instructions, leases
from digital_twin.learning.reading.episodes import Episode
from digital_twin.learning.reading.sheet import Sheet
from digital_twin.persona import claims, pages, publish, subjects
from digital_twin.recall import index, session_tags
from digital_twin.sessions import disowned
from digital_twin.sessions.caller import Caller
from digital_twin.store import meta
from digital_twin.store.audience import Audience
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.text import clip, counted, take_within
from digital_twin.today import promise_filing

BATCH_CHARS = 20_000
_CHARS_PER_TOKEN = 4
_SUBJECTS_SHARE = 20  # The list of subjects may take a twentieth of a batch's room,
_FILED_SHARE = 5  # and what was already filed from it a fifth.


class _Progress(TypedDict):
    session: str | None  # where it began
    limit: int | None  # on the owner's messages
    read: int
    over: bool


class _Counts(TypedDict):
    done: bool
    read: int
    planned: int
    text: str


class WholeBatch(_Counts, total=False):
    batch: int
    plan: str
    how: str
    subjects: list[str]
    already_filed: list[str]
    promises: list[promise_filing.Unsettled]
    note: str


def begin(home: Home, session: str | None, audience: Audience, limit: int | None = None) -> str:
    """Begin or resume reading, and return what it will cost, in a sentence or two."""
    if limit is not None and limit < 1:
        raise TwinError("A study reads at least 1 message. Leave the number out to read them all.")
    with connect(home, wait=3) as db:
        unread = episodes.unread(db, audience)
        if not unread and not subjects.in_use(db, audience):
            raise TwinError("There is nothing unread to study. `twin import` brings in chats, mail and notes.")
        with writing(db):
            leases.start_over(db, session)
            meta.put(db, MetaKey.READING, _Progress(session=session, limit=limit, read=0, over=False))
    return describe_plan(unread, limit)


def for_agent(caller: Caller, *, start: bool, finished: int | None) -> WholeBatch:
    """Return the next batch with what an agent needs to know about it, or else how to end the study."""
    with connect(caller.home) as db:
        is_new_reader = start or not (finished or leases.message_ids(db, caller.key, caller.agent))
        if start and caller.agent is None:
            with writing(db):
                leases.start_over(db, caller.key)
        how = instructions.FOR_AN_AGENT if is_new_reader else ""
        batch = take(caller, db, finished, BATCH_CHARS - len(how), _length_for_an_agent)
        if not batch["done"]:
            if how:
                batch["how"] = how
            return batch
        if caller.agent:
            batch["note"] = instructions.TO_A_SUB_AGENT
            return batch
        notes = [batch.get("note"), instructions.TO_FINISH, instructions.ABOUT_DISOWNED if disowned.ids(db) else ""]
        if unsettled := take_within(BATCH_CHARS * 3 // 4, promise_filing.unsettled(db, caller.audience)):
            batch["promises"] = unsettled
            notes.insert(1, instructions.TO_SETTLE)
        batch["note"] = " ".join(filter(None, notes))
        publish.refresh(caller.home, db)
    index.keep_up(caller.home)
    return batch


def stop_after(caller: Caller, finished: int) -> None:
    """Count a batch as read without taking another."""
    with connect(caller.home) as db, writing(db):
        _acknowledge(caller, db, finished)


def take(
    caller: Caller, db: sqlite3.Connection, finished: int | None, room: int, length: Callable[[str], int]
) -> WholeBatch:
    """Count a batch as read, and lease the next. Without `finished`, that is the one that this reader last had."""
    audience = caller.audience
    propose.apply_waiting(db)
    with writing(db):
        _acknowledge(caller, db, finished)
    with reading(db):
        unread = episodes.unread(db, audience)  # It reads every message, so it holds no lock.
        known = take_within(room // _SUBJECTS_SHARE, subjects.in_use(db, audience), length)
    with writing(db):
        progress, is_first = _progress(caller, db, unread)
        text_room = room - sum(length(each) + 3 for each in known)
        sheet = _fill(db, unread, audience, Sheet(text_room, length, _allowance(db, progress)))
        if not sheet.ids and leases.release(db, leases.has_lapsed):
            sheet = _fill(db, unread, audience, Sheet(text_room, length, _allowance(db, progress)))
        with_others = leases.held(db)
        progress["over"] = not sheet.ids and not with_others
        meta.put(db, MetaKey.READING, progress)
        number = leases.grant(db, caller.key, caller.agent, sheet.ids, sheet.own, sheet.cut_at) if sheet.ids else 0

    left = sum(each.unread for each in unread)
    planned = min(progress["read"] + left, progress["limit"] or progress["read"] + left)
    read = min(planned, progress["read"] + sheet.own + sum(lease["own"] for lease in with_others))
    batch = WholeBatch(done=not number, read=read, planned=planned, text=sheet.text)
    if number:
        batch.update({"batch": number, "subjects": known})
        if is_first:
            batch["plan"] = describe_plan(unread, None)
        if filed := take_within(room // _FILED_SHARE, _filed_from(db, sheet.ids, audience), length):
            batch["already_filed"] = filed
        _tag(db, sheet.ids)
    elif with_others:
        batch["note"] = (
            f"Other readers still hold {counted(sum(lease['own'] for lease in with_others), 'message')}. "
            "If they have stopped, first take that over, with all: true and start: true."
        )
    elif left:
        batch["note"] = f"The owner's limit is reached, with {left:,} unread; they can go on with #study all."
    return batch


def _acknowledge(caller: Caller, db: sqlite3.Connection, finished: int | None) -> None:
    if finished and finished > meta.get(db, MetaKey.LAST_BATCH, 0):
        raise TwinError(f"No batch {finished} was handed out. Give the `batch` of your last reply, or 0 for none.")
    if finished is None:
        its_own = [lease for lease in leases.held(db) if leases.is_with(lease, caller.key, caller.agent)]
        # After so long a silence, the reader may never have got to it.
        leases.release(db, lambda lease: lease in its_own and bool(lease["until"]) and leases.has_lapsed(lease))
        done = [lease for lease in leases.held(db) if lease in its_own[-1:]]
    else:
        done = [lease for lease in leases.held(db) if lease["batch"] == finished]
    for lease in done:
        progress = meta.get(db, MetaKey.READING)
        meta.put(db, MetaKey.READING, {**progress, "read": progress["read"] + leases.finish(db, lease)})


def _progress(caller: Caller, db: sqlite3.Connection, unread: Sequence[Episode]) -> tuple[_Progress, bool]:
    """Return the study under way, or a new one, and whether it is new. An agent cannot lift its owner's limit."""
    progress: _Progress | None = meta.get(db, MetaKey.READING)
    if progress and not (progress["over"] and unread):
        return progress, False
    if progress and progress["limit"] and progress["session"] == caller.key:
        return progress, False
    return _Progress(session=caller.key, limit=None, read=0, over=False), True


def _allowance(db: sqlite3.Connection, progress: _Progress) -> int:
    """Return how many more of the owner's messages may be handed out."""
    if progress["limit"] is None:
        return BATCH_CHARS
    return progress["limit"] - progress["read"] - sum(lease["own"] for lease in leases.held(db))


def _fill(db: sqlite3.Connection, unread: Sequence[Episode], audience: Audience, sheet: Sheet) -> Sheet:
    leased = {each for lease in leases.held(db) for each in lease["ids"]}
    read_up_to = leases.read_up_to(db)
    for episode in unread:
        free = [each for each in episodes.messages(db, episode, audience) if each.id not in leased]
        if any(each.own for each in free):
            (title,) = db.execute("SELECT title FROM sessions WHERE id = ?", (episode.session_id,)).fetchone()
            if not sheet.add(title, free, read_up_to):
                break
    return sheet


def _filed_from(db: sqlite3.Connection, message_ids: Sequence[int], audience: Audience) -> list[str]:
    """Return what rests on those messages already, so that a second reader does not file it in other words."""
    rows = db.execute(f"SELECT observation_id FROM evidence WHERE message_id IN ({','.join(map(str, message_ids))})")
    ids = {each for (each,) in rows}
    found = claims.read(db, audience, ids).values()
    return [clip(claim.value, 70) for claim in found if claim.id in ids and pages.is_on_a_page(claim)]


def _tag(db: sqlite3.Connection, message_ids: Sequence[int]) -> None:
    rows = db.execute(
        "SELECT id FROM sessions WHERE tags = '[]'"
        f" AND id IN (SELECT session_id FROM messages WHERE id IN ({','.join(map(str, message_ids))}))"
    )
    tags = session_tags.of_sessions(db, [each for (each,) in rows])
    with writing(db):
        session_tags.store(db, tags)


def describe_plan(unread: Sequence[Episode], limit: int | None) -> str:
    available = sum(each.unread for each in unread)
    if not available:
        return "Everything has been read, so this study only revises the portrait."
    planned = left = min(limit or available, available)
    chars = 0
    for episode in unread:
        chars += episode.chars * min(left, episode.unread) // episode.unread
        left -= min(left, episode.unread)
    tokens = math.ceil(chars / _CHARS_PER_TOKEN / 100) * 100
    batches = math.ceil(chars / BATCH_CHARS)
    part = f"{planned:,} of " if planned < available else ""
    return (
        f"This study reads {part}your {counted(available, 'unread message')}, with what was said around them: "
        f"about {tokens:,} tokens in about {batches:,} {'batch' if batches == 1 else 'batches'}, "
        "and up to as many tokens again to file the facts. "
        "It can be stopped at any time, and the next goes on from there."
    )


def _length_for_an_agent(text: str) -> int:
    """Count other scripts as somewhat longer, since a client limits a tool's reply in tokens."""
    return (2 * len(text) + len(text.encode())) // 3 + text.count("\n")
