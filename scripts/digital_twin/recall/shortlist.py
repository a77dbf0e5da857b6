"""Choose the few messages that are worth scoring, without reading the long lists of common terms."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice

from digital_twin.recall.conditions import ANY, Condition, between, one_of
from digital_twin.recall.filters import SqlFilters
from digital_twin.recall.index_tables import Tables, all_of, any_of
from digital_twin.recall.query import Query
from digital_twin.store.kinds import MessageKind

_SEEDS = 150
_EXTRA_SEEDS = 50
_POSTINGS_BUDGET = 20_000
_MOST_COMMON_TERMS = 4
DAYS_OF_HINDSIGHT = 7  # People tell of a day in the week after it.


def seeds(db: sqlite3.Connection, tables: Tables, query: Query, sql_filters: SqlFilters, k: int) -> set[int]:
    """Return the best matches overall, and the best among those that ranking will favour for more than their words."""

    def best(among: SqlFilters, count: int = _EXTRA_SEEDS, *, or_any: bool = False) -> list[int]:
        rest = tables.by_time(among.indexed) if or_any else iter(())
        return list(islice(among.admitted(db, _once(chain(_matches(tables, query, among.indexed), rest))), count))

    found = best(sql_filters, max(_SEEDS, k))
    was_cut = len(found) >= _SEEDS
    if sql_filters.own or sql_filters.speaker != ANY:
        found += best(sql_filters._replace(own=False, speaker=ANY))  # what they were answering
    if query.speakers and (was_cut or not query.has_topic):
        named = sql_filters.speaker & one_of("speaker", query.speakers)
        found += best(sql_filters._replace(speaker=named), or_any=not query.has_topic)
    if query.names_owner and was_cut:
        found += best(sql_filters._replace(own=True))
    if query.kind:
        found += best(sql_filters._replace(kind=sql_filters.kind & one_of("kind", [query.kind])))
    if query.period:
        first, last = query.period.first, query.period.last
        for until in (last, last + timedelta(DAYS_OF_HINDSIGHT)):
            during = sql_filters.place & between(first.isoformat(), until.isoformat())
            found += best(sql_filters._replace(place=during), or_any=until == last)
    return set(found)


def latest(db: sqlite3.Connection, tables: Tables, sql_filters: SqlFilters, k: int) -> list[int]:
    return list(islice(sql_filters.admitted(db, tables.by_time(sql_filters.indexed)), k))


def agenda(db: sqlite3.Connection, tables: Tables, sql_filters: SqlFilters, k: int, start: date) -> list[int]:
    """Return events from that day on, soonest first; then the earlier ones, latest first."""
    events = one_of("kind", [MessageKind.EVENT]) & sql_filters.indexed
    coming = tables.by_time(events & between(start.isoformat(), None), newest_first=False)
    past = tables.by_time(events & Condition("coalesce(m.written_at, '') < ?", (start.isoformat(),)))
    return list(islice(sql_filters.admitted(db, chain(coming, past)), k))


def _matches(tables: Tables, query: Query, within: Condition) -> Iterator[int]:
    """Every message with any of the terms, roughly the best first, so that no filter is left with too few."""
    rare = []
    common = []
    budget = _POSTINGS_BUDGET
    for term, (_, frequency) in query.terms.items():
        if frequency <= budget:
            rare.append(term)
            budget -= frequency
        else:
            common.append(term)
    leading = common[:_MOST_COMMON_TERMS]
    scores: dict[int, float] = {}
    for term in rare + (leading if rare else []):
        # A common term only decides among the messages that have a rare one.
        expression = all_of([term]) if term in rare else f"{any_of(rare)} AND {all_of([term])}"
        weight = query.terms[term].weight
        for message_id in tables.matching(expression, within):
            scores[message_id] = scores.get(message_id, 0.0) + weight
    ranked = sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)
    # Common terms may together outweigh a rare one, so the first that have them all get places of their own.
    together = sum(query.terms[term].weight for term in leading)
    better = sum(score >= together for score in scores.values())
    yield from ranked[:better]
    if leading:
        yield from islice(tables.matching(all_of(leading), within), _EXTRA_SEEDS)
    yield from ranked[better:]
    for count in range(len(leading), 0, -1):
        yield from tables.matching(all_of(leading[:count]), within)
    for term in common[1:]:
        yield from tables.matching(all_of([term]), within)


def _once(ids: Iterator[int]) -> Iterator[int]:
    seen = set()
    for each in ids:
        if each not in seen:
            seen.add(each)
            yield each
