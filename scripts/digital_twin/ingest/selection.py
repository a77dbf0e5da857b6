"""Decide which staged entries become messages, and whose words they hold."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from digital_twin.drafting.fingerprints import SHARE_THAT_IS_A_DRAFT, DraftIndex
from digital_twin.importers.entries import ASSISTANT, CHAT, MAIL, SPEECH, TABLE, TURNS
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest import forgotten, mail
from digital_twin.ingest.find_owner import Owners
from digital_twin.ingest.options import FORGOTTEN, Report, Settings
from digital_twin.ingest.placing import Cast, Placed, Placer
from digital_twin.ingest.redacted import EarlierRedactions
from digital_twin.ingest.staging import StagedRow, Staging, as_recipients
from digital_twin.sessions import session_table, sources
from digital_twin.sessions.imported import Message
from digital_twin.store.ledger import Ledger
from digital_twin.text import whole_characters

_MAX_RECIPIENTS = 20


class Selected(NamedTuple):
    message: Message
    fact: str | None  # JSON: the trait and value that the message is evidence for


class Conversation(NamedTuple):
    key: str
    staged_key: str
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
        self._private_keys = sources.private_conversations(db)
        self._placer = Placer(db, staging, ledger)
        self._correspondents = mail.reconcile(db, staging, owners.speakers, ledger)
        self._drafts = DraftIndex(db)
        self._speakers = list(staging.speakers)
        self._names = [whole_characters(speaker.name)[:300] or "unknown" for speaker in self._speakers]

    def conversations(self, signatures: Signatures, erased: Collection[str]) -> Iterator[Conversation]:
        """Yield each conversation to store, leaving out the formats in which the owner was not found.

        `erased` holds the staged keys of those that were forgotten while this import was storing them.
        """
        for staged_key in self._staging.conversations():
            present = self._staging.speakers_in(staged_key)
            if self._speakers[present[0]].format in self._owners.unresolved:
                continue
            rows = self._staging.rows(staged_key)
            first = next(rows)
            if first.kind == MAIL and not self._is_wanted_thread(staged_key, present):
                self._report.skipped["mail from someone to whom you never wrote"] += 1 + sum(1 for _ in rows)
                continue
            others = {who for who in present if who not in self._owners.speakers and not self._is_only_quoted(who)}
            is_talk = first.kind in (CHAT, SPEECH)
            if staged_key in erased or (is_talk and self._is_with_forgotten_people(staged_key, others)):
                self._report.skipped[FORGOTTEN] += 1 + sum(1 for _ in rows)
                continue
            cast = Cast(self._names, self._recipients_by_speaker(present), others)
            key, placed = self._placer.place(staged_key, first, chain([first], rows), cast)
            messages = self._messages(placed, cast, signatures, private=key in self._private_keys)
            if first.content and first.kind in TURNS and session_table.by_key(self._db, key) is not None:
                messages = _as_stored(messages, EarlierRedactions(self._db, key))
            yield Conversation(key, staged_key, first.title, bool(first.by_file), messages)

    def _is_with_forgotten_people(self, key: str, others: set[int]) -> bool:
        """Return whether the owner talks to nobody else in it. Where only the owner speaks, its title tells."""
        if not self._ledger:
            return False
        left_out = self._staging.left_out.get(key, set()) - {self._names[who] for who in self._owners.speakers}
        labels = left_out | {self._names[who] for who in others}
        return forgotten.are_all_forgotten(self._ledger, labels) if labels else key in self._staging.forgotten_titles

    def _is_wanted_thread(self, key: str, present: list[int]) -> bool:
        wrote_in_it = not self._owners.speakers.isdisjoint(present)
        is_from_correspondent = any(self._speakers[who].address in self._correspondents for who in present)
        if wrote_in_it or is_from_correspondent:
            return True
        return self._settings.all_mail or session_table.by_key(self._db, key) is not None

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

    def _messages(
        self, rows: Iterator[Placed], cast: Cast, signatures: Signatures, *, private: bool
    ) -> Iterator[Selected]:
        for uuid, row, is_forgotten in rows:
            message = self._message(uuid, row, cast.recipients[row.who], signatures)
            if not self._settings.covers(row.time):
                self._report.skipped["outside --since and --until"] += 1
            elif is_forgotten or self._ledger.has_message(uuid, row.time, message.text):
                self._report.skipped[FORGOTTEN] += 1
            elif not message.text:
                self._report.skipped["no text"] += 1
            else:
                yield Selected(message._replace(private=True) if private else message, row.fact)

    def _message(self, uuid: str, row: StagedRow, others_present: str | None, signatures: Signatures) -> Message:
        """Make a row into a message, and decide whose words it holds."""
        own = row.who in self._owners.speakers
        speaker = self._names[row.who]
        text = row.text
        if own and row.kind == MAIL:
            text = signatures.strip(text)
        if own and self._drafts.source_of(text, row.time, SHARE_THAT_IS_A_DRAFT) is not None:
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


def _as_stored(messages: Iterator[Selected], earlier: EarlierRedactions) -> Iterator[Selected]:
    return (Selected(message._replace(uuid=earlier.uuid_of(message)), fact) for message, fact in messages)
