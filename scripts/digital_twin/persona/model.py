"""The scored model of the owner, as of a day. It holds only what its audience may see."""

from __future__ import annotations

import gc
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, TypedDict

from digital_twin.persona import claims, scoring
from digital_twin.persona.claims import Claim, Evidence
from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.kinds import Origin

EXPORTED_QUOTES = 5


class EvidenceView(TypedDict):
    message_id: int
    date: str
    kind: str
    quote: str


class LinkView(TypedDict):
    kind: str
    id: int
    value: str
    context: str | None


class _ObservationFacts(TypedDict):
    id: int
    trait: str
    value: str
    confidence: float
    tentative: bool
    evidence_count: int
    specificity: str
    context: str | None
    scope: str | None
    origin: str
    subject: str | None
    also: list[str]
    basis: str
    share: str
    last_seen: str
    quotes: list[str]


class ObservationView(_ObservationFacts):
    """An observation as it is listed under its facet."""

    links: list[LinkView]


class PlacedObservation(_ObservationFacts):
    """An observation with its place in the model. Each subclass adds its links in a shape of its own."""

    dimension: str
    facet: str
    status: str
    private: bool


class StandaloneObservation(PlacedObservation):
    links: list[LinkView]


class Observation(Claim):
    """A claim with its score."""

    factors: scoring.Factors
    links: tuple[tuple[str, Observation], ...]

    @property
    def confidence(self) -> float:
        return self.factors.confidence

    @property
    def evidence_count(self) -> int:
        return len({each.text_hash for each in self.evidence})

    def receipts(self) -> list[EvidenceView]:
        """Return the evidence that has words to show."""
        return [
            {"message_id": each.message_id, "date": each.day, "kind": each.kind, "quote": each.quote}
            for each in self.evidence
            if each.quote
        ]

    def linked(self, kind: str) -> list[Observation]:
        return [other for link, other in self.links if link == kind]

    def score(self, as_of: date) -> None:
        self.factors = scoring.factors(
            messages=self.evidence_count,
            owner_stated=bool(self.vouched_on) or any(each.kind == "owner" for each in self.evidence),
            days=(as_of - date.fromisoformat(self.last_seen)).days,
            contradictions=len(self.linked("contradicts")),
            specificity=self.specificity,
        )

    def describe(self) -> ObservationView:
        return {
            "id": self.id,
            "trait": self.trait,
            "value": self.value,
            "confidence": self.confidence,
            "tentative": self.confidence < scoring.TENTATIVE_BELOW,
            "evidence_count": self.evidence_count,
            "specificity": self.specificity,
            "context": self.context,
            "scope": self.scope,
            "origin": self.origin,
            "subject": self.subject,
            "also": self.also,
            "basis": self.basis,
            "share": self.share,
            "last_seen": self.last_seen,
            "quotes": list(filter(None, self.quotes))[:EXPORTED_QUOTES],
            "links": [
                {"kind": kind, "id": other.id, "value": other.value, "context": other.context}
                for kind, other in self.links
            ],
        }

    def describe_alone(self) -> StandaloneObservation:
        """Describe it for the owner, where it is not listed under its facet."""
        return {
            **self.describe(),
            "dimension": self.dimension,
            "facet": self.facet,
            "status": self.status,
            "private": self.private,
        }


class Facet(NamedTuple):
    observations: list[Observation]  # active ones, best first
    messages: int
    score: float


@dataclass(frozen=True)
class Model:
    as_of: date
    observations: dict[int, Observation]  # history included
    facets: dict[str, Facet]
    per_dimension: dict[str, float]
    readiness: float

    @property
    def strategy(self) -> str:
        return scoring.strategy(self.readiness, self.per_dimension)

    @property
    def active(self) -> list[Observation]:
        return [each for facet in self.facets.values() for each in facet.observations]

    def best_of(self, dimension: str) -> list[Observation]:
        return sorted((each for facet in DIMENSIONS[dimension] for each in self.facets[facet].observations), key=rank)

    def told_to(self, audience: Audience) -> Model:
        """Return the part that the audience may know. The scores stay those of the whole."""
        kept = {key: each for key, each in self.observations.items() if audience.allows_claim(each)}
        if audience.reads_messages and len(kept) == len(self.observations):
            return self
        kept = {key: copy(each) for key, each in kept.items()}
        for each in kept.values():
            each.links = tuple((kind, kept[other.id]) for kind, other in each.links if other.id in kept)
            if not audience.reads_messages:
                each.evidence = [
                    one if audience.allows_quote(one.quote, is_example=each.is_habit) else _without_quotes(one)
                    for one in each.evidence
                ]
        facets = {
            name: facet._replace(observations=[kept[each.id] for each in facet.observations if each.id in kept])
            for name, facet in self.facets.items()
        }
        return replace(self, observations=kept, facets=facets)

    def contradictions(self) -> list[tuple[Observation, Observation]]:
        """Return the contradictions that no context explains, newest first."""
        pairs = [(one, other) for one in self.active for other in one.linked("contradicts") if one.id < other.id]
        return sorted(pairs, key=lambda pair: (-pair[1].id, pair[0].id))


def rank(observation: Observation) -> tuple[bool, float, int]:
    """Return the key that sorts the best first. What the owner stated comes before anything inferred."""
    return observation.origin != Origin.OWNER, -observation.confidence, -observation.id


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pause the cycle collector, which would walk a growing model again and again and find nothing to free."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@gc_paused()
def load(db: sqlite3.Connection, as_of: date, audience: Audience = PUBLIC) -> Model:
    """Score the model and return what the audience may know. Call it in one transaction, so that its reads agree."""
    observations = claims.read_rows(db, audience, Observation, "status != 'rejected'")
    claims.link(db, observations)
    by_facet: dict[str, list[Observation]] = {facet: [] for facet in DIMENSION_OF}
    for observation in observations.values():
        observation.score(as_of)
        if observation.status == "active":
            by_facet[observation.facet].append(observation)
    facets = {name: _pool(members) for name, members in by_facet.items()}
    scores = {name: scoring.mean([facets[facet].score for facet in own]) for name, own in DIMENSIONS.items()}
    readiness = round(scoring.mean(list(scores.values())), 4)
    whole = Model(as_of, observations, facets, {name: round(score, 4) for name, score in scores.items()}, readiness)
    return whole.told_to(audience)


def some(db: sqlite3.Connection, as_of: date, audience: Audience, ids: Sequence[int]) -> list[Observation]:
    """Score only those observations, and return in that order the ones that the audience may know."""
    found = claims.read_rows(db, audience, Observation, claims.among(db, ids), few=True)
    claims.link(db, found, few=True)
    for observation in found.values():
        observation.score(as_of)
    told = Model(as_of, found, {}, {}, 0.0).told_to(audience).observations
    return [told[each] for each in ids if each in told]


def rejected(db: sqlite3.Connection, as_of: date, audience: Audience) -> list[Observation]:
    """Return the rejected observations, which are in no model."""
    found = list(claims.read_rows(db, audience, Observation, "status = 'rejected'").values())
    for observation in found:
        observation.score(as_of)
    return found


def _without_quotes(evidence: Evidence) -> Evidence:
    bare = copy(evidence)
    bare.quote = ""
    return bare


def _pool(observations: list[Observation]) -> Facet:
    messages = len({evidence.text_hash for each in observations for evidence in each.evidence})
    score = scoring.facet_score(messages, [each.factors for each in observations])
    return Facet(sorted(observations, key=rank), messages, score)
