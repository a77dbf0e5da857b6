"""A newcomer's first study is short, however much they imported, so that a portrait comes within minutes."""

from __future__ import annotations

from typing import NamedTuple

from digital_twin.learning.reading import batches, episodes
from digital_twin.store.audience import PUBLIC
from digital_twin.store.database import connect
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind, PortraitStatus

_ROOM = 6 * batches.BATCH_CHARS


class FirstStudy(NamedTuple):
    limit: int | None  # on the owner's messages, or None if all of them fit
    cost: str


def is_newcomer(home: Home) -> bool:
    """Say whether the owner has yet to type anything to the twin, and to be given a portrait."""
    with connect(home) as db:
        (has_begun,) = db.execute(
            "SELECT EXISTS (SELECT 1 FROM observations WHERE status IN (?, ?))"
            " OR EXISTS (SELECT 1 FROM messages WHERE kind = ?)",
            (PortraitStatus.LINE, PortraitStatus.STRUCK, MessageKind.TYPED),
        ).fetchone()
    return not has_begun


def plan(home: Home) -> FirstStudy | None:
    """Return None if there is nothing to read."""
    with connect(home) as db:
        unread = episodes.unread(db, PUBLIC)
    if not unread:
        return None
    room, fitting = _ROOM, 0
    for episode in unread:
        if episode.chars > room:
            limit = max(1, fitting + episode.unread * room // episode.chars)
            return FirstStudy(limit, batches.describe_plan(unread, limit))
        room -= episode.chars
        fitting += episode.unread
    return FirstStudy(None, batches.describe_plan(unread, None))
