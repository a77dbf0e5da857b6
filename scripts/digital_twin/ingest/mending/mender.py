"""Mend one source: compare what is read with what is stored, and change the stored messages once the new ones are in.

In that order, an interruption leaves at worst some doubles, and the source stays due until the last step.
"""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Iterator

from digital_twin.importers import walk
from digital_twin.importers.entries import MAIL, PROSE, TURNS
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest import wording
from digital_twin.ingest.guard import Guard
from digital_twin.ingest.mending.changes import Changes, Revision
from digital_twin.ingest.mending.leftovers import Leftovers, Reading
from digital_twin.ingest.options import Report, Settings
from digital_twin.ingest.selection import Conversation, Selected
from digital_twin.ingest.writer import REST_SECONDS
from digital_twin.recall import index
from digital_twin.sessions import imported, sources
from digital_twin.sessions.imported import Message, Row
from digital_twin.store import audit, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.store.ledger import Ledger
from digital_twin.text import counted, squeeze

_CHANGES_PER_TRANSACTION = 200
_KINDS = (*TURNS, PROSE)


class Mender:
    def __init__(self, home: Home, db: sqlite3.Connection, source: sources.Source, settings: Settings) -> None:
        self.reading = Reading()
        self._home = home
        self._db = db
        self._source = source
        self._settings = settings
        self._changes = Changes()
        self._read: set[int] = set()
        self._last_id = db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0]
        hidden = f"SELECT text FROM messages WHERE source_id = ? AND {PUBLIC.withheld_sql()}"
        self._hidden = wording.Wording(
            [] if settings.private else (text for (text,) in db.execute(hidden, [source.id]))
        )

    def watch(self, conversation: Conversation) -> Conversation:
        """Return the conversation, whose messages will be compared with the stored ones as they pass."""
        return conversation._replace(messages=self._compared(conversation))

    def finish(self, files: Iterable[walk.Found] | None, guard: Guard, report: Report) -> None:
        """Make the changes, or only count them if the guard has no source. `files` is None if the source is gone."""
        stored = self._db.execute("SELECT id, kind FROM messages WHERE source_id = ? ORDER BY id", [self._source.id])
        left = imported.rows(self._db, [each for each, kind in stored if kind in _KINDS and not self._was_read(each)])
        leftovers = Leftovers(self._db, left, self._was_read, self._changes)
        leftovers.look_in(files or (), self.reading, self._settings)
        unchecked = leftovers.decide(Ledger(self._home), Signatures(meta.get(self._db, MetaKey.SIGNATURES, [])))
        self._changes.count(report.mended)
        if unchecked:
            report.unmended.append({"path": self._source.path, "cause": _shortfall(unchecked, is_gone=files is None)})
        if guard.source_id:
            may_go_further = files is None or self.reading.ownerless or self.reading.damaged
            self._make_changes(guard, report, in_part=bool(unchecked and may_go_further))

    def _was_read(self, message_id: int) -> bool:
        return message_id > self._last_id or message_id in self._read

    def _compared(self, conversation: Conversation) -> Iterator[Selected]:
        for message, fact in conversation.messages:
            row = imported.row_of(self._db, message.uuid)
            if row is None and self._hidden.holds(message.text):
                message = message._replace(private=True)  # It is cut from a message that the owner hid.
            elif row and row.kind in _KINDS and not self._was_read(row.id):
                self._read.add(row.id)
                self._compare(row, message)
            yield Selected(message, fact)

    def _compare(self, row: Row, message: Message) -> None:
        # Other words altogether are an edit in a newer export, which an import does not follow.
        is_cut_anew = squeeze(row.text) != squeeze(message.text) and wording.overlap(row.text, message.text)
        # Under the same name it is the owner's by their own word, such as --mine.
        is_disowned = row.own and not message.own and row.speaker != message.speaker
        if is_cut_anew or is_disowned:
            self._changes.revisions[row.id] = Revision(
                text=message.text if is_cut_anew else row.text,
                speaker=message.speaker if is_disowned else row.speaker,
                own=(row.own or message.own) and not is_disowned,
            )

    def _make_changes(self, guard: Guard, report: Report, *, in_part: bool) -> None:
        message_ids = self._changes.ids()
        for start in range(0, len(message_ids), _CHANGES_PER_TRANSACTION):
            time.sleep(REST_SECONDS if start else 0)
            with guard.writing():
                self._changes.make(self._db, message_ids[start : start + _CHANGES_PER_TRANSACTION], report.mended)
        index.discard(self._home)  # It only ever adds messages. An interrupted mending may have changed some, too.
        with guard.writing():
            sources.mark_mended(self._db, self._source.id, in_part=in_part)
            audit.note(self._db, "owner", "mend", self._source.id)


def _shortfall(unchecked: list[Row], *, is_gone: bool) -> str:
    mails = sum(row.kind == MAIL for row in unchecked)
    said = ["It can no longer be read." if is_gone else "Not all that was stored of it could be read again."]
    if mails:
        said.append(f"Of your mail, {counted(mails, 'message')} could be checked only from the stored text.")
    if others := len(unchecked) - mails:
        said.append(f"{counted(others, 'message')} taken as yours could not be checked.")
    if is_gone:
        said.append("If you put it back, `twin refresh` mends the rest.")
    return " ".join(said)
