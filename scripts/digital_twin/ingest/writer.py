"""Store messages in short transactions, so that a live hook never waits more than a moment."""

from __future__ import annotations

import json
import sqlite3
import time
from itertools import groupby
from typing import NamedTuple

from digital_twin.importers.entries import EVENT, HEALTH, PROSE
from digital_twin.ingest.options import Attendant, Report
from digital_twin.ingest.selection import Conversation
from digital_twin.persona import observations
from digital_twin.sessions import imported
from digital_twin.sessions.imported import Message
from digital_twin.store.database import writing

_ROWS_PER_TRANSACTION = 800
_CHARS_PER_TRANSACTION = 4 * 2**20
# SQLite has no queue for its lock: a waiting hook tries again every 100 ms at most, and must find it free.
_REST_AFTER_SECONDS, _REST_SECONDS = 0.6, 0.11


class _Waiting(NamedTuple):
    key: str
    title: str | None
    message: Message
    fact: str | None


class Writer:
    """Without a `source_id` it only counts, which is a dry run."""

    def __init__(
        self, db: sqlite3.Connection, source_id: int | None, report: Report, attendant: Attendant, *, may_disown: bool
    ) -> None:
        self._db, self._source_id, self._report, self._attendant = db, source_id, report, attendant
        self._may_disown = may_disown
        self._waiting: dict[str, _Waiting] = {}
        self._chars, self._locked_seconds = 0, 0.0

    def write(self, conversation: Conversation, *, whole: bool) -> None:
        """`whole` says that no message of the conversation was left out by date."""
        present: set[str] = set()
        is_event = False
        for message, fact in conversation.messages:
            is_event = is_event or message.kind == EVENT
            if message.kind in (EVENT, PROSE):  # An event's description is prose.
                present.add(message.uuid)
            self._report.known += message.uuid in self._waiting
            self._waiting.setdefault(message.uuid, _Waiting(conversation.key, conversation.title, message, fact))
            self._chars += len(message.text)
            if len(self._waiting) >= _ROWS_PER_TRANSACTION or self._chars >= _CHARS_PER_TRANSACTION:
                self.flush()
        if conversation.by_file:
            self.flush()  # The next file may overlap this one, and is compared with what is stored.
        elif is_event and whole and self._source_id:
            self._drop_moved_events(conversation.key, present)

    def flush(self) -> None:
        waiting, self._waiting, self._chars = list(self._waiting.values()), {}, 0
        if self._source_id is None:
            self._sift(waiting)
        elif waiting:
            began = time.monotonic()
            with writing(self._db):
                self._insert(self._source_id, self._sift(waiting))
            self._rest(time.monotonic() - began)
        self._attendant.progress("stored", self._report.found)

    def _sift(self, waiting: list[_Waiting]) -> list[_Waiting]:
        """Count them all, correct whose a stored one is, and return the new."""
        stored = imported.known(self._db, [each.message.uuid for each in waiting])
        for each in waiting:
            message = each.message
            if message.uuid in stored:
                self._correct(*stored[message.uuid], message)
            elif message.own:
                self._report.own += 1
            elif message.kind in (EVENT, HEALTH):
                self._report.facts += 1
            else:
                self._report.others += 1
        return [each for each in waiting if each.message.uuid not in stored]

    def _correct(self, message_id: int, was_own: bool, message: Message) -> None:
        if was_own == message.own or (was_own and not self._may_disown):
            self._report.known += 1
            return
        self._report.corrected += 1
        if self._source_id:
            imported.reassign(self._db, message_id, message)
            if was_own:
                observations.withdraw_evidence(self._db, message_id)

    def _insert(self, source_id: int, new: list[_Waiting]) -> None:
        for (key, title), group in groupby(new, key=lambda each: each[:2]):
            members = list(group)
            first = imported.insert(self._db, source_id, key, title, [each.message for each in members])
            for message_id, each in enumerate(members, first):
                if each.fact:
                    trait, value = json.loads(each.fact)
                    observations.record(self._db, message_id, trait, value, private=each.message.private)

    def _drop_moved_events(self, key: str, present: set[str]) -> None:
        """A calendar says how things stand, so an event that was moved or cancelled replaces its older self."""
        if stale := imported.stale(self._db, key, present):
            with writing(self._db):
                imported.delete(self._db, stale)
                observations.prune(self._db)

    def _rest(self, locked_seconds: float) -> None:
        self._locked_seconds += locked_seconds
        if self._locked_seconds > _REST_AFTER_SECONDS:
            self._locked_seconds = 0.0
            time.sleep(_REST_SECONDS)
