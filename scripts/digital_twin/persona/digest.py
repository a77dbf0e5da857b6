"""The model cut down for an agent: the best of it, with quotes, within a budget."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import TypedDict

from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.persona.model import Model, Observation
from digital_twin.rules import scopes
from digital_twin.store.kinds import Basis, Origin, Share
from digital_twin.text import clip, size, take_within

_MOST_PER_DIMENSION = 20
_WIDTHS = (200, 80, 30)  # Text is cut shorter until every dimension has a place.


class Opposed(TypedDict):
    id: int
    value: str


# "except" is a keyword, so the class syntax cannot declare it.
_Exceptions = TypedDict("_Exceptions", {"except": str}, total=False)


class _EntryNotes(_Exceptions, total=False):
    quote: str
    context: str
    holds: str  # where, of a rule with a scope
    contradicted_by: list[Opposed]
    private: bool
    said_on: str  # where the owner stated it of themselves, so that it is no guess whatever its confidence
    sensitive: bool


class Entry(_EntryNotes):
    id: int
    facet: str
    trait: str
    value: str
    confidence: float


def entry(observation: Observation, *, width: int) -> Entry:
    """Describe an observation for an agent, with each text cut to `width`."""
    fields: Entry = {
        "id": observation.id,
        "facet": observation.facet,
        "trait": observation.trait,
        "value": clip(observation.value, width),
        "confidence": round(observation.confidence, 2),
    }
    if observation.quotes[0] not in ("", observation.value):
        fields["quote"] = clip(observation.quotes[0], width)
    if observation.context:
        fields["context"] = clip(observation.context, width)
    if observation.scope:
        fields["holds"] = scopes.describe(observation.scope)
    if opposed := observation.linked("contradicts"):
        fields["contradicted_by"] = [{"id": other.id, "value": clip(other.value, width)} for other in opposed[:2]]
    if exceptions := [other.context for other in observation.linked("contextualizes") if other.context]:
        fields["except"] = clip("; ".join(exceptions), width)
    if observation.basis == Basis.SAID:
        fields["said_on"] = observation.last_seen
    if observation.share == Share.SENSITIVE:
        fields["sensitive"] = True
    if observation.private:
        fields["private"] = True
    return fields


def rules(model: Model) -> list[Observation]:
    """Return what the owner stated outright, newest first."""
    return sorted((each for each in model.active if each.origin == Origin.OWNER), key=lambda each: -each.id)


def best_of_each(model: Model, budget: int) -> dict[str, list[Entry]]:
    """Return the best entries that fit. Dimensions take turns, as do their facets, so that none is crowded out."""
    ranked = [_varied(model, facets) for facets in DIMENSIONS.values()]
    turns = _taking_turns(ranked)
    room = budget - size({name: [] for name in DIMENSIONS})
    for width in _WIDTHS:
        shown = take_within(room, (entry(observation, width=width) for observation in turns))
        if len(shown) >= sum(map(bool, ranked)):
            break
    best: dict[str, list[Entry]] = {}
    for observation, fields in zip(turns, shown):
        best.setdefault(observation.dimension, []).append(fields)
    return best


def _varied(model: Model, facets: Sequence[str]) -> list[Observation]:
    inferred = [[each for each in model.facets[name].observations if not each.is_rule] for name in facets]
    strongest_first = sorted(filter(None, inferred), key=lambda members: -members[0].confidence)
    return _taking_turns([members[:_MOST_PER_DIMENSION] for members in strongest_first])[:_MOST_PER_DIMENSION]


def _taking_turns(groups: list[list[Observation]]) -> list[Observation]:
    return [each for turn in zip_longest(*groups) for each in turn if each is not None]
