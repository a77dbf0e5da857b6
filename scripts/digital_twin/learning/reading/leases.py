"""Who is reading which batch. A batch counts as read only when its reader comes back, so none is lost with one."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from typing import TypedDict

from digital_twin.learning.reading import episodes
from digital_twin.store import clock, meta
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey

MINUTES = 30


class Lease(TypedDict):
    batch: int
    session: str | None
    agent: str | None
    ids: list[int]
    own: int
    cut_at: int | None  # where the last message breaks off, if it does
    until: str  # empty once a new study has begun without its reader


def held(db: sqlite3.Connection) -> list[Lease]:
    leases: list[Lease] = meta.get(db, MetaKey.LEASES, [])
    return leases


def message_ids(db: sqlite3.Connection, session: str | None, agent: str | None) -> list[int]:
    """Return the messages that a reader has before it."""
    return [each for lease in held(db) if is_with(lease, session, agent) for each in lease["ids"]]


def is_with(lease: Lease, session: str | None, agent: str | None) -> bool:
    return (lease["session"], lease["agent"]) == (session, agent)


def has_lapsed(lease: Lease) -> bool:
    # One that ends later than a new one would was granted before the clock was set back.
    return not clock.now() < lease["until"] <= clock.now(minutes=MINUTES)


def read_up_to(db: sqlite3.Connection) -> dict[str, int]:
    """Return how far each message that is too long for one batch has been read, by its id."""
    offsets: dict[str, int] = meta.get(db, MetaKey.PARTLY_READ, {})
    return offsets


def grant(
    db: sqlite3.Connection, session: str | None, agent: str | None, ids: list[int], own: int, cut_at: int | None
) -> int:
    """Return the batch's number."""
    batch, until = meta.count_up(db, MetaKey.LAST_BATCH), clock.now(minutes=MINUTES)
    lease = Lease(batch=batch, session=session, agent=agent, ids=ids, own=own, cut_at=cut_at, until=until)
    meta.put(db, MetaKey.LEASES, [*held(db), lease])
    return batch


def finish(db: sqlite3.Connection, lease: Lease) -> int:
    """Mark a batch as read, and return how many of the owner's messages that completes."""
    whole = lease["ids"] if lease["cut_at"] is None else lease["ids"][:-1]
    offsets = {key: offset for key, offset in read_up_to(db).items() if int(key) not in whole}
    if lease["cut_at"] is not None:
        offsets[str(lease["ids"][-1])] = lease["cut_at"]
    meta.put(db, MetaKey.PARTLY_READ, offsets)
    release(db, lambda each: each["batch"] == lease["batch"])
    return episodes.mark_read(db, whole)


def release(db: sqlite3.Connection, is_over: Callable[[Lease], bool]) -> bool:
    """Let those batches be handed out again, and return whether there were any."""
    before = held(db)
    kept = [lease for lease in before if not is_over(lease)]
    if kept != before:
        meta.put(db, MetaKey.LEASES, kept)
    return kept != before


def release_session(home: Home, session: str) -> None:
    with connect(home) as db:
        if any(lease["session"] == session for lease in held(db)):
            with writing(db):
                release(db, lambda lease: lease["session"] == session)


def start_over(db: sqlite3.Connection, session: str | None) -> None:
    """Release a session's batches. Others' may still be in use, so they only lapse, and go out again last."""
    meta.put(db, MetaKey.LEASES, [{**lease, "until": ""} for lease in held(db) if lease["session"] != session])
