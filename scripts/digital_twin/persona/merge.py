"""Offer near-duplicate observations, and join them."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.persona import model, observations, publish
from digital_twin.persona.model import Model, Observation
from digital_twin.store import audit, clock
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import Origin
from digital_twin.text import clip

_ALIKE = 0.5
_NEWEST_PER_FACET = 300
_STEM_CHARS = 5
_NEGATION = re.compile(r"\b(?:not?|never|dis\w+|hates?|avoids?|against)\b|n['’]t\b", re.IGNORECASE)


class OfferedPair(TypedDict):
    ids: list[int]
    values: list[str]


def offered(home: Home, audience: Audience = PUBLIC) -> list[OfferedPair]:
    with connect(home) as db, reading(db):
        found = pairs(model.load(db, clock.today(), audience))
    return [{"ids": [each.id for each in pair], "values": [clip(each.value, 160) for each in pair]} for pair in found]


def merge(home: Home, pairs: Sequence[Sequence[int]], *, by_owner: bool, audience: Audience = PUBLIC) -> None:
    """Join each pair into its first. The owner may join any two; an agent only those that were offered."""
    allowed = [] if by_owner else [set(pair["ids"]) for pair in offered(home, audience)]
    with connect(home) as db:
        with writing(db):
            for pair in pairs:
                if not by_owner and set(pair) not in allowed:
                    raise TwinError(f"Nothing was merged: {list(pair)} is not one of the pairs offered.")
                _join(db, pair, "owner" if by_owner else "agent")
        publish.refresh(home, db)


def _join(db: sqlite3.Connection, pair: Sequence[int], actor: str) -> None:
    if len(set(pair)) != len(pair) or [observations.status_of(db, each) for each in pair] != ["active"] * 2:
        raise TwinError("Nothing was merged: it takes two different, current observations. `twin show` lists them.")
    observations.absorb(db, *pair)
    audit.note(db, actor, "merge", f"observation {pair[1]} into {pair[0]}")


def pairs(model: Model) -> list[tuple[Observation, Observation]]:
    """Return inferred observations that look alike, the better supported of each pair first."""
    found: list[tuple[Observation, Observation]] = []
    for facet in model.facets.values():
        inferred = [each for each in facet.observations if each.origin in (Origin.AGENT, Origin.INTERVIEW)]
        newest = sorted(inferred, key=lambda each: -each.id)[:_NEWEST_PER_FACET]
        found += _alike(sorted(newest, key=lambda each: (-each.evidence_count, each.id)))
    return found


def _alike(observations: list[Observation]) -> Iterator[tuple[Observation, Observation]]:
    stems = {
        each.id: {word[:_STEM_CHARS] for word in re.findall(r"\w{3,}|\d+", each.value.lower())} for each in observations
    }
    for one, other in combinations(observations, 2):
        shared, either = stems[one.id] & stems[other.id], stems[one.id] | stems[other.id]
        if shared and len(shared) >= _ALIKE * len(either) and _could_be_one(one, other):
            yield one, other


def _could_be_one(one: Observation, other: Observation) -> bool:
    return (
        (one.private, one.context) == (other.private, other.context)
        and bool(_NEGATION.search(one.value)) == bool(_NEGATION.search(other.value))
        and all(linked is not other for _, linked in one.links)
    )
