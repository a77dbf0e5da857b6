"""The names of subjects: which exist, how a new one is spelled, and filing claims under them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence

from digital_twin.store import meta
from digital_twin.store.audience import Audience

MAX_SUBJECT_CHARS = 60
MAX_ALSO = 20
MAX_ALSO_CHARS = 40


def in_use(db: sqlite3.Connection, audience: Audience) -> list[str]:
    """Return the subjects of current and waiting claims, the most used first. It heeds privacy, but not shares."""
    has_evidence = (
        "SELECT 1 FROM evidence AS e CROSS JOIN messages AS m ON m.id = e.message_id"
        f" WHERE e.observation_id = o.id AND {audience.sql('m')}"
    )
    rows = db.execute(
        "SELECT subject FROM (SELECT subject FROM observations AS o"
        f" WHERE subject NOT NULL AND status = 'active' AND {audience.sql('o')} AND EXISTS ({has_evidence})"
        f" UNION ALL SELECT subject FROM candidates WHERE status = 'pending' AND subject NOT NULL AND {audience.sql()})"
        " GROUP BY subject ORDER BY count(*) DESC, subject"
    )
    return [subject for (subject,) in rows]


def spelled_as(name: str, existing: Iterable[str]) -> str:
    """Return the existing subject that differs from the name at most in capitals or underscores, or else the name."""
    return next((each for each in existing if _folded(each) == _folded(name)), name)


def joined_words(stored: str | None, more: str | None) -> str | None:
    """Return two lists of other words as one, in the form in which they are stored."""
    words = [word for listed in (stored, more) if listed for word in listed.split(", ")]
    return ", ".join(list(dict.fromkeys(words))[:MAX_ALSO]) or None


def file_under(db: sqlite3.Connection, observation_ids: Sequence[int], subject: str) -> None:
    """Move the claims to the subject, with what they replaced, so that a page keeps its history."""
    for each in observation_ids:
        db.execute(
            "WITH RECURSIVE behind (id) AS (SELECT ? UNION SELECT to_id FROM links JOIN behind ON from_id = behind.id"
            " WHERE kind = 'supersedes') UPDATE observations SET subject = ? WHERE id IN behind",
            (each, subject),
        )
    meta.touch_model(db)


def add_words(db: sqlite3.Connection, observation_ids: Sequence[int], also: str) -> None:
    for each in observation_ids:
        (stored,) = db.execute("SELECT also FROM observations WHERE id = ?", (each,)).fetchone()
        db.execute("UPDATE observations SET also = ? WHERE id = ?", (joined_words(stored, also), each))
    meta.touch_model(db)


def withdraw_page_words(db: sqlite3.Connection, going_ids: Sequence[int]) -> None:
    """Take back the words that other claims got together with these, since they may tell of them.

    A claim keeps the words that it was proposed with.
    """
    withdrawn: dict[str, set[str]] = {}
    for each in going_ids:
        for subject, also in db.execute("SELECT subject, also FROM observations WHERE id = ?", (each,)):
            if subject and also:
                withdrawn.setdefault(subject, set()).update(also.split(", "))
    if not withdrawn:
        return
    proposed: dict[int, list[str]] = {}
    for key, also in db.execute("SELECT observation_id, also FROM candidates WHERE also NOT NULL"):
        proposed.setdefault(key, []).extend(also.split(", "))
    for subject, words in withdrawn.items():
        rows = db.execute("SELECT id, also FROM observations WHERE subject = ? AND also NOT NULL", (subject,))
        for key, also in rows.fetchall():
            kept = [word for word in also.split(", ") if word not in words or word in proposed.get(key, ())]
            db.execute("UPDATE observations SET also = ? WHERE id = ?", (", ".join(kept) or None, key))


def _folded(name: str) -> str:
    return name.replace("_", " ").casefold()
