"""Move the quotes of mended messages to where the owner's words now are, and drop those that were someone else's."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence

from digital_twin.ingest import hiding, wording
from digital_twin.ingest.options import Mended
from digital_twin.learning import finalize
from digital_twin.persona import candidates, gaps, observations, quotes, rejection
from digital_twin.sessions import imported, messages, session_table
from digital_twin.sessions.imported import Row
from digital_twin.sessions.live_message import Record
from digital_twin.store import meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import MessageKind, Origin


class Receipts:
    """`own_words` gives the owner's words that a message will hold once all is mended."""

    def __init__(self, db: sqlite3.Connection, own_words: Callable[[Row], str], mended: Mended) -> None:
        self._db = db
        self._own_words = own_words
        self._mended = mended

    def settle(self, changing: Sequence[Row]) -> None:
        """Settle what rests on these messages, which are about to change or go."""
        weakened = {observation_id for row in changing for observation_id in self._settle_evidence(row)}
        self._settle_candidates({row.id: row for row in changing})
        for observation_id in sorted(weakened, reverse=True):
            if not self._db.execute("SELECT 1 FROM evidence WHERE observation_id = ?", (observation_id,)).fetchone():
                self._settle_unsupported(observation_id)
        meta.touch_model(self._db)

    def _settle_evidence(self, row: Row) -> Iterable[int]:
        """Yield the observations that lose evidence."""
        query = "SELECT id, observation_id, kind, quote FROM evidence WHERE message_id = ?"
        for evidence_id, observation_id, kind, quote in self._db.execute(query, (row.id,)).fetchall():
            holder = self._holder(row, quote, hides=kind != Origin.MEASURED)
            if holder:
                self._db.execute(
                    "UPDATE OR REPLACE evidence SET message_id = ?, text_hash = ? WHERE id = ?",
                    (holder.id, observations.text_hash(self._own_words(holder)), evidence_id),
                )
            else:
                self._db.execute("DELETE FROM evidence WHERE id = ?", (evidence_id,))
                self._mended["evidence_removed"] += kind != Origin.MEASURED
                yield observation_id

    def _settle_candidates(self, changing: dict[int, Row]) -> None:
        for candidate in self._db.execute("SELECT id, status, receipts FROM candidates").fetchall():
            receipts = json.loads(candidate["receipts"])
            if not any(message_id in changing for message_id, _ in receipts):
                continue
            kept = {}
            for message_id, quote in receipts:
                if message_id not in changing:
                    kept[message_id] = quote
                elif holder := self._holder(changing[message_id], quote, hides=True):
                    kept[holder.id] = quote
            listed = json.dumps(list(kept.items()), ensure_ascii=False)
            self._db.execute("UPDATE candidates SET receipts = ? WHERE id = ?", (listed, candidate["id"]))
            if not kept:
                self._db.execute("DELETE FROM gaps WHERE key = ?", (gaps.doubt_key(candidate["id"]),))
                self._db.execute("DELETE FROM candidates WHERE id = ? AND status = 'pending'", (candidate["id"],))

    def _holder(self, row: Row, quote: str, *, hides: bool) -> Row | None:
        """Return the message that will hold a quote as the owner's words. With `hides`, a private quote stays so."""
        if quotes.locate(quote, self._own_words(row)):
            return row
        holders = [
            other
            for other in imported.own_holding(self._db, quotes.cue(quote))
            if quotes.locate(quote, self._own_words(other)) and wording.overlap(row.text, self._own_words(other))
        ]
        holder = min(holders, key=lambda other: other.written_at != row.written_at, default=None)
        if holder and hides and not PUBLIC.allows(row.private) and PUBLIC.allows(holder.private):
            hiding.make_private(self._db, [holder.id])
        return holder

    def _settle_unsupported(self, observation_id: int) -> None:
        """Delete an observation without evidence, unless that would undo a verdict. Habits are counted again."""
        row = self._db.execute("SELECT * FROM observations WHERE id = ?", (observation_id,)).fetchone()
        if row["status"] == "rejected" or row["origin"] == Origin.MEASURED:
            return
        if row["origin"] == Origin.REVIEWED:
            self._rest_on_confirmation(row)
            return
        session_ids = candidates.sessions_behind(self._db, observation_id)
        rejection.step_aside(self._db, observation_id)
        self._db.execute("DELETE FROM observations WHERE id = ?", (observation_id,))
        self._db.execute("DELETE FROM candidates WHERE observation_id = ? AND status != 'pending'", (observation_id,))
        for session_id in session_ids:
            session_table.set_summary(self._db, session_id, finalize.summary_of(self._db, session_id))
        self._mended["observations_removed"] += 1

    def _rest_on_confirmation(self, observation: sqlite3.Row) -> None:
        """Store the owner's confirmation as a receipt, since an observation without any is not in the model."""
        record = Record.create(MessageKind.CHOICE, observation["value"], private=observation["private"], mode="review")
        record.time = observation["reviewed_at"] or record.time
        message_id = messages.insert_live(self._db, f"review-{record.time[:10]}", record)
        observations.add_evidence(self._db, observation["id"], message_id, record.text, "owner")
