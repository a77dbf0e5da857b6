"""Decide which staged entries become messages, in which conversation, and under which UUID."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from digital_twin.drafting.fingerprints import DraftIndex
from digital_twin.importers.entries import ASSISTANT, CHAT, MAIL, SPEECH, TABLE, TURNS
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest import forgotten, overlap
from digital_twin.ingest.find_owner import Owners
from digital_twin.ingest.options import FORGOTTEN, Report, Settings
from digital_twin.ingest.staging import StagedRow, Staging, as_recipients, short_hash
from digital_twin.sessions import imported, session_table, sources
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
                self._report.skipped["mail in a thread that you never wrote in"] += 1 + sum(1 for _ in rows)
                continue
            recipients = self._recipients_by_speaker(present)
            rows = chain([first], rows)
            if first.by_file and first.kind in TURNS and first.content and overlap.has_minute(first.time):
                key, identified = self._aligned(staged_key, present, recipients)
            else:
                key = self._stored_key(staged_key, recipients) if first.by_file else staged_key
                identified = _with_uuids(key, rows)
            is_talk = first.kind in (CHAT, SPEECH)
            if staged_key in erased or (is_talk and self._is_with_forgotten_people(staged_key, present)):
                self._report.skipped[FORGOTTEN] += sum(1 for _ in rows)
                continue
            messages = self._messages(identified, recipients, signatures, private=key in self._private_keys)
            yield Conversation(key, staged_key, first.title, bool(first.by_file), messages)

    def _others(self, present: list[int]) -> set[str]:
        return {
            self._names[who] for who in present if who not in self._owners.speakers and not self._is_only_quoted(who)
        }

    def _is_with_forgotten_people(self, key: str, present: list[int]) -> bool:
        """Return whether the owner talks to nobody else in it. Where only the owner speaks, its title tells."""
        if not self._ledger:
            return False
        owners = {self._names[who] for who in self._owners.speakers}
        others = self._others(present) | (self._staging.left_out.get(key, set()) - owners)
        return forgotten.are_all_forgotten(self._ledger, others) if others else key in self._staging.forgotten_titles

    def _aligned(
        self, staged_key: str, present: list[int], recipients: dict[int, str | None]
    ) -> tuple[str, Iterator[tuple[str, StagedRow]]]:
        """Return the key of the chat that this file continues or begins, and its rows under their UUIDs there."""
        if not imported.any_stored(self._db) and not self._ledger:
            return staged_key, _with_uuids(staged_key, self._staging.rows(staged_key))
        turns = [
            overlap.Turn(
                overlap.minute_of(row.time or ""),
                (row.content or "").partition("#")[2],
                self._names[row.who],
                recipients[row.who],
                len(row.text) >= overlap.TELLING_CHARS,
            )
            for row in self._staging.rows(staged_key)
        ]
        found = overlap.find(self._db, turns, staged_key)
        key = found.key or staged_key
        if found.key is None and self._holds_another_chat(staged_key, turns, present):
            key = f"{staged_key}.{short_hash(f'{turns[0].minute} {turns[0].digest} {turns[-1].digest}', 5)}"
        shifts = {0, *(match.shift for match in found.matches.values())}
        if self._ledger and len(found.matches) < len(turns):
            unmatched = (row for place, row in enumerate(self._staging.rows(staged_key)) if place not in found.matches)
            shifts |= forgotten.shifts_of(self._ledger, unmatched, len(turns) - len(found.matches))
        return key, self._by_stored_clock(key, self._staging.rows(staged_key), found.matches, shifts)

    def _holds_another_chat(self, key: str, turns: list[overlap.Turn], present: list[int]) -> bool:
        """Return whether a file that shares too little with its stored self has been replaced by another chat."""
        before, now = imported.speakers(self._db, key), self._others(present)
        return bool(before and now and before.isdisjoint(now)) or overlap.in_common(self._db, key, turns, 0) > 1

    def _by_stored_clock(
        self, key: str, rows: Iterator[StagedRow], matches: dict[int, overlap.Match], shifts: set[int]
    ) -> Iterator[tuple[str, StagedRow]]:
        """Yield the rows that were not forgotten. A new one is shifted as the stored one before it was."""
        numbering = _Numbering(key)
        shift = matches[min(matches)].shift if matches else 0
        wider = shifts | {each + hours for each in shifts for hours in overlap.SUMMER_TIME}
        for place, row in enumerate(rows):
            match = matches.get(place)
            shift = match.shift if match else shift
            moved = _moved(row, shift)
            uuid = numbering.next(moved)
            suspected = wider if len(row.text) >= overlap.TELLING_CHARS else shifts
            if match:
                yield match.uuid, moved
            elif self._ledger and forgotten.was_said(self._ledger, row, suspected):
                self._report.skipped[FORGOTTEN] += 1
            else:
                yield uuid, moved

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
        self,
        rows: Iterator[tuple[str, StagedRow]],
        recipients: dict[int, str | None],
        signatures: Signatures,
        *,
        private: bool,
    ) -> Iterator[Selected]:
        for uuid, row in rows:
            message = self._message(
                uuid, row._replace(private=True) if private else row, recipients[row.who], signatures
            )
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


class _Numbering:
    """Gives a conversation's rows UUIDs. Those without an id are numbered: "yes" twice in a minute is two."""

    def __init__(self, key: str) -> None:
        self._conversation = short_hash(key, 5)
        self._time: str | None = None
        self._repeats: dict[tuple[int, str | None], int] = {}

    def next(self, row: StagedRow) -> str:
        if row.uuid is not None:
            return row.uuid
        if row.time != self._time:
            self._time = row.time
            self._repeats = {}
        number = self._repeats.get((row.file, row.content), 0) + 1
        self._repeats[row.file, row.content] = number
        return f"{row.content}:{self._conversation}.{number}"


def _with_uuids(key: str, rows: Iterator[StagedRow]) -> Iterator[tuple[str, StagedRow]]:
    numbering = _Numbering(key)
    return ((numbering.next(row), row) for row in rows)


def _moved(row: StagedRow, shift: int) -> StagedRow:
    if not shift or not row.time or not row.content or not overlap.has_minute(row.time):
        return row
    return row._replace(time=overlap.shifted(row.time, shift), content=overlap.shifted(row.content, shift))
