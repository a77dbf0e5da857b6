"""Search, and expand a hit. Both take an open twin.db connection, in a transaction or not, and only read it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from digital_twin.recall import index, neighbours, query, ranking, shortlist
from digital_twin.recall.conditions import between, one_of
from digital_twin.recall.dates import Period
from digital_twin.recall.filters import OBSERVATION, Filters, SqlFilters, resolve, visible
from digital_twin.recall.index_tables import Tables
from digital_twin.recall.observations import ObservationSearch
from digital_twin.sessions import messages
from digital_twin.sessions.live_message import OWNER
from digital_twin.store import clock, meta
from digital_twin.store.audience import Audience
from digital_twin.store.database import reading
from digital_twin.store.kinds import MessageKind

if TYPE_CHECKING:
    from digital_twin.sessions.messages import StoredMessage

    class Hit(StoredMessage):
        """A message, or an observation in a message's shape."""

        score: float


_UNFILTERED = Filters()
_LISTED = 4.0  # above any score that words can earn


class Surroundings(TypedDict):
    messages: list[StoredMessage]
    observations: list[StoredMessage]


class _Item(NamedTuple):
    is_observation: bool
    id: int


def search(
    db: sqlite3.Connection,
    text: str,
    k: int = 10,
    filters: Filters = _UNFILTERED,
    *,
    also: str = "",
    today: date | None = None,
) -> list[Hit]:
    """Return the best k messages and observations. An empty query lists by time. `also` has other words for it."""

    def read(tables: Tables) -> list[Hit]:
        with nullcontext() if db.in_transaction else reading(db):
            return _Search(db, tables, filters, k, today or clock.today()).hits(text, also)

    return index.consult(index.home_of(db), read)


def around(db: sqlite3.Connection, message_id: int, count: int, audience: Audience) -> Surroundings | None:
    """Return a message among up to `count` on each side, the observations on it, and those linked to them."""
    sql_filters = SqlFilters(visible(audience))
    if not list(sql_filters.admitted(db, [message_id])):
        return None
    owner = meta.owner_name(db)
    observations = ObservationSearch(db, sql_filters, Filters(audience=audience))
    row = db.execute("SELECT id, session_id FROM messages WHERE id = ?", (message_id,)).fetchone()
    before, after = neighbours.Neighbours(db, sql_filters.visible).beside(row, count)
    resting = list(observations.admitted(observations.resting_on([message_id])))
    related = dict.fromkeys([*observations.successors(resting), *resting, *observations.linked(resting)])
    return {
        "messages": [messages.get(db, each["id"], owner) for each in (*reversed(before), row, *after)],
        "observations": [observations.describe(key, owner or OWNER) for key in observations.admitted(related)],
    }


