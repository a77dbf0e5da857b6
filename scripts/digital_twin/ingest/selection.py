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
from digital_twin.ingest.staging import StagedRow, Staging, as_recipients, short_hash
from digital_twin.sessions import imported, session_table
from digital_twin.sessions.imported import Message
from digital_twin.store.ledger import Ledger
from digital_twin.text import whole_characters

_MAX_RECIPIENTS = 20
_SHARE_THAT_IS_A_DRAFT = 0.4
_SHARED_TO_BE_THE_SAME = 3


class Selected(NamedTuple):
    message: Message
    fact: str | None  # JSON: the trait and value that the message is evidence for


class Conversation(NamedTuple):
    key: str
    title: str | None
    by_file: bool
    messages: Iterator[Selected]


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
        self._db = db
        self._staging = staging
        self._owners = owners
        self._settings = settings
        self._report = report
        self._drafts = DraftIndex(db)
        self._speakers = list(staging.speakers)
        self._names = [whole_characters(speaker.name)[:300] or "unknown" for speaker in self._speakers]

    def conversations(self, signatures: Signatures) -> Iterator[Conversation]:
        """Yield each conversation to store, leaving out the formats in which the owner was not found."""
        for staged_key in self._staging.conversations():
            present = self._staging.speakers_in(staged_key)
            if self._speakers[present[0]].format in self._owners.unresolved:
                continue
            rows = self._staging.rows(staged_key)
            first = next(rows)
            if first.kind == MAIL and not self._is_wanted_thread(staged_key, present):
                self._report.skipped["mail in a thread that you never wrote in"] += 1 + sum(1 for _ in rows)
                continue
            recipients = self._recipients_by_speaker(present)
            key = self._stored_key(staged_key, recipients) if first.by_file else staged_key
            messages = self._messages(key, chain([first], rows), recipients, signatures)
            yield Conversation(key, first.title, bool(first.by_file), messages)

    def _is_wanted_thread(self, key: str, present: list[int]) -> bool:
        wrote_in_it = not self._owners.speakers.isdisjoint(present)
        return wrote_in_it or self._settings.all_mail or session_table.by_key(self._db, key) is not None

    def _recipients_by_speaker(self, present: list[int]) -> dict[int, str | None]:
        """Return whom each speaker of a chat was talking to, as JSON."""
        talking = [who for who in present if self._speakers[who].kind in (CHAT, SPEECH)]
        in_room = [who for who in talking if not self._is_only_quoted(who)]
        recipients: dict[int, str | None] = dict.fromkeys(present)
        for who in talking:
            same_person = self._owners.speakers if who in self._owners.speakers else {who}
            others = {self._names[other] for other in in_room[: _MAX_RECIPIENTS + 1] if other not in same_person}
            recipients[who] = as_recipients(sorted(others - {self._names[who]}))
        return recipients

    def _is_only_quoted(self, who: int) -> bool:
        speaker = self._speakers[who]
        return speaker.own is False and not speaker.address

    def _stored_key(self, key: str, recipients: dict[int, str | None]) -> str:
        """Return the key of the stored conversation that this file continues, or else its own.

        A file's name and place change between exports, so its conversation is known by the messages it shares.
        """
        if session_table.by_key(self._db, key) is not None or not imported.any_stored(self._db):
            return key
        shared: dict[str, set[str]] = {}
        total = 0
        is_document = False
        for row in self._staging.rows(key):
            total += 1
            is_document = row.kind not in TURNS
            if not row.content:
                continue
            for stored in imported.alike(self._db, row.content):
                shared.setdefault(stored["key"], set()).add(row.content)
                # The owner alone may send one greeting to several people within a minute.
                same_people = not stored["own"] or stored["recipients"] == recipients[row.who]
                same_turn = not is_document and row.time and stored["speaker"] == self._names[row.who]
                if (same_turn and same_people) or len(shared[stored["key"]]) >= _SHARED_TO_BE_THE_SAME:
                    return str(stored["key"])
        # Too short to share three, a chat is the same one if it has nothing else, and a document if half is shared.
        needed = total / 2 if is_document else total
        best = max(shared, key=lambda stored_key: len(shared[stored_key]), default=key)
        if len(shared.get(best, ())) >= needed:
            return best
        return key

    def _messages(
        self, key: str, rows: Iterator[StagedRow], recipients: dict[int, str | None], signatures: Signatures
    ) -> Iterator[Selected]:
        for uuid, row in _with_uuids(key, rows):
            message = self._message(uuid, row, recipients[row.who], signatures)
            if not self._settings.covers(row.time):
                self._report.skipped["outside --since and --until"] += 1
            elif self._ledger.has_message(uuid, row.time, message.text):
                self._report.skipped[FORGOTTEN] += 1
            elif not message.text:
                self._report.skipped["no text"] += 1
            else:
                yield Selected(message, row.fact)

    def _message(self, uuid: str, row: StagedRow, others_present: str | None, signatures: Signatures) -> Message:
        """Make a row into a message, and decide whose words it holds."""
        own = row.who in self._owners.speakers
        speaker = self._names[row.who]
        text = row.text
        if own and row.kind == MAIL:
            text = signatures.strip(text)
        if own and self._drafts.source_of(text, row.time, _SHARE_THAT_IS_A_DRAFT) is not None:
            # The owner sent it, but the twin wrote it.
            own = False
            speaker = ASSISTANT
        return Message(
            uuid=uuid,
            external_id=row.external_id,
            kind=row.kind,
            speaker=speaker,
            recipients=row.recipients or others_present,
            heading=row.heading,
            text=text,
            written_at=row.time,
            own=own,
            voice=own and row.kind != TABLE,
            private=bool(row.private) or self._settings.private,
        )


def _with_uuids(key: str, rows: Iterator[StagedRow]) -> Iterator[tuple[str, StagedRow]]:
    """Pair each row with its UUID. Rows without an id are numbered: "yes" twice in a minute is two messages."""
    conversation = short_hash(key, 5)
    time = None
    repeats: dict[tuple[int, str | None], int] = {}
    for row in rows:
        if row.uuid is not None:
            yield row.uuid, row
            continue
        if row.time != time:
            time = row.time
            repeats = {}
        number = repeats.get((row.file, row.content), 0) + 1
        repeats[row.file, row.content] = number
        yield f"{row.content}:{conversation}.{number}", row
