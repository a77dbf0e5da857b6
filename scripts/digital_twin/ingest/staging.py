"""Entries wait in a scratch database, so that an export of any size can be looked over before it is stored."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakSet

from digital_twin.importers.entries import MAIL, PROSE, TABLE, Entry
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import files
from digital_twin.store.home import Home
from digital_twin.store.sqlite_file import open_file
from digital_twin.text import whole_characters

_ROWS_PER_WRITE = 2000
_CHARS_PER_WRITE = 8 * 2**20
_THREAD_ROUNDS = 12  # Each round halves the way to a thread's first mail.
_LABEL_CHARS = 1000
_sanitize_label = lru_cache(maxsize=64)(sanitize)  # Every message of a conversation repeats its title.


class Speaker(NamedTuple):
    format: str
    kind: str
    name: str
    address: str | None
    aliases: tuple[str, ...]
    own: bool | None


class StagedRow(NamedTuple):
    """An entry as it waits in the scratch database."""

    conversation: str
    time: str | None
    by_file: bool  # whether the file is the conversation, since the export gives it no id
    file: int
    who: int  # its speaker's number in `Staging.speakers`
    kind: str
    text: str
    uuid: str | None  # where the export gives the entry an id
    content: str | None  # where it does not: what identifies it instead
    external_id: str | None
    title: str | None
    recipients: str | None  # JSON
    heading: str | None
    private: bool
    fact: str | None  # JSON


_COLUMNS = ", ".join(StagedRow._fields)


class Staging:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self._waiting: list[StagedRow] = []
        self._waiting_chars = 0
        self.speakers: dict[Speaker, int] = {}
        self.said: Counter[int] = Counter()
        self.count = 0
        self.left_out: dict[str, set[str]] = {}  # by conversation: who said what was forgotten
        self.forgotten_titles: set[str] = set()  # the conversations that are named after a forgotten person
        for pragma in ("journal_mode = OFF", "synchronous = OFF", "locking_mode = EXCLUSIVE", "cache_size = -32000"):
            db.execute(f"PRAGMA {pragma}")
        db.execute(f"CREATE TABLE staged (id INTEGER PRIMARY KEY, {_COLUMNS})")
        db.execute("BEGIN")

    def add(self, format_name: str, file_number: int, file_label: str, entry: Entry) -> None:
        """Stage one entry, and count it for its speaker."""
        speaker = Speaker(format_name, entry.kind, entry.speaker, entry.address, entry.aliases, entry.own)
        who = self.speakers.setdefault(speaker, len(self.speakers))
        text = sanitize(entry.text).strip()
        self.said[who] += 1
        self.count += 1
        self._waiting_chars += len(text)
        row = StagedRow(
            conversation=conversation_key(format_name, entry, file_label),
            time=entry.time,
            by_file=not entry.conversation,
            file=file_number,
            who=who,
            kind=entry.kind,
            text=text,
            uuid=_key(format_name, entry.uid) if entry.uid else None,
            content=None if entry.uid else _content(format_name, entry, text),
            external_id=_clean(entry.external_id or entry.uid, whole_characters),
            title=_clean(entry.title, _sanitize_label),
            recipients=as_recipients(entry.recipients) if entry.recipients else None,
            heading=_clean(entry.heading, _sanitize_label),
            private=entry.private,
            fact=json.dumps([sanitize(part) for part in entry.fact]) if entry.fact else None,
        )
        self._waiting.append(row)
        if len(self._waiting) >= _ROWS_PER_WRITE or self._waiting_chars >= _CHARS_PER_WRITE:
            self._write()

    def seal(self) -> None:
        """Finish staging, and join each mail that names only its parent to that mail's thread."""
        self._write()
        self.db.execute(f"CREATE INDEX mails ON staged (uuid, conversation) WHERE kind = '{MAIL}'")
        parent = f"SELECT p.conversation FROM staged AS p WHERE p.kind = '{MAIL}' AND p.uuid = staged.conversation"
        for _ in range(_THREAD_ROUNDS):
            moved = self.db.execute(
                f"UPDATE staged INDEXED BY mails SET conversation = ({parent})"
                f" WHERE kind = '{MAIL}' AND conversation != ({parent})"
            )
            if not moved.rowcount:
                break
        self.db.execute("CREATE INDEX in_order ON staged (conversation, time, id, who)")

    def conversations(self) -> Iterator[str]:
        return (key for (key,) in self._read("SELECT DISTINCT conversation FROM staged ORDER BY conversation"))

    def speakers_in(self, conversation: str) -> list[int]:
        return [
            who for (who,) in self.db.execute("SELECT DISTINCT who FROM staged WHERE conversation = ?", [conversation])
        ]

    def rows(self, conversation: str) -> Iterator[StagedRow]:
        """Return a conversation's entries, oldest first."""
        query = f"SELECT {_COLUMNS} FROM staged WHERE conversation = ? ORDER BY time, id"
        return map(StagedRow._make, self._read(query, conversation))

    def mails_by(self, speakers: set[int]) -> Iterator[str]:
        """Yield the text of each mail that one of these speakers sent."""
        rows = self.db.execute(f"SELECT who, uuid, id FROM staged INDEXED BY mails WHERE kind = '{MAIL}'")
        distinct = {uuid or row_id: row_id for who, uuid, row_id in rows if who in speakers}
        seen: set[int] = set()  # The same mail in two folders is one mail, not a repeated signature.
        for row_id in distinct.values():
            time, text = self.db.execute("SELECT time, text FROM staged WHERE id = ?", (row_id,)).fetchone()
            if (copy := hash((time, text))) not in seen:
                seen.add(copy)
                yield text

    def close(self) -> None:
        """A query that was left half read keeps the file open, and Windows deletes no open file."""
        for cursor in self._cursors:
            cursor.close()

    def _read(self, query: str, *values: str) -> sqlite3.Cursor:
        cursor = self.db.execute(query, values)
        self._cursors.add(cursor)
        return cursor

    def _write(self) -> None:
        places = ", ".join("?" for _ in StagedRow._fields)
        self.db.executemany(f"INSERT INTO staged ({_COLUMNS}) VALUES ({places})", self._waiting)
        self._waiting, self._waiting_chars = [], 0


