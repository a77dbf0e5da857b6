"""The arithmetic of confidence and readiness. It measures how much evidence there is, not how accurate it is."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

DEPTH = {"vague": 0.4, "general": 0.6, "specific": 0.8, "precise": 1.0}
OWNER_STATED_COUNT = 5
TENTATIVE_BELOW = 0.3
IMPERSONATION_READINESS = 0.65
IMPERSONATION_DIMENSION = 0.50
_STRATEGIES = ((0.15, "broad"), (0.30, "weakest_dimensions"), (0.40, "specific_gaps"))


class Factors(NamedTuple):
    sigmoid: float
    recency: float
    consistency: float
    depth: float

    @property
    def quality(self) -> float:
        return self.recency * self.consistency * self.depth

    @property
    def confidence(self) -> float:
        return round(self.sigmoid * self.quality, 4)


def sigmoid(messages: int) -> float:
    return 1 / (1 + math.exp(2 - messages))


def factors(*, messages: int, owner_stated: bool, days: int, contradictions: int, specificity: str) -> Factors:
    return Factors(
        sigmoid=sigmoid(max(messages, OWNER_STATED_COUNT) if owner_stated else messages),
        recency=min(1.0, max(0.5, 1 - days / 1460)),
        consistency=max(0.2, 1 - 0.2 * contradictions),
        depth=DEPTH[specificity],
    )


def facet_score(messages: int, observations: Sequence[Factors]) -> float:
    """Score a facet. It pools its evidence, so that many traits seen once each still add up."""
    return sigmoid(messages) * mean([each.quality for each in observations])


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values) if values else 0.0


def blocking_reasons(readiness: float, per_dimension: Mapping[str, float]) -> list[str]:
    """Return why impersonation is not yet advised."""
    scores = [("overall readiness", readiness, IMPERSONATION_READINESS)]
    scores += [(dimension, score, IMPERSONATION_DIMENSION) for dimension, score in per_dimension.items()]
    return [f"{name} is {score:.4f}, below {needed:.2f}" for name, score, needed in scores if score < needed]


def strategy(readiness: float, per_dimension: Mapping[str, float]) -> str:
    if not blocking_reasons(readiness, per_dimension):
        return "impersonation"
    return next((name for below, name in _STRATEGIES if readiness < below), "calibration")
