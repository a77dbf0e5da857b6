"""Thread mails that have no reply headers, by their subject and their people."""

from __future__ import annotations

import sqlite3
from collections import deque
from datetime import date
from itertools import groupby

from digital_twin.importers.chat import FORWARDED
from digital_twin.ingest.mail import index
from digital_twin.ingest.mail.index import Mail
from digital_twin.store.audience import PUBLIC

_LOOKED_BACK = 200
_DAYS_WITHOUT_SUBJECT = 2


def join(scratch: sqlite3.Connection) -> None:
    """Move each answer that starts a conversation into that of the latest mail which it could answer.

    A stored conversation keeps its key if it can, and a private one is never joined to another that is stored.
    """
    stored = {key for (key,) in scratch.execute("SELECT DISTINCT conversation FROM mail WHERE id < 0")}
    private = {
        key for (key,) in scratch.execute(f"SELECT DISTINCT conversation FROM mail WHERE {PUBLIC.withheld_sql()}")
    }
    moves: dict[str, str] = {}
    mails = index.select(
        scratch, "WHERE time NOTNULL AND NOT is_quote AND sender != ? ORDER BY subject, time", FORWARDED
    )
    for _, group in groupby(mails, key=lambda mail: mail.subject):
        earlier: deque[Mail] = deque(maxlen=_LOOKED_BACK)
        for mail in group:
            is_adrift = mail.is_answer and mail.conversation == mail.uuid
            parent = next((each for each in earlier if _answers(mail, each)), None) if is_adrift else None
            if parent:
                ours, theirs = _followed(moves, mail.conversation), _followed(moves, parent.conversation)
                if ours in stored and theirs not in stored:
                    moves[theirs] = ours
                elif ours != theirs and (ours not in stored or private.isdisjoint((ours, theirs))):
                    moves[ours] = theirs
            earlier.appendleft(mail)
    changes = [(_followed(moves, key), key) for key in moves]
    for table in ("staged", "mail"):
        scratch.executemany(f"UPDATE {table} SET conversation = ? WHERE conversation = ?", changes)


def _answers(mail: Mail, earlier: Mail) -> bool:
    if mail.uuid == earlier.uuid:
        return False
    people = {earlier.sender, *earlier.recipients.split()}
    if mail.sender not in people or people.isdisjoint(set(mail.recipients.split()) - {mail.sender}):
        return False
    days = (_day(mail) - _day(earlier)).days
    return days <= (index.THREAD_DAYS if mail.subject else _DAYS_WITHOUT_SUBJECT)


def _day(mail: Mail) -> date:
    return date.fromisoformat((mail.time or "")[:10])


def _followed(moves: dict[str, str], key: str) -> str:
    while key in moves:
        key = moves[key]
    return key
