"""Decide what becomes of the stored messages that the importers did not yield again."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from digital_twin.importers import replies, walk
from digital_twin.importers.entries import MAIL, OWNER, PROSE, TURNS
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest import overlap, wording
from digital_twin.ingest.mending import still_there
from digital_twin.ingest.mending.changes import Changes, Removal, Revision
from digital_twin.ingest.options import Settings
from digital_twin.ingest.staging import short_hash
from digital_twin.sessions import imported, people
from digital_twin.sessions.imported import Row
from digital_twin.store.ledger import Ledger, tokens
from digital_twin.text import squeeze

_ENDS_IN_HEADERS = re.compile(r"^[ \t]*To:.*\n(?:.+\n){0,20}[ \t]*cc:", re.IGNORECASE | re.MULTILINE)
_TELLING_WORDS = {PROSE: 6, **dict.fromkeys(TURNS, 3)}  # Fewer may be in a file by chance.


@dataclass
class Reading:
    """How the reading of a source went, as far as that explains why a stored message was not among what was read."""

    refused: set[str] = field(default_factory=set)  # the labels of files
    damaged: set[str] = field(default_factory=set)
    with_turns: set[str] = field(default_factory=set)
    ownerless: set[str] = field(default_factory=set)  # the formats in which the owner was not found
    other_people: set[str] = field(default_factory=set)  # the speakers who were not taken for the owner
    seen_live: set[str] = field(default_factory=set)  # the keys of conversations that were skipped for that


class Leftovers:
    """`was_read` says whether a stored message, given by its id, was yielded again."""

    def __init__(
        self, db: sqlite3.Connection, rows: Sequence[Row], was_read: Callable[[int], bool], changes: Changes
    ) -> None:
        self._db = db
        self._rows = rows
        self._was_read = was_read
        self._changes = changes
        self._passed_over: set[int] = set()
        self._aliases = set(map(people.fold, people.owner_aliases(db)))

    def look_in(self, files: Iterable[walk.Found], reading: Reading, settings: Settings) -> None:
        """Find those that the files still hold, and that the importers therefore passed over."""
        rows = [row for row in self._rows if settings.covers(row.written_at) and not _is_explained(row, reading)]
        mails = {row.external_id: row.id for row in rows if row.kind == MAIL and row.external_id}
        search = still_there.Search([row for row in rows if row.kind == PROSE or (row.own and row.kind != MAIL)])
        for found in files if rows else ():
            if found.format == "git" and found.file.label in reading.damaged:
                return  # Without their history, the documents only seem to be nobody's.
            if found.fault or found.format == "git" or found.file.label in reading.damaged:
                continue
            with suppress(*walk.READ_ERRORS):
                if found.format != "mail":
                    held = search.held_by(found.file)
                    self._passed_over.update(
                        row.id for row in held if self._is_passed_over(row, found.file.label, reading, settings)
                    )
                elif mails and found.file.label not in reading.refused:
                    self._passed_over.update(mails[each] for each in still_there.mail_ids(found.file) if each in mails)

    def decide(self, ledger: Ledger, signatures: Signatures) -> list[Row]:
        """Plan their changes, and return those of the owner's that stay although no file vouches for them."""
        turns = [row for row in self._rows if row.kind in TURNS and overlap.has_minute(row.written_at)]
        at_once = imported.said_at(self._db, {(row.speaker, row.written_at) for row in turns})
        unchecked = []
        for row in self._rows:
            others = imported.rows(self._db, at_once.get((row.speaker, row.written_at), []))
            if survivor := next(self._repeated_by(row, others), None):
                self._changes.removals[row.id] = Removal(survivor.id)
            elif row.id in self._passed_over and (row.own or row.kind == PROSE):
                self._changes.removals[row.id] = Removal()
            elif row.kind == MAIL and ledger.has_message(row.uuid, row.written_at, row.text):
                self._changes.removals[row.id] = Removal()  # It is a copy of one that was forgotten.
            elif row.own and row.kind == MAIL:
                self._cut(row, signatures)
                unchecked.append(row)
            elif row.own:
                unchecked.append(row)
        return unchecked

    def _is_passed_over(self, row: Row, label: str, reading: Reading, settings: Settings) -> bool:
        """Judge a message whose words are in the file with that label."""
        is_telling = len(tokens(row.text)) >= _TELLING_WORDS.get(row.kind, 0)
        if row.kind != PROSE:
            return is_telling and label not in reading.refused and not self._is_said_again(row)
        is_its_file = row.key.endswith(short_hash(label, 16))
        is_vouched_for = settings.mine or (row.speaker != OWNER and people.fold(row.speaker) not in self._aliases)
        if row.own and is_vouched_for and label not in reading.with_turns:
            return is_its_file and self._is_said_again(row)
        return is_its_file or is_telling

    def _is_said_again(self, row: Row) -> bool:
        """Return whether its words are in a message that was read: one of the owner's, if it is a passage."""
        query = "SELECT id, own FROM messages WHERE source_id = ? AND instr(text, ?)"
        holders = self._db.execute(query, (row.source_id, row.text))
        return any(self._was_read(message_id) and (own or row.kind != PROSE) for message_id, own in holders)

    def _repeated_by(self, row: Row, at_once: list[Row]) -> Iterator[Row]:
        """Yield the messages that stay and are the same as this one, among those of its speaker and time."""
        for other in sorted(at_once, key=lambda each: not self._was_read(each.id)):
            if other.id == row.id or other.id in self._changes.removals or other.kind != row.kind:
                continue
            is_read = self._was_read(other.id)
            text = self._changes.revisions.get(other.id, other).text
            if row.kind != MAIL:
                is_new_wording = is_read and other.key == row.key and other.stored_at > row.stored_at
                is_same = is_new_wording and wording.overlap(row.text, text)
            elif is_read and (row.id in self._passed_over or not row.external_id):
                is_same = other.heading == row.heading and wording.overlap(row.text, text)
            else:
                is_addressed_alike = (other.heading, other.recipients) == (row.heading, row.recipients)
                is_same = (is_read or other.id < row.id) and is_addressed_alike and _says_the_same(row, other, text)
            if is_same:
                yield other

    def _cut(self, row: Row, signatures: Signatures) -> None:
        """Mend a mail of the owner's from its stored text."""
        reply = replies.split(row.text)
        if not reply.quotes_others and _ENDS_IN_HEADERS.search(row.text[-2000:]):
            reply = replies.split(f"{row.text}\nSubject: ")  # The first importers cut some runs of headers here.
        if not reply.quotes_others:
            return
        if own := signatures.strip(reply.own):
            self._changes.revisions[row.id] = Revision(own, row.speaker, own=True)
        else:
            self._changes.removals[row.id] = Removal()


def _is_explained(row: Row, reading: Reading) -> bool:
    """Return whether a turn was left out for a reason that says nothing against it."""
    if row.kind == PROSE:
        return False
    is_unrecognised = row.key.partition(":")[0] in reading.ownerless or (
        row.own and row.speaker in reading.other_people
    )
    return is_unrecognised or row.key in reading.seen_live


def _says_the_same(row: Row, other: Row, its_new_text: str) -> bool:
    own = squeeze(replies.split(row.text).own)
    return squeeze(row.text) == squeeze(other.text) or (bool(own) and own == squeeze(replies.split(its_new_text).own))
