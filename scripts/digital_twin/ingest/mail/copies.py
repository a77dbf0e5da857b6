"""One mail in several folders, or under a new id, is one mail."""

from __future__ import annotations

import sqlite3
from itertools import groupby

from digital_twin.ingest.mail import index
from digital_twin.ingest.mail.index import Mail
from digital_twin.store.ledger import Ledger

_ENVELOPE = "time, sender, subject, recipients"


def unite(scratch: sqlite3.Connection, ledger: Ledger) -> None:
    """Give all copies of a mail one UUID and one conversation."""
    scratch.execute("CREATE TABLE copy (id INTEGER PRIMARY KEY, uuid, conversation)")
    mails = index.select(scratch, f"WHERE NOT is_quote ORDER BY {_ENVELOPE}, abs(id)")
    for _, group in groupby(mails, key=lambda mail: (mail.time, mail.sender, mail.subject, mail.recipients)):
        alike = list(group)
        stored = [mail for mail in alike if mail.is_stored]
        by_text: dict[str, list[Mail]] = {}
        for mail in alike:
            if not mail.is_stored:
                by_text.setdefault(mail.digest, []).append(mail)
        for copies in by_text.values():
            kept = _kept(copies, stored, ledger)
            changed = [(mail.id, kept.uuid, kept.conversation) for mail in copies if mail.id != kept.id]
            scratch.executemany("INSERT INTO copy VALUES (?, ?, ?)", changed)
    for table in ("staged", "mail"):
        scratch.execute(
            f"UPDATE {table} SET (uuid, conversation) = (SELECT uuid, conversation FROM copy WHERE id = {table}.id)"
            " WHERE id IN (SELECT id FROM copy)"
        )


def _kept(copies: list[Mail], stored: list[Mail], ledger: Ledger) -> Mail:
    """Return the copy that stands for them all: one that was forgotten, else one that is stored, else the first."""
    named = [mail for mail in copies if mail.uuid]
    forgotten = [mail for mail in named if ledger and ledger.has("uuid", mail.uuid or "")]
    uuids = {mail.uuid for mail in named}
    by_id = [mail for mail in stored if mail.uuid in uuids]
    by_words = [mail for mail in stored if _says_the_same(mail, copies[0])]
    return (forgotten or by_id or by_words or named or copies)[0]


def _says_the_same(stored: Mail, staged: Mail) -> bool:
    """Say whether two mails with one envelope are the same. The owner's was stored without its signature."""
    if stored.digest == staged.digest:
        return True
    return bool(stored.own and stored.time and stored.opening) and staged.opening.startswith(stored.opening)
