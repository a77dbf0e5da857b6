"""The index's tables, and the reads of them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.recall.conditions import ANY, Condition
from digital_twin.recall.index_file import VERSION
from digital_twin.store.audience import Audience
from digital_twin.store.sqlite_file import version, writing

# Text arrives as terms with spaces between them, so the plainest tokenizer will do, and positions are not needed.
_FULL_TEXT = "fts5(terms, tokenize = ascii, detail = none, columnsize = 0"
# `shown` counts what was not private when it was indexed, so that private words do not sway a public ranking.
_SCHEMA = (
    f"CREATE VIRTUAL TABLE message_terms USING {_FULL_TEXT}, content = '')",
    f"CREATE VIRTUAL TABLE observation_terms USING {_FULL_TEXT})",
    "CREATE TABLE observations (id INTEGER PRIMARY KEY, checksum INTEGER)",
    # What never changes about a message, under the names that twin.db uses.
    "CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id INTEGER, source_id INTEGER, kind TEXT, speaker TEXT,"
    " written_at TEXT, checksum INTEGER)",
    "CREATE INDEX messages_by_time ON messages (written_at)",
    "CREATE INDEX records_by_time ON messages (kind, written_at) WHERE kind = 'event' OR kind = 'health'",
    "CREATE TABLE vocabulary (term TEXT PRIMARY KEY, shown INTEGER, total INTEGER) WITHOUT ROWID",
    "CREATE TABLE speakers (label TEXT PRIMARY KEY, first_term TEXT, shown INTEGER, total INTEGER) WITHOUT ROWID",
    "CREATE INDEX speakers_by_name ON speakers (first_term)",
    "CREATE TABLE state (last_id, rewrites, model, shown, total, shown_terms, total_terms)",
    "INSERT INTO state VALUES (0, 0, '', 0, 0, 0, 0)",
    f"PRAGMA user_version = {VERSION}",
)
_NO_FTS5 = (
    "Recall needs SQLite's FTS5 extension, and this Python was built without it. Everything else works. "
    "To search, use a Python from python.org, Homebrew or your system's packages."
)


class Unusable(Exception):
    """The index is damaged, of another version, or was made from another database."""


@contextmanager
def blaming_the_index() -> Iterator[None]:
    """Tell errors that a rebuild would mend from the rest. Use it around statements on the index alone."""
    try:
        yield
    except (sqlite3.DatabaseError, StoreUnavailable, UnicodeDecodeError) as error:
        cause = str(error.__cause__ or error)
        if cause.startswith("no such module"):
            raise TwinError(_NO_FTS5) from error
        if any(sign in cause for sign in ("locked", "disk is full", "unable to open")):
            raise StoreUnavailable(
                f"The search index db/index.db cannot be used: {cause}. Mend that, then try again."
            ) from error
        raise Unusable("it is damaged") from error


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        connection.row_factory = None
        if version(connection) == 0:
            with writing(connection):
                for statement in _SCHEMA:
                    connection.execute(statement)
        if version(connection) != VERSION:
            raise Unusable("it is of another version")

    def rows(self, query: str, values: Sequence[object] = ()) -> Iterator[Any]:
        with blaming_the_index():
            cursor = self.connection.execute(query, values)
            while batch := cursor.fetchmany(256):
                yield from batch

    def state(self, columns: str) -> Any:
        rows = list(self.rows(f"SELECT {columns} FROM state"))
        if len(rows) != 1 or None in rows[0]:
            raise Unusable("it is damaged")
        return rows[0]

    def size(self, *, audience: Audience) -> tuple[int, float]:
        """Return how many messages there are, and their mean number of terms."""
        messages, terms = self.state(f"{_count(audience)}, {_count(audience)}_terms")
        return messages, terms / messages if terms else 10.0

    def frequency(self, term: str, *, audience: Audience) -> int:
        """Return in how many messages it occurs."""
        return sum(n for (n,) in self.rows(f"SELECT {_count(audience)} FROM vocabulary WHERE term = ?", (term,)))

    def completions(self, term: str, most: int, *, audience: Audience) -> list[tuple[str, int]]:
        """Return the commonest terms that begin with it, and their frequencies."""
        return list(
            self.rows(
                f"SELECT term, {_count(audience)} AS n FROM vocabulary WHERE term > ?1 AND term < ?1 || '{{' AND n"
                " ORDER BY n DESC, term LIMIT ?2",
                (term, most),
            )
        )

    def speakers(self, first_term: str | None = None, *, audience: Audience) -> dict[str, int]:
        """Return how many messages each wrote."""
        query = f"SELECT label, {_count(audience)} AS n FROM speakers WHERE n"
        return dict(self.rows(query) if first_term is None else self.rows(f"{query} AND first_term = ?", (first_term,)))

    def matching(self, expression: str, within: Condition = ANY) -> Iterator[int]:
        """Yield ids of messages, the last stored first. They are read only as far as they are asked for."""
        joined = "" if within == ANY else "CROSS JOIN messages AS m ON m.id = t.rowid"
        rows = self.rows(
            f"SELECT t.rowid FROM message_terms AS t {joined} WHERE message_terms MATCH ? AND {within.sql}"
            " ORDER BY t.rowid DESC",
            (expression, *within.values),
        )
        return (message_id for (message_id,) in rows)

    def by_time(self, within: Condition, *, newest_first: bool = True) -> Iterator[int]:
        way = "DESC" if newest_first else "ASC"
        query = f"SELECT id FROM messages AS m WHERE {within.sql} ORDER BY written_at {way}, id {way}"
        return (message_id for (message_id,) in self.rows(query, within.values))

    def observations_matching(self, term: str) -> Iterator[int]:
        rows = self.rows("SELECT rowid FROM observation_terms WHERE observation_terms MATCH ?", (any_of([term]),))
        return (observation_id for (observation_id,) in rows)


def any_of(terms: Sequence[str]) -> str:
    """A term never holds a quotation mark, and in quotation marks it is never an operator."""
    return "(" + " OR ".join(f'"{term}"' for term in terms) + ")"


def all_of(terms: Sequence[str]) -> str:
    return " AND ".join(f'"{term}"' for term in terms)


def _count(audience: Audience) -> str:
    return "total" if audience.private else "shown"
