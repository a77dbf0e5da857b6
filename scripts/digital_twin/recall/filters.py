"""What a search may return."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from digital_twin.recall import words
from digital_twin.recall.conditions import ANY, Condition, between, numbers, one_of
from digital_twin.recall.index_tables import Tables
from digital_twin.sessions import people
from digital_twin.sessions.live_message import OWNER
from digital_twin.store.audience import PUBLIC, Audience

OBSERVATION = "observation"  # the kind of a hit that is not a message
MOST_LABELS = 200
OWN = Condition("m.own")
_CHECKED_AT_ONCE = 200


class Filters(NamedTuple):
    speaker: str | None = None  # a name or address; "me" is the owner
    since: str | None = None  # YYYY-MM-DD, included
    until: str | None = None  # YYYY-MM-DD, included
    source: str | None = None  # an id, a format or part of a path
    kinds: Collection[str] | None = None
    own: bool = False  # only messages in the owner's own words
    audience: Audience = PUBLIC


class SqlFilters(NamedTuple):
    """Filters as SQL."""

    visible: Condition  # What fails this is treated as if it had never been written.
    place: Condition = ANY  # dates and sources
    kind: Condition = ANY
    speaker: Condition = ANY
    own: bool = False

    @property
    def indexed(self) -> Condition:
        """Return the part that the index can answer."""
        return self.place & self.kind & self.speaker

    @property
    def whole(self) -> Condition:
        return self.visible & self.indexed & (OWN if self.own else ANY)

    def admitted(self, db: sqlite3.Connection, ids: Iterable[int]) -> Iterator[int]:
        """Yield the ids that twin.db has and that pass, in the order given."""
        remaining = iter(ids)
        whole = self.whole
        while some := list(islice(remaining, _CHECKED_AT_ONCE)):
            rows = db.execute(f"SELECT id FROM messages AS m WHERE id IN {numbers(some)} AND {whole.sql}", whole.values)
            yield from filter({row[0] for row in rows}.__contains__, some)


def visible(audience: Audience) -> Condition:
    return Condition(audience.searchable_sql("m"))


def resolve(db: sqlite3.Connection, tables: Tables, filters: Filters) -> SqlFilters:
    place = between(filters.since, filters.until)
    if filters.source:
        place &= Condition(f"m.source_id IN {numbers(_source_ids(db, filters.source))}")
    kind = ANY if filters.kinds is None else one_of("kind", filters.kinds)
    sql_filters = SqlFilters(visible(filters.audience), place, kind, own=filters.own)
    if not filters.speaker:
        return sql_filters
    if people.same_person(db, filters.speaker) & {"me", OWNER, *map(people.fold, people.owner_aliases(db))}:
        return sql_filters._replace(own=True)
    known = tables.speakers(audience=filters.audience)
    labels = labels_of(db, filters.speaker, known)
    if not labels and _has_words(" ".join(people.owner_aliases(db)), filters.speaker):
        return sql_filters._replace(own=True)
    labels = labels or [label for label in known if _has_words(label, filters.speaker)]
    return sql_filters._replace(speaker=one_of("speaker", labels[:MOST_LABELS]))


def labels_of(db: sqlite3.Connection, name: str, known: Iterable[str]) -> list[str]:
    identities = people.same_person(db, name)
    return [label for label in known if people.handles(label) & identities]


def _has_words(label: str, name: str) -> bool:
    """A first name or a surname will do, when it is nobody's whole name."""
    wanted = set(words.split(name))
    return bool(wanted) and wanted <= set(words.split(label))


def _source_ids(db: sqlite3.Connection, wanted: str) -> list[int]:
    rows = db.execute("SELECT id, format, path FROM sources").fetchall()
    folded = words.fold(wanted)
    return (
        [row["id"] for row in rows if str(row["id"]) == wanted]
        or [row["id"] for row in rows if folded in re.split(r"[,\s]+", row["format"] or "")]
        # A small number is an id that does not exist, and would be found in many a path.
        or [row["id"] for row in rows if folded in words.fold(row["path"]) and not re.fullmatch(r"\d{1,3}", wanted)]
    )
