"""Decide which staged entries become messages, in which conversation, and under which UUID."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from digital_twin.drafting.fingerprints import DraftIndex
from digital_twin.importers.entries import ASSISTANT, CHAT, MAIL, SPEECH, TABLE, TURNS
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest.find_owner import Owners
from digital_twin.ingest.options import FORGOTTEN, Report, Settings
from digital_twin.ingest.staging import Staging, as_recipients, short_hash
from digital_twin.sessions import imported, session_table
from digital_twin.sessions.imported import Message
from digital_twin.store.ledger import Ledger
from digital_twin.text import whole_characters

_MAX_RECIPIENTS = 20
_SHARE_THAT_IS_A_DRAFT = 0.4
_SHARED_TO_BE_THE_SAME = 3


class Conversation(NamedTuple):
    key: str
    title: str | None
    by_file: bool
    messages: Iterator[tuple[Message, str | None]]  # each with its fact, as JSON


class Selection:
    def __init__(
        self,
        db: sqlite3.Connection,
        staging: Staging,
        owners: Owners,
        settings: Settings,
        report: Report,
        ledger: Ledger,
    ) -> None:
        self._ledger = ledger
        self._db, self._staging, self._owners, self._settings, self._report = db, staging, owners, settings, report
        self._drafts = DraftIndex(db)
        self._speakers = list(staging.speakers)
        self._names = [whole_characters(speaker.name)[:300] or "unknown" for speaker in self._speakers]

    def conversations(self, signatures: Signatures) -> Iterator[Conversation]:
        for staged_key in self._staging.conversations():
            present = self._staging.speakers_in(staged_key)
            if self._speakers[present[0]].format in self._owners.unresolved:
                continue
            rows = self._staging.rows(staged_key)
            first = next(rows)
            if first["kind"] == MAIL and not self._is_wanted_thread(staged_key, present):
                self._report.skipped["mail in a thread that you never wrote in"] += 1 + sum(1 for _ in rows)
                continue
            audiences = self._audiences(present)
            key = self._same_as_stored(staged_key, audiences) if first["by_file"] else staged_key
            messages = self._messages(key, chain([first], rows), audiences, signatures)
            yield Conversation(key, first["title"], bool(first["by_file"]), messages)

    def _is_wanted_thread(self, key: str, present: list[int]) -> bool:
        wrote_in_it = not self._owners.speakers.isdisjoint(present)
        return wrote_in_it or self._settings.all_mail or session_table.by_key(self._db, key) is not None

    def _audiences(self, present: list[int]) -> dict[int, str | None]:
        """Whom each speaker of a chat was talking to. Quoted and forwarded voices were not in the room."""
        talking = [who for who in present if self._speakers[who].kind in (CHAT, SPEECH)]
        in_room = [who for who in talking if self._speakers[who].own is not False or self._speakers[who].address]
        audiences: dict[int, str | None] = dict.fromkeys(present)
        for who in talking:
            same = self._owners.speakers if who in self._owners.speakers else {who}
            others = {self._names[other] for other in in_room[: _MAX_RECIPIENTS + 1] if other not in same}
            audiences[who] = as_recipients(sorted(others - {self._names[who]}))
        return audiences

    def _same_as_stored(self, key: str, audiences: dict[int, str | None]) -> str:
        """A file's name and place change between exports, so its conversation is known by the messages it shares."""
        if session_table.by_key(self._db, key) is not None or not imported.any_stored(self._db):
            return key
        shared: dict[str, set[str]] = {}
        total, is_document = 0, False
        for row in self._staging.rows(key):
            alike = imported.alike(self._db, row["content"]) if row["content"] else []
            total, is_document = total + 1, row["kind"] not in TURNS
            for stored in alike:
                shared.setdefault(stored["key"], set()).add(row["content"])
                # The owner alone may send one greeting to several people within a minute.
                same_people = not stored["own"] or stored["recipients"] == audiences[row["who"]]
                is_telling = not is_document and row["time"] and stored["speaker"] == self._names[row["who"]]
                if (is_telling and same_people) or len(shared[stored["key"]]) >= _SHARED_TO_BE_THE_SAME:
                    return str(stored["key"])
        # Too short to share three, a chat is the same one if it has nothing else, and a document if half is shared.
        best = max(shared, key=lambda stored: len(shared[stored]), default=key)
        return best if len(shared.get(best, ())) >= (total / 2 if is_document else total) else key

    def _messages(
        self, key: str, rows: Iterator[sqlite3.Row], audiences: dict[int, str | None], signatures: Signatures
    ) -> Iterator[tuple[Message, str | None]]:
        scope, moment = short_hash(key, 5), None
        repeats: dict[tuple[int, str], int] = {}  # "yes" twice in a minute is two messages
        for _, _, time, _, file, who, kind, text, uuid, content, external_id, _, to, heading, private, fact in rows:
            if uuid is None:
                if time != moment:
                    moment, repeats = time, {}
                repeats[file, content] = repeats.get((file, content), 0) + 1
                uuid = f"{content}:{scope}.{repeats[file, content]}"
            own = who in self._owners.speakers
            text = signatures.strip(text) if own and kind == MAIL else text
            speaker = self._names[who]
            if own and self._drafts.source_of(text, time, _SHARE_THAT_IS_A_DRAFT) is not None:
                own, speaker = False, ASSISTANT
            if not self._settings.covers(time):
                self._report.skipped["outside --since and --until"] += 1
            elif self._ledger.has_message(uuid, time, text):
                self._report.skipped[FORGOTTEN] += 1
            elif not text:
                self._report.skipped["no text"] += 1
            else:
                fields = (external_id, kind, speaker, to or audiences[who], heading, text, time)
                yield Message(uuid, *fields, own, own and kind != TABLE, bool(private) or self._settings.private), fact
