"""What an erasure takes, as it is being worked out."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from digital_twin.store import text_columns

SESSION_SUMMARIES = "sessions.agent_summary"
LIVE_REPLIES = "SELECT id, text FROM messages WHERE speaker = 'assistant' AND source_id IS NULL"


@dataclass
class Selection:
    """What is to be erased, and what the ledger is to keep from coming back."""

    places: dict[str, set[Any]] = field(default_factory=dict)  # keys by place, as `text_columns.erase` takes them
    banned_phrases: list[str] = field(default_factory=list)
    banned_items: list[tuple[str, ...]] = field(default_factory=list)
    is_related: text_columns.Matcher | None = None  # finds what stays, though the owner may have meant it too

    def __getitem__(self, place: str) -> set[Any]:
        return self.places.setdefault(place, set())

    def add_matches(self, db: sqlite3.Connection, matches: text_columns.Matcher) -> None:
        """Add every row, field and setting whose text matches."""
        for place, keys in text_columns.matching_places(db, matches).items():
            self[place].update(keys)


def rows(db: sqlite3.Connection, table: str, ids: Iterable[int]) -> Iterator[sqlite3.Row]:
    for row_id in sorted(ids):
        yield from db.execute(f"SELECT * FROM {table} WHERE id = ?", (row_id,))
