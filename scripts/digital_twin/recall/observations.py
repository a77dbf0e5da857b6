"""Observations as search results. One is shown only if a message that it rests on could be."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from digital_twin.persona import claims
from digital_twin.recall.conditions import ANY, Condition, numbers
from digital_twin.recall.filters import OBSERVATION, Filters, SqlFilters
from digital_twin.recall.index_tables import Tables
from digital_twin.recall.query import Query
from digital_twin.rules import scopes

if TYPE_CHECKING:
    from digital_twin.sessions.messages import StoredMessage


class ObservationSearch:
    def __init__(self, db: sqlite3.Connection, sql_filters: SqlFilters, filters: Filters) -> None:
        self._db = db
        self._audience = filters.audience
        self._evidence = sql_filters._replace(kind=ANY, visible=Condition(self._audience.receipts_sql("m"))).whole
        self._wanted = not filters.own and (filters.kinds is None or OBSERVATION in filters.kinds)
        self._is_mixed = filters.kinds is None

    def matching(self, tables: Tables, query: Query, count: int) -> dict[int, float]:
        """Return the best matches, each with the summed weights of the terms that it has."""
        if not self._wanted:
            return {}
        scores: dict[int, float] = {}
        for term, (weight, _) in query.terms.items():
            for key in tables.observations_matching(term):
                scores[key] = scores.get(key, 0.0) + weight
        if scores and self._is_mixed:
            # A counted habit only repeats words of the messages, and would take a place from them.
            for (key,) in self._db.execute("SELECT id FROM observations WHERE origin = 'measured'"):
                scores.pop(key, None)
        ranked = sorted(scores, key=lambda key: (-scores[key], -key))
        return {key: scores[key] for key in islice(self.admitted(ranked), count)}

    def latest(self, count: int) -> list[int]:
        rows = self._db.execute("SELECT id FROM observations WHERE status = 'active' ORDER BY id DESC").fetchall()
        return list(islice(self.admitted(row[0] for row in rows), count))

    def admitted(self, ids: Iterable[int]) -> Iterator[int]:
        return (key for key in ids if self._wanted and self._row(key) is not None and self._may_know(key))

    def resting_on(self, message_ids: Iterable[int]) -> list[int]:
        query = f"SELECT DISTINCT observation_id FROM evidence WHERE message_id IN {numbers(message_ids)} ORDER BY 1"
        return [row[0] for row in self._db.execute(query)]

    def linked(self, ids: Iterable[int]) -> list[int]:
        listed = numbers(ids)
        query = (
            f"SELECT to_id FROM links WHERE from_id IN {listed} UNION SELECT from_id FROM links WHERE to_id IN {listed}"
        )
        return [row[0] for row in self._db.execute(query)]

    def successors(self, ids: Iterable[int]) -> list[int]:
        """Return what replaced them, directly or not, newest first, as far as the searcher may know of it."""
        rows = self._db.execute(
            f"WITH RECURSIVE later (id) AS (SELECT from_id FROM links WHERE kind = 'supersedes' AND to_id IN"
            f" {numbers(ids)} UNION SELECT from_id FROM links JOIN later ON to_id = later.id WHERE kind = 'supersedes')"
            f" SELECT id FROM later JOIN observations USING (id) WHERE status != 'rejected' AND {self._audience.sql()}"
            " ORDER BY id DESC",
        )
        return [row[0] for row in rows]

    def evidence(self, key: int) -> list[int]:
        query = "SELECT DISTINCT message_id FROM evidence WHERE observation_id = ? ORDER BY message_id DESC"
        return [row[0] for row in self._db.execute(query, (key,))]

    def describe(self, key: int, owner: str) -> StoredMessage:
        """Return it in a message's shape, dated by its newest evidence. Its wording is never the owner's own."""
        row = self._row(key)
        text = row["value"] + (f" ({row['context']})" if row["context"] else "")
        text += f" ({scopes.describe(row['scope'])})" if row["scope"] else ""
        return {
            "id": key,
            "speaker": owner,
            "own": False,
            "time": row["time"],
            "text": f"[superseded] {text}" if row["status"] == "superseded" else text,
            "external_id": None,
            "session": row["session"] if self._audience.reads_messages else "",
            "kind": OBSERVATION,
            "private": bool(row["private"]),
        }

    def _may_know(self, key: int) -> bool:
        return self._audience.reads_messages or key in claims.read(self._db, self._audience, [key])

    def _row(self, key: int) -> Any:
        return self._db.execute(
            "SELECT o.value, o.context, o.scope, o.status, max(o.private, m.private) AS private, s.name AS session,"
            " m.written_at AS time FROM observations AS o CROSS JOIN evidence AS e ON e.observation_id = o.id"
            " CROSS JOIN messages AS m ON m.id = e.message_id CROSS JOIN sessions AS s ON s.id = m.session_id"
            f" WHERE o.id = ? AND o.status != 'rejected' AND {self._audience.sql('o')} AND {self._evidence.sql}"
            " ORDER BY m.private, m.written_at DESC LIMIT 1",
            (key, *self._evidence.values),
        ).fetchone()
