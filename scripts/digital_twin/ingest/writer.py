"""Store messages in short transactions, so that a live hook never waits more than a moment."""

from __future__ import annotations

import json
import sqlite3
import time
from itertools import groupby
from typing import NamedTuple

from digital_twin.importers.entries import EVENT, HEALTH, PROSE
from digital_twin.ingest import hiding
from digital_twin.ingest.guard import Guard
from digital_twin.ingest.options import ImportCallbacks, Report
from digital_twin.ingest.selection import Conversation
from digital_twin.persona import observations
from digital_twin.sessions import disowned, imported, session_table, sources
from digital_twin.sessions.imported import Known, Message
from digital_twin.store.audience import PUBLIC

_ROWS_PER_TRANSACTION = 800
_CHARS_PER_TRANSACTION = 4 * 2**20
# SQLite has no queue for its lock: a waiting hook tries again every 100 ms at most, and must find it free.
_REST_AFTER_SECONDS = 0.6
REST_SECONDS = 0.11


class _Waiting(NamedTuple):
    key: str
    staged_key: str
    title: str | None
    message: Message
    fact: str | None


class Writer:
    """Stores conversations and counts their messages. If the guard has no source it only counts, which is a dry run.

    `may_disown` lets it take a stored message from the owner, and with `hides_stored` it makes those private.
    `whole` says that no message is left out by date.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        guard: Guard,
        report: Report,
        callbacks: ImportCallbacks,
        *,
        may_disown: bool,
        hides_stored: bool,
        whole: bool,
    ) -> None:
        self._db = db
        self._guard = guard
        self._source_id = guard.source_id
        self._hides_stored = hides_stored
        self._whole = whole
        self._hidden_sessions: set[int] = set()
        self.begun: dict[str, tuple[str, str]] = {}  # by staged key: its stored key, and a UUID that is stored there
        self._report = report
        self._callbacks = callbacks
        self._may_disown = may_disown
        self._waiting: dict[str, _Waiting] = {}
        self._chars = 0
        self._locked_seconds = 0.0

    def write(self, conversation: Conversation) -> None:
        """Queue a conversation's messages, and store them a batch at a time."""
        present: set[str] = set()
        is_event = False
        for message, fact in conversation.messages:
            if message.kind == EVENT:
                is_event = True
            if message.kind in (EVENT, PROSE):  # An event's description is prose.
                present.add(message.uuid)
            if message.uuid in self._waiting:
                self._report.known += 1
            else:
                self._waiting[message.uuid] = _Waiting(
                    conversation.key, conversation.staged_key, conversation.title, message, fact
                )
            self._chars += len(message.text)
            if len(self._waiting) >= _ROWS_PER_TRANSACTION or self._chars >= _CHARS_PER_TRANSACTION:
                self.flush()
        if conversation.by_file:
            self.flush()  # The next file may overlap this one, and is compared with what is stored.
        elif is_event and self._whole and self._source_id:
            self._drop_moved_events(conversation.key, present)

    def flush(self) -> None:
        """Store what is waiting, in one transaction."""
        waiting = list(self._waiting.values())
        self._waiting = {}
        self._chars = 0
        if self._source_id is None:
            self._count_and_keep_new(waiting)
        elif waiting:
            began = time.monotonic()
            with self._guard.writing():
                self._insert(self._source_id, self._count_and_keep_new(waiting))
            self.begun.update((each.staged_key, (each.key, each.message.uuid)) for each in waiting)
            self._rest(time.monotonic() - began)
        self._callbacks.progress("stored", self._report.found)

    def _count_and_keep_new(self, waiting: list[_Waiting]) -> list[_Waiting]:
        """Count them all, correct whose a stored one is, and return the new."""
        stored = imported.known(self._db, [each.message.uuid for each in waiting])
        for each in waiting:
            message = each.message
            if message.uuid in stored:
                self._correct_ownership(stored[message.uuid].id, stored[message.uuid].own, message)
            elif message.own:
                self._report.own += 1
                self._report.samples.offer(each.key, message)
            elif message.kind in (EVENT, HEALTH):
                self._report.facts += 1
            else:
                self._report.others += 1
        if self._hides_stored:
            self._hide(list(stored.values()))
        if self._source_id:
            self._note_shared(self._source_id, {each.key for each in waiting}, list(stored.values()))
        return [each for each in waiting if each.message.uuid not in stored]

    def _hide(self, stored: list[Known]) -> None:
        """Make them private, with whatever a longer export added to their conversations."""
        if self._whole:
            session_ids = {each.session_id for each in stored} - self._hidden_sessions
            self._hidden_sessions |= session_ids
            stored = imported.in_conversations(self._db, session_ids)
        visible = [each.id for each in stored if PUBLIC.allows(each.private)]
        self._report.made_private += len(visible)
        if visible and self._source_id:
            hiding.make_private(self._db, visible)

    def _note_shared(self, source_id: int, keys: set[str], stored: list[Known]) -> None:
        sessions = filter(None, (session_table.by_key(self._db, key) for key in keys))
        held = {(each.source_id, each.session_id) for each in stored}
        held.update((row["source_id"], row["id"]) for row in sessions)
        if by_others := {(other, session_id) for other, session_id in held if other and other != source_id}:
            sources.share(self._db, by_others | {(source_id, session_id) for _, session_id in by_others})

    def _correct_ownership(self, message_id: int, was_own: bool, message: Message) -> None:
        """Change whose a stored message is. Only `may_disown` lets an import take one from the owner."""
        if was_own == message.own or (was_own and not self._may_disown) or message_id in disowned.ids(self._db):
            self._report.known += 1
            return
        self._report.corrected += 1
        if self._source_id:
            imported.reassign(self._db, message_id, message)
            if was_own:
                observations.withdraw_evidence(self._db, message_id)

    def _insert(self, source_id: int, new: list[_Waiting]) -> None:
        for (key, title), group in groupby(new, key=lambda each: (each.key, each.title)):
            members = list(group)
            first = imported.insert(self._db, source_id, key, title, [each.message for each in members])
            for message_id, each in enumerate(members, first):
                if each.fact:
                    trait, value = json.loads(each.fact)
                    observations.record(self._db, message_id, trait, value, store_private=each.message.private)

    def _drop_moved_events(self, key: str, present: set[str]) -> None:
        """Delete the stored events that the calendar no longer holds.

        A calendar says how things stand, so an event that was moved or cancelled replaces its older self.
        """
        if stale := imported.stale(self._db, key, present):
            with self._guard.writing():
                imported.delete(self._db, stale)
                observations.prune(self._db)

    def _rest(self, locked_seconds: float) -> None:
        """Leave the database free for a moment, once it has been locked for long enough."""
        self._locked_seconds += locked_seconds
        if self._locked_seconds > _REST_AFTER_SECONDS:
            self._locked_seconds = 0.0
            time.sleep(REST_SECONDS)