@contextmanager
def scratch(home: Home) -> Iterator[Staging]:
    """Open an empty scratch database.

    It lies inside the home, and where the system allows it has no name, so that a kill leaves nothing behind.
    """
    files.remove_abandoned(home.db, older_than_seconds=24 * 3600)
    path = files.write_aside(os.path.join(home.db, "import"), b"", sync=False)
    try:
        with open_file(path) as db, closing(Staging(db)) as staging:
            _unlink_scratch_files(home)
            yield staging
    finally:
        files.remove(path)


def _unlink_scratch_files(home: Home) -> None:
    """Windows refuses for those in use, so there only what a killed import left goes. An empty one is not yet open."""
    for path in Path(home.db).glob(".import.*.tmp"):
        with suppress(PermissionError, FileNotFoundError):
            if path.stat().st_size:
                path.unlink()


def as_recipients(labels: Iterable[str]) -> str | None:
    """Return the labels as the JSON list that a message stores, or None if there are none."""
    listed = [whole_characters(label) for label in labels]
    return json.dumps(listed, ensure_ascii=False) if listed else None


def short_hash(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()


def conversation_key(format_name: str, entry: Entry, file_label: str) -> str:
    """Return the key under which an entry's conversation is stored.

    Paths and thread names hold people's names, so they are hashed. A mail's thread must match its parent's UUID.
    """
    identity = entry.conversation or file_label
    if entry.kind == MAIL and entry.conversation:
        return _key(format_name, identity)
    return _key(format_name, short_hash(identity, 16))


def mail_uuid(message_id: str) -> str:
    return _key("mail", message_id)


def _key(format_name: str, identity: str) -> str:
    if len(identity) > 60 or not identity.isprintable():
        identity = short_hash(identity, 16)
    return f"{format_name}:{identity}"


def _content(format_name: str, entry: Entry, text: str) -> str:
    """Return what identifies an entry that has no id.

    It starts with the time, so that a long chat's UUIDs lie together in their index.
    """
    # A document's date may change with any edit, and its passages are the same ones still.
    time = "" if entry.kind in (PROSE, TABLE) else entry.time or ""
    # A contact may be renamed between exports, so a time, where there is one, stands in for the speaker.
    speaker = "" if "T" in time else entry.speaker
    words = " ".join(text.split())
    return f"{time[:19]}#{short_hash(f'{format_name} {speaker} {entry.external_id} {words}', 8)}"


def _clean(text: str | None, cleaner: Callable[[str], str]) -> str | None:
    return cleaner(str(text)[:_LABEL_CHARS]) if text else None
