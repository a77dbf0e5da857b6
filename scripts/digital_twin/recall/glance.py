"""One quick look into the index as it is. It never waits for it or writes to it, so no prompt is delayed."""

from __future__ import annotations

import math
import os
import sqlite3
from contextlib import suppress

from digital_twin.errors import StoreUnavailable
from digital_twin.recall import index_file
from digital_twin.store.files import FileLock
from digital_twin.store.home import Home
from digital_twin.store.sqlite_file import open_file, version

_CLAIMS_PER_TERM = 120
_MESSAGE_POSTINGS = 2000
_COMMON = 5000  # The newest messages with such a term are too few of them to matter, beside a rarer one.
_LITTLE_BEHIND = 2000  # messages


class Glance:
    """What the index suggests for some terms. It is empty when the index is missing, busy or damaged."""

    def __init__(self, home: Home, db: sqlite3.Connection, terms: list[str], *, with_messages: bool = True) -> None:
        self._with_messages = with_messages
        self.claims: dict[str, list[int]] = {}  # by term
        self.messages: dict[str, list[int]] = {}  # by term, the last stored first
        self.rarity: dict[str, float] = {}  # of each term that any message has
        self.has_every_claim = False
        self._last_id = 0
        self._is_busy = False
        if not os.path.exists(index_file.path(home)):
            return
        try:
            with FileLock(index_file.lock_path(home), wait=0):
                self._look_unless_damaged(home, db, terms)
        except (StoreUnavailable, OSError):
            self._is_busy = True

    def is_far_behind(self, db: sqlite3.Connection) -> bool:
        """Return whether the index lacks many messages, and nobody is at work on it."""
        (newest,) = db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()
        return not self._is_busy and newest > self._last_id + _LITTLE_BEHIND

    def _look_unless_damaged(self, home: Home, db: sqlite3.Connection, terms: list[str]) -> None:
        with suppress(sqlite3.Error, StoreUnavailable, ValueError), open_file(index_file.path(home), wait=0) as index:
            self._look(db, index, terms)

    def _look(self, db: sqlite3.Connection, index: sqlite3.Connection, terms: list[str]) -> None:
        if version(index) != index_file.VERSION:
            return
        index.row_factory = None  # Plain tuples are quicker.
        ((last_id, stamp, total),) = index.execute("SELECT last_id, model, shown FROM state").fetchall()
        self.claims = {term: _matching(index, "observation_terms", term, _CLAIMS_PER_TERM) for term in terms}
        if self._with_messages:
            self._look_for_messages(index, terms, total)
        self._last_id, self.has_every_claim = last_id, stamp == index_file.model_stamp(db)

    def _look_for_messages(self, index: sqlite3.Connection, terms: list[str], total: int) -> None:
        frequencies = {}
        for term in terms:
            for (frequency,) in index.execute("SELECT shown FROM vocabulary WHERE term = ? AND shown", (term,)):
                frequencies[term] = frequency
                self.rarity[term] = math.log(1 + total / frequency)
        postings = _MESSAGE_POSTINGS
        for term in sorted(frequencies, key=frequencies.__getitem__):
            if self.messages and frequencies[term] > _COMMON:
                break
            self.messages[term] = _matching(index, "message_terms", term, postings // 2)
            postings -= len(self.messages[term])


def best(ids_by_term: dict[str, list[int]], weights: dict[str, float], count: int) -> list[int]:
    """Return the ids whose terms weigh most. Among equals the later come first."""
    scores: dict[int, float] = {}
    for term, ids in ids_by_term.items():
        weight = weights[term]
        for each in ids:
            scores[each] = scores.get(each, 0.0) + weight
    return sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)[:count]


def _matching(index: sqlite3.Connection, table: str, term: str, most: int) -> list[int]:
    query = f"SELECT rowid FROM {table} WHERE {table} MATCH ? ORDER BY rowid DESC LIMIT ?"
    return [each for (each,) in index.execute(query, (f'"{term}"', most))]
