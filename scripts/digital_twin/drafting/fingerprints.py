"""The twin's drafts, fingerprinted so that one which comes back is not taken for the owner's writing."""

from __future__ import annotations

import json
import sqlite3
from binascii import crc32
from collections import Counter
from collections.abc import Iterator, Mapping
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

SHARE_THAT_IS_A_DRAFT = 0.4  # of an imported message's runs
SHARE_THAT_SHOWS_AN_EDIT = 0.2  # of the runs of what the owner types or pastes


class Draft(NamedTuple):
    id: int
    text: str  # empty when only the fingerprint was kept
    runs: list[int]  # the fingerprint: a checksum of each run of words
    private: bool
    created_at: str
    was_advised: bool  # The check asked for a change, which the agent may have made after the draft was saved.
    pasted_as: int | None  # a checksum of the version that the owner gave with #mine


def save(
    db: sqlite3.Connection,
    session_id: int | None,
    text: str,
    to: str | None,
    *,
    store_private: bool,
    keep_text: bool = True,
    was_advised: bool = False,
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
            "details": json.dumps({"runs": sorted(_runs(text)), "was_advised": was_advised}),
            "status": TaskStatus.DRAFTED,
            "private": store_private,
            "now": clock.now(),
        },
    )
    return draft_id


def note_edits(db: sqlite3.Connection, draft: Draft, edits: Edits) -> None:
    _add_details(db, draft, edits._asdict())
    db.execute("UPDATE tasks SET status = 'edited', updated_at = ? WHERE id = ?", (clock.now(), draft.id))


def note_sent(db: sqlite3.Connection, draft: Draft, text: str) -> None:
    """Tell the version that the owner gave with #mine from other pastes of the draft."""
    _add_details(db, draft, {"pasted_as": checksum_of(text)})


def _add_details(db: sqlite3.Connection, draft: Draft, details: Mapping[str, object]) -> None:
    for (stored,) in db.execute("SELECT details FROM tasks WHERE id = ?", (draft.id,)).fetchall():
        merged = json.dumps({**json.loads(stored), **details}, ensure_ascii=False)
        db.execute("UPDATE tasks SET details = ? WHERE id = ?", (merged, draft.id))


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
            details = json.loads(row["details"])
            draft = Draft(
                row["id"],
                row["body"],
                details["runs"],
                bool(row["private"]),
                row["created_at"],
                details.get("was_advised", False),
                details.get("pasted_as"),
            )
            self._drafts[draft.id] = draft
            for run in draft.runs:
                self._holding.setdefault(run, []).append(draft.id)

    def __iter__(self) -> Iterator[Draft]:
        return iter(self._drafts.values())

    def source_of(self, text: str, written_at: str | None, share: float) -> Draft | None:
        """Return the draft with which the text has at least that share of its runs in common."""
        if not self._drafts:
            return None
        runs = _runs(text)
        shared = Counter(draft_id for run in runs for draft_id in self._holding.get(run, ()))
        for draft_id in sorted(shared, key=lambda each: (-shared[each], len(self._drafts[each].runs), -each)):
            draft, count = self._drafts[draft_id], shared[draft_id]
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


def checksum_of(text: str) -> int:
    return _checksum(text.split())


def is_unchanged(draft: Draft, sent: str) -> bool:
    """Whether only the spacing differs. A fingerprint alone cannot show a change of case or punctuation."""
    return sent.split() == draft.text.split() if draft.text else _runs(sent) == set(draft.runs)


def _checksum(run: list[str]) -> int:
    return crc32(" ".join(run).encode())


def _runs(text: str) -> set[int]:
    listed = words.split(text, asking=True)
    starts = range(max(len(listed) - _RUN_WORDS + 1, min(len(listed), 1)))
    return {_checksum(listed[start : start + _RUN_WORDS]) for start in starts}