class _Search:
    def __init__(self, db: sqlite3.Connection, tables: Tables, filters: Filters, k: int, today: date) -> None:
        self._db = db
        self._tables = tables
        self._filters = filters
        self._k = max(k, 0)
        self._today = today
        self._sql_filters = resolve(db, tables, filters)
        self._observations = ObservationSearch(db, self._sql_filters, filters)

    def hits(self, text: str, also: str) -> list[Hit]:
        if also.strip():
            scores = self._widened(text, also)
        else:
            scores = self._ranked(text) if text.strip() else dict.fromkeys(self._browsed(), 0.0)
        owner = meta.owner_name(self._db)
        seen: set[_Item] = set()
        placed = (
            (each, score) for item, score in scores.items() for each in self._after_successors(item, scores, seen)
        )
        return [{**self._describe(item, owner), "score": round(score, 4)} for item, score in islice(placed, self._k)]

    def _describe(self, item: _Item, owner: str | None) -> StoredMessage:
        if item.is_observation:
            return self._observations.describe(item.id, owner or OWNER)
        return messages.get(self._db, item.id, owner)

    def _widened(self, text: str, also: str) -> dict[_Item, float]:
        """Search with and without the other words. In one search alone, they would drown the query's own."""
        scores = self._ranked(text) if text.strip() else {}
        for item, score in self._ranked(f"{text} {also}").items():
            scores[item] = scores.get(item, 0.0) + score
        return dict(sorted(scores.items(), key=lambda scored: -scored[1]))

    def _ranked(self, text: str) -> dict[_Item, float]:
        db = self._db
        tables = self._tables
        audience = self._filters.audience
        asked = query.read(db, tables, text, self._today, audience=audience)
        sql_filters = self._narrowed(asked)
        seeds = shortlist.seeds(db, tables, asked, sql_filters, self._k)
        matched = self._observations.matching(tables, asked, self._k)
        found, observation_scores = ranking.scores(
            db, asked, sql_filters, seeds, matched, tables.size(audience=audience)[1]
        )
        scores = {_Item(False, key): score for key, score in found.items()}
        scores.update((_Item(True, key), score) for key, score in observation_scores.items())
        ranked = dict.fromkeys(self._records(asked, scores), _LISTED)
        for item in sorted(scores, key=lambda item: (-scores[item], -item.id)):
            ranked.setdefault(item, scores[item])
        return ranked

    def _narrowed(self, asked: query.Query) -> SqlFilters:
        """Where there is a calendar, "my calendar next week" gets those events alone: any other would pass for one."""
        if asked.kind is None or asked.has_topic or asked.period is None:
            return self._sql_filters
        if not shortlist.latest(self._db, self._tables, self._of_kind(asked.kind), 1):
            return self._sql_filters
        return self._of_kind(asked.kind, asked.period)

    def _of_kind(self, kind: str, period: Period | None = None) -> SqlFilters:
        sql_filters = self._sql_filters._replace(kind=self._sql_filters.kind & one_of("kind", [kind]))
        if period is None:
            return sql_filters
        return sql_filters._replace(place=sql_filters.place & between(str(period.first), str(period.last)))

    def _records(self, asked: query.Query, scores: dict[_Item, float]) -> list[_Item]:
        """What "my calendar next week" or "my health records" asks for, which need not have any of those words."""
        if asked.kind is None or asked.has_topic:
            return []
        sql_filters = self._of_kind(asked.kind, asked.period)
        if asked.kind == MessageKind.EVENT:
            start = asked.period.first if asked.period else self._agenda_start()
            return [_Item(False, key) for key in shortlist.agenda(self._db, self._tables, sql_filters, self._k, start)]
        # "My allergies" puts the records that speak of allergies before the rest.
        worded = sorted((item for item in scores if not item.is_observation), key=lambda item: -scores[item])
        keys = [*sql_filters.admitted(self._db, (item.id for item in worded))]
        return [_Item(False, key) for key in keys + shortlist.latest(self._db, self._tables, sql_filters, self._k)]

    def _browsed(self) -> list[_Item]:
        kinds = set(self._filters.kinds or ())
        if kinds == {MessageKind.EVENT}:
            keys = shortlist.agenda(self._db, self._tables, self._sql_filters, self._k, self._agenda_start())
        elif kinds == {OBSERVATION}:
            keys = []
        else:
            keys = shortlist.latest(self._db, self._tables, self._sql_filters, self._k)
        observed = self._observations.latest(self._k) if OBSERVATION in kinds else []
        return [*(_Item(True, key) for key in observed), *(_Item(False, key) for key in keys)]

    def _agenda_start(self) -> date:
        return date.fromisoformat(self._filters.since) if self._filters.since else self._today

    def _after_successors(self, item: _Item, scores: dict[_Item, float], seen: set[_Item]) -> Iterator[_Item]:
        """The item, behind whatever replaced it, even if that has none of the query's words."""
        if item in seen:
            return
        seen.add(item)
        successors = self._observations.successors(
            [item.id] if item.is_observation else self._observations.resting_on([item.id])
        )
        for successor in successors:
            newer = [_Item(True, key) for key in self._observations.admitted([successor])]
            said = [
                _Item(False, key)
                for key in self._sql_filters.admitted(self._db, self._observations.evidence(successor))
            ]
            # Its newest message stands in for it where observations are filtered out.
            for each in (*(newer or said[:1]), *filter(scores.__contains__, said)):
                yield from self._after_successors(each, scores, seen)
        yield item
