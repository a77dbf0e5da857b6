"""The changes that mend stored messages. Each is made in one transaction with all that rests on its message."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from digital_twin.ingest import hiding
from digital_twin.ingest.mending.receipts import Receipts
from digital_twin.ingest.options import Mended
from digital_twin.recall import session_tags
from digital_twin.sessions import imported, session_table, sources
from digital_twin.sessions.imported import Row
from digital_twin.store.audience import PUBLIC
from digital_twin.voice import measured


class Revision(NamedTuple):
    """How a message that stays is to be."""

    text: str
    speaker: str
    own: bool


class Removal(NamedTuple):
    survivor: int | None = None  # the message that this one repeats


class Changes:
    """What is to become of some messages, by their ids."""

    def __init__(self) -> None:
        self.revisions: dict[int, Revision] = {}
        self.removals: dict[int, Removal] = {}

    def ids(self) -> list[int]:
        return sorted({*self.revisions, *self.removals})

    def own_words(self, row: Row) -> str:
        """Return the owner's words that a message will hold."""
        if row.id in self.removals:
            return ""
        text, _, own = self.revisions.get(row.id, (row.text, row.speaker, row.own))
        return text if own else ""

    def count(self, mended: Mended) -> None:
        folded = sum(removal.survivor is not None for removal in self.removals.values())
        mended["revised"] += len(self.revisions)
        mended["folded"] += folded
        mended["removed"] += len(self.removals) - folded

    def make(self, db: sqlite3.Connection, message_ids: Sequence[int], mended: Mended) -> None:
        """Make the changes to these messages."""
        rows = imported.rows(db, message_ids)
        Receipts(db, self.own_words, mended).settle(rows)
        went_to: dict[int, set[int]] = {row.session_id: set() for row in rows}
        for row in rows:
            if row.id in self.removals:
                if survivor := self.removals[row.id].survivor:
                    went_to[row.session_id].add(_fold(db, row, survivor))
                imported.delete(db, [row.id])
            else:
                imported.revise(db, row.id, *self.revisions[row.id])
        _settle_conversations(db, went_to)
        measured.mark_outdated(db)


def _fold(db: sqlite3.Connection, repeat: Row, survivor_id: int) -> int:
    """Pass on what was chosen for a repeat, and return the survivor's conversation."""
    [survivor] = imported.rows(db, [survivor_id])
    if not PUBLIC.allows(repeat.private) and PUBLIC.allows(survivor.private):
        hiding.make_private(db, [survivor_id])
    if repeat.source_id != survivor.source_id:
        sources.share(db, [(each.source_id, survivor.session_id) for each in (repeat, survivor)])
    db.execute("UPDATE trials SET message_id = ? WHERE message_id = ?", (survivor_id, repeat.id))
    if repeat.studied:
        db.execute("UPDATE messages SET studied = max(studied, ?) WHERE id = ?", (repeat.studied, survivor_id))
    return survivor.session_id


def _settle_conversations(db: sqlite3.Connection, went_to: Mapping[int, set[int]]) -> None:
    """Tag again those that had tags, and delete those that are left empty."""
    sources.pass_on_shares(db, went_to)
    for session_id in went_to:
        summary, tags = db.execute("SELECT summary, tags FROM sessions WHERE id = ?", (session_id,)).fetchone()
        if tags != "[]":
            session_tags.store(db, session_tags.of_sessions(db, [session_id]))
        session_table.rewrite(db, session_id, summary)
