"""The twin's drafts, fingerprinted so that one which comes back is not taken for the owner's writing."""

from __future__ import annotations

import json
import sqlite3
from binascii import crc32
from collections import Counter
from datetime import date
from itertools import groupby
from typing import Any

from digital_twin.recall import words
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC

_RUN_WORDS = 3
_TELLING_RUNS = 3  # Fewer shared runs are a turn of phrase, not a copy.
_UNMISTAKABLE_RUNS = 8  # So many mark even a part of a draft, or a draft within a longer text.
_SHORT_DRAFT_DAYS = 30  # "Sounds good" is the twin's only for a while.


def save(
    db: sqlite3.Connection, session_id: int | None, text: str, to: str | None, *, private: bool, keep_text: bool = True
) -> int:
    draft_id, now = meta.new_id(db, "tasks"), clock.now()
    db.execute(
        "INSERT INTO tasks (id, session_id, kind, title, body, details, status, private, created_at, updated_at)"
        " VALUES (?, ?, 'text', ?, ?, ?, 'drafted', ?, ?, ?)",
        (
            *(draft_id, session_id, (to or "") if keep_text else "", text if keep_text else ""),
            *(json.dumps({"runs": sorted(_runs(text))}), private, now, now),
        ),
    )
    return draft_id


def note_edits(db: sqlite3.Connection, draft: sqlite3.Row, edits: dict[str, Any]) -> None:
    details = json.dumps({**json.loads(draft["details"]), **edits}, ensure_ascii=False)
    db.execute(
        "UPDATE tasks SET status = 'edited', details = ?, updated_at = ? WHERE id = ?",
        (details, clock.now(), draft["id"]),
    )


def edited(db: sqlite3.Connection, count: int) -> list[tuple[str, dict[str, Any]]]:
    """The recipient and the owner's edits of the latest drafts that they changed."""
    rows = db.execute(
        f"SELECT title, details FROM tasks WHERE kind = 'text' AND status = 'edited' AND {PUBLIC.sql()}"
        " ORDER BY updated_at DESC LIMIT ?",
        (count,),
    )
    return [(to, json.loads(details)) for to, details in rows]


class DraftIndex:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._drafts = {row["id"]: row for row in db.execute("SELECT * FROM tasks WHERE kind = 'text'")}
        self._sizes: dict[int, int] = {}
        self._holding: dict[int, list[int]] = {}
        for draft_id, row in self._drafts.items():
            runs = json.loads(row["details"])["runs"]
            self._sizes[draft_id] = len(runs)
            for run in runs:
                self._holding.setdefault(run, []).append(draft_id)

    def source_of(self, text: str, written_at: str | None, share: float) -> sqlite3.Row | None:
        """The draft with which the text has at least that share of its runs in common."""
        if not self._drafts:
            return None
        runs = _runs(text)
        shared = Counter(draft_id for run in runs for draft_id in self._holding.get(run, ()))
        for draft_id, count in sorted(shared.items(), key=lambda each: (-each[1], -each[0])):
            size, row = self._sizes[draft_id], self._drafts[draft_id]
            days = (
                (date.fromisoformat(written_at[:10]) - date.fromisoformat(row["created_at"][:10])).days
                if written_at
                else 0
            )
            is_copy = count >= _TELLING_RUNS and (
                count >= share * max(size, len(runs))
                or (count >= _UNMISTAKABLE_RUNS and count >= share * min(size, len(runs)))
            )
            # A day's grace, since an export may give local time.
            if days >= -1 and (is_copy or (count == size == len(runs) and days <= _SHORT_DRAFT_DAYS)):
                found: sqlite3.Row = row
                return found
        return None

    def not_drafted(self, text: str) -> list[str]:
        """The stretches of the text that share no run with any draft."""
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
