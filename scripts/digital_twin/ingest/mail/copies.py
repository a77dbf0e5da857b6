"""One mail in several folders, or under a new id, is one mail."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from digital_twin.ingest.mail import index
from digital_twin.ingest.mail.index import Mail
from digital_twin.store.ledger import Ledger

_WIDEST_ZONE = timedelta(hours=14)
_TELLING_LETTERS = 40


def unite(scratch: sqlite3.Connection, ledger: Ledger) -> None:
    """Give all copies of a mail one UUID and one conversation."""
    scratch.execute("CREATE TABLE copy (id INTEGER PRIMARY KEY, uuid, conversation)")
    mails = index.select(
        scratch, "WHERE NOT is_quote ORDER BY sender, subject, recipients, substr(time, 15, 5), time, id"
    )
    for alike in _sent_at_once(mails):
        stored = sorted((mail for mail in alike if mail.is_stored), key=lambda mail: -mail.id)
        by_text: dict[tuple[str, str | None], list[Mail]] = {}
        for mail in alike:
            if not mail.is_stored:
                by_text.setdefault((mail.digest, _telling_time(mail)), []).append(mail)
        for copies in by_text.values():
            kept = _kept(copies, stored, ledger)
            changed = [(mail.id, kept.uuid, kept.conversation) for mail in copies if mail.id != kept.id]
            scratch.executemany("INSERT INTO copy VALUES (?, ?, ?)", changed)
    for table in ("staged", "mail"):
        scratch.execute(
            f"UPDATE {table} SET (uuid, conversation) = (SELECT uuid, conversation FROM copy WHERE id = {table}.id)"
            " WHERE id IN (SELECT id FROM copy)"
        )


def _sent_at_once(mails: Iterable[Mail]) -> Iterator[list[Mail]]:
    """Group mails with one envelope and time. An export that mistakes the zone moves a copy by whole hours."""
    group: list[Mail] = []
    for mail in mails:
        if group and not (_envelope(mail) == _envelope(group[0]) and _is_within_a_zone(group[0].time, mail.time)):
            yield group
            group = []
        group.append(mail)
    yield group


def _envelope(mail: Mail) -> tuple[str, ...]:
    return mail.sender, mail.subject, mail.recipients, (mail.time or "")[14:19]


def _is_within_a_zone(earlier: str | None, later: str | None) -> bool:
    if earlier is None or later is None:
        return earlier == later
    return datetime.fromisoformat(later[:19]) - datetime.fromisoformat(earlier[:19]) <= _WIDEST_ZONE


def _telling_time(mail: Mail) -> str | None:
    """Return the time of a mail so short that it may well be sent again some hours later."""
    return mail.time if len(mail.opening) < _TELLING_LETTERS else None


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
        return _telling_time(stored) == _telling_time(staged)
    is_signed = stored.own and stored.time and stored.time == staged.time and stored.opening
    return bool(is_signed) and staged.opening.startswith(stored.opening)
