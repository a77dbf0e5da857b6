"""A scratch table that describes each staged mail, and each stored one of about the same time."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

from digital_twin.importers.chat import FORWARDED
from digital_twin.importers.entries import MAIL
from digital_twin.importers.formats.mail import quoted
from digital_twin.ingest.staging import Staging, mail_uuid, short_hash

THREAD_DAYS = 60
OPENING_CHARS = 80
OPENING_WITHIN = 400
_NOT_LETTERS = re.compile(r"[\W_]+")
# "Re:", "AW:", "回复：" and the like, and a list's "[tag]".
_PREFIXES = re.compile(r"(?:\[[^\]]{0,40}\] ?|([^\W\d]{1,5})(?:\[\d+\])? ?[:：] ?)*")


class Mail(NamedTuple):
    id: int  # a staged row's, or minus a stored message's
    uuid: str | None
    conversation: str
    time: str | None
    own: bool
    private: bool
    sender: str
    recipients: str  # addresses, sorted and parted by spaces
    subject: str  # without its prefixes
    is_answer: bool  # whether its subject has a prefix
    opening: str  # its first letters
    digest: str  # of its whole text
    is_quote: bool
    original: str | None  # the UUID of the mail that it is a quotation of, if that is known
    carrier: int | None  # the staged mail that quoted or forwarded it

    @property
    def is_stored(self) -> bool:
        return self.id < 0


_COLUMNS = ", ".join(Mail._fields)


def build(db: sqlite3.Connection, staging: Staging, owners: set[int]) -> None:
    scratch = staging.db
    scratch.execute(f"CREATE TABLE mail (id INTEGER PRIMARY KEY, {', '.join(Mail._fields[1:])})")
    insert = f"INSERT INTO mail VALUES ({', '.join('?' * len(Mail._fields))})"
    scratch.executemany(insert, _staged(staging, owners))
    first, last = scratch.execute("SELECT min(time), max(time) FROM mail").fetchone()
    scratch.executemany(insert, _stored(db, first, last))
    for number, columns in enumerate(("uuid", "opening, time", "conversation, time")):
        scratch.execute(f"CREATE INDEX mail_{number} ON mail ({columns})")


def select(scratch: sqlite3.Connection, clauses: str, *values: object) -> Iterator[Mail]:
    return map(Mail._make, scratch.execute(f"SELECT {_COLUMNS} FROM mail {clauses}", values))


def correspondents(db: sqlite3.Connection, staging: Staging, owners: set[int]) -> set[str]:
    """Return every address to which the owner wrote, in this import or an earlier one."""
    staged = staging.db.execute("SELECT DISTINCT recipients FROM mail WHERE own")
    stored = db.execute("SELECT DISTINCT recipients FROM messages WHERE own AND kind = ?", (MAIL,))
    found = {address for (listed,) in staged for address in listed.split()}
    return found.union(*(_addresses(listed) for (listed,) in stored))


def letters(text: str) -> str:
    """Return what stays of a text however it is wrapped, quoted or punctuated."""
    return _NOT_LETTERS.sub("", text).lower()


def opening(text: str) -> str:
    return letters(text[:OPENING_WITHIN])[:OPENING_CHARS]


def _staged(staging: Staging, owners: set[int]) -> Iterator[Mail]:
    speakers = list(staging.speakers)
    rows = staging.db.execute(
        "SELECT id, uuid, conversation, time, who, recipients, heading, text, external_id"
        " FROM staged NOT INDEXED WHERE kind = ? ORDER BY id",
        (MAIL,),
    )
    last: Mail | None = None
    for row_id, uuid, key, time, who, *content in rows:
        mail = _describe(row_id, uuid, key, time, who in owners, False, speakers[who].name, *content)
        if not mail.is_quote and mail.sender != FORWARDED:
            last = mail
        elif last and last.subject == mail.subject and time in (last.time, quoted.just_before(last.time)):
            mail = mail._replace(carrier=last.id)
        yield mail


def _stored(db: sqlite3.Connection, first: str | None, last: str | None) -> Iterator[Mail]:
    rows = db.execute(
        "SELECT -m.id, m.uuid, s.key, m.written_at, m.own, m.private, m.speaker, m.recipients, m.heading, m.text,"
        " m.external_id FROM messages AS m CROSS JOIN sessions AS s ON s.id = m.session_id WHERE m.kind = ?"
        " AND (m.written_at IS NULL OR m.written_at BETWEEN date(?, ?) AND date(?, ?))",
        (MAIL, first, f"-{THREAD_DAYS} days", last, f"+{THREAD_DAYS} days"),
    )
    return (_describe(*row) for row in rows)


def _describe(*row: Any) -> Mail:
    row_id, uuid, key, time, own, private, speaker, recipients, heading, text, external_id = row
    heading = (heading or "").lower()
    prefixes = _PREFIXES.match(heading)
    is_quote = (external_id or "").endswith(quoted.SUFFIX)
    original = external_id.removesuffix(quoted.SUFFIX) if is_quote else ""
    return Mail(
        id=row_id,
        uuid=uuid,
        conversation=key,
        time=time,
        own=bool(own),
        private=bool(private),
        sender=_address(speaker),
        recipients=" ".join(sorted(_addresses(recipients))),
        subject=heading[prefixes.end() if prefixes else 0 :].strip(),
        is_answer=bool(prefixes and prefixes[1]),
        opening=opening(text),
        digest=short_hash("".join(text.split()), 8),
        is_quote=is_quote,
        original=mail_uuid(original) if original else None,
        carrier=None,
    )


def _addresses(recipients: str | None) -> set[str]:
    return {_address(label) for label in json.loads(recipients or "[]")}


def _address(label: str) -> str:
    return label.rpartition("<")[2].rstrip(">").lower()
