"""The twin's drafts, fingerprinted so that one which comes back is not taken for the owner's writing."""

from __future__ import annotations

import json
import sqlite3
from binascii import crc32
from collections import Counter
from datetime import date
from itertools import groupby
from typing import NamedTuple

from digital_twin.drafting.edits import Edits
from digital_twin.recall import words
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import TaskKind, TaskStatus

_RUN_WORDS = 3
_TELLING_RUNS = 3  # Fewer shared runs are a turn of phrase, not a copy.
_UNMISTAKABLE_RUNS = 8  # So many mark even a part of a draft, or a draft within a longer text.
_SHORT_DRAFT_DAYS = 30  # "Sounds good" is the twin's only for a while.


class Draft(NamedTuple):
    id: int
    text: str  # empty when only the fingerprint was kept
    runs: list[int]  # the fingerprint: a checksum of each run of words
    private: bool
    created_at: str


def save(
    db: sqlite3.Connection,
    session_id: int | None,
    text: str,
    to: str | None,
    *,
    store_private: bool,
    keep_text: bool = True,
) -> int:
    """Store a draft, and return its id. Without `keep_text`, neither its text nor its recipient is stored."""
    draft_id = meta.new_id(db, "tasks")
    db.execute(
        "INSERT INTO tasks (id, session_id, kind, title, body, details, status, private, created_at, updated_at)"
        " VALUES (:id, :session_id, :kind, :title, :body, :details, :status, :private, :now, :now)",
        {
            "id": draft_id,
            "session_id": session_id,
            "kind": TaskKind.DRAFT,
            "title": to if to and keep_text else "",
            "body": text if keep_text else "",
            "details": json.dumps({"runs": sorted(_runs(text))}),
            "status": TaskStatus.DRAFTED,
            "private": store_private,
            "now": clock.now(),
        },
    )
    return draft_id


def note_edits(db: sqlite3.Connection, draft: Draft, edits: Edits) -> None:
    details = json.dumps({"runs": draft.runs, **edits._asdict()}, ensure_ascii=False)
    db.execute(
        "UPDATE tasks SET status = 'edited', details = ?, updated_at = ? WHERE id = ?",
        (details, clock.now(), draft.id),
    )


def edited(db: sqlite3.Connection, count: int) -> list[tuple[str, Edits]]:
    """Return the recipient and the owner's edits of the latest drafts that they changed."""
    rows = db.execute(
        f"SELECT title, details FROM tasks WHERE kind = 'text' AND status = 'edited' AND {PUBLIC.sql()}"
        " ORDER BY updated_at DESC LIMIT ?",
        (count,),
    )
    found = []
    for to, details in rows:
        stored = json.loads(details)
        found.append((to, Edits(stored["changes"], stored["lessons"])))
    return found


class DraftIndex:
    """Every saved draft, found by the runs of words in it."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._drafts: dict[int, Draft] = {}
        self._holding: dict[int, list[int]] = {}
        for row in db.execute("SELECT id, body, details, private, created_at FROM tasks WHERE kind = 'text'"):
            runs = json.loads(row["details"])["runs"]
            draft = Draft(row["id"], row["body"], runs, bool(row["private"]), row["created_at"])
            self._drafts[draft.id] = draft
            for run in runs:
                self._holding.setdefault(run, []).append(draft.id)

    def source_of(self, text: str, written_at: str | None, share: float) -> Draft | None:
        """Return the draft with which the text has at least that share of its runs in common."""
        if not self._drafts:
            return None
        runs = _runs(text)
        shared = Counter(draft_id for run in runs for draft_id in self._holding.get(run, ()))
        for draft_id, count in sorted(shared.items(), key=lambda each: (-each[1], -each[0])):
            draft = self._drafts[draft_id]
            size = len(draft.runs)
            days = 0
            if written_at:
                days = (date.fromisoformat(written_at[:10]) - date.fromisoformat(draft.created_at[:10])).days
            is_copy = count >= _TELLING_RUNS and (
                count >= share * max(size, len(runs))
                or (count >= _UNMISTAKABLE_RUNS and count >= share * min(size, len(runs)))
            )
            # A day's grace, since an export may give local time.
            if days >= -1 and (is_copy or (count == size == len(runs) and days <= _SHORT_DRAFT_DAYS)):
                return draft
        return None

    def not_drafted(self, text: str) -> list[str]:
        """Return the stretches of the text that share no run with any draft."""
        tokens = text.split()
        placed = [(place, word) for place, token in enumerate(tokens) for word in words.split(token, asking=True)]
        runs = [placed[start : start + _RUN_WORDS] for start in range(max(len(placed) - _RUN_WORDS + 1, 1))]
        copied = {place for run in runs if _checksum([word for _, word in run]) in self._holding for place, _ in run}
        stretches = groupby(enumerate(tokens), key=lambda each: each[0] in copied)
        return [" ".join(token for _, token in stretch) for is_copied, stretch in stretches if not is_copied]


def _checksum(run: list[str]) -> int:
    return crc32(" ".join(run).encode())


def _runs(text: str) -> set[int]:
    listed = words.split(text, asking=True)
    starts = range(max(len(listed) - _RUN_WORDS + 1, min(len(listed), 1)))
    return {_checksum(listed[start : start + _RUN_WORDS]) for start in starts}
