"""Find observations that probably say the same thing. Evidence split between them holds both back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations

from digital_twin.persona.model import Model, Observation

_ALIKE = 0.5
_NEWEST_PER_FACET = 300
_STEM_CHARS = 5
_NEGATION = re.compile(r"\b(?:not?|never|dis\w+|hates?|avoids?|against)\b|n['’]t\b", re.IGNORECASE)


def pairs(model: Model) -> list[tuple[Observation, Observation]]:
    """The better supported of each pair comes first. What the owner stated, or a record says, is left alone."""
    found: list[tuple[Observation, Observation]] = []
    for facet in model.facets.values():
        inferred = [each for each in facet.observations if each.origin in ("agent", "interview")]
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
