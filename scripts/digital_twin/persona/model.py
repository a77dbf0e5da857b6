"""The scored model of the owner, as of a day. It holds only what its audience may see."""

from __future__ import annotations

import gc
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, TypedDict

from digital_twin.persona import scoring
from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS, WORKING_FACETS
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.kinds import MessageKind, Origin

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
    origin: str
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


class Evidence(NamedTuple):
    message_id: int
    kind: str
    quote: str
    text_hash: int
    day: str
    message_kind: str

    def describe(self) -> EvidenceView:
        return {"message_id": self.message_id, "date": self.day, "kind": self.kind, "quote": self.quote}


class Observation:
    __slots__ = (
        "context",
        "dimension",
        "evidence",
        "facet",
        "factors",
        "id",
        "links",
        "origin",
        "private",
        "specificity",
        "status",
        "trait",
        "value",
        "vouched_on",
    )
    factors: scoring.Factors

    def __init__(self, row: sqlite3.Row) -> None:
        self.id: int = row["id"]
        self.dimension: str = row["dimension"]
        self.facet: str = row["facet"]
        self.trait: str = row["trait"]
        self.value: str = row["value"]
        self.specificity: str = row["specificity"]
        self.context: str | None = row["context"]
        self.origin: str = row["origin"]
        self.status: str = row["status"]
        self.private = bool(row["private"])
        # The day on which the owner last confirmed or edited it.
        self.vouched_on: str | None = None
        if self.origin == Origin.REVIEWED:
            self.vouched_on = (row["reviewed_at"] or row["created_at"])[:10]
        self.evidence: list[Evidence] = []  # newest first
        self.links: tuple[tuple[str, Observation], ...] = ()

    @property
    def confidence(self) -> float:
        return self.factors.confidence

    @property
    def evidence_count(self) -> int:
        return len({each.text_hash for each in self.evidence})

    @property
    def last_seen(self) -> str:
        return max(self.evidence[0].day, self.vouched_on or "")

    @property
    def quotes(self) -> list[str]:
        """Return its quotes, newest first. Where the reader is given none, this is one empty text."""
        return list(dict.fromkeys(each.quote for each in self.evidence))

    @property
    def receipts(self) -> list[Evidence]:
        """Return the evidence that has words to show."""
        return [each for each in self.evidence if each.quote]

    @property
    def is_of_working_self(self) -> bool:
        """Return whether other projects may know it. Not favourite words, which often tell of a person's life."""
        return self.facet in WORKING_FACETS and not self.trait.startswith("habit_pet_")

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
            "origin": self.origin,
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
                each.evidence = [evidence._replace(quote="") for evidence in each.evidence]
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
    observations = _read_observations(db, audience, "status != 'rejected'")
    _read_links(db, observations)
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


def rejected(db: sqlite3.Connection, as_of: date, audience: Audience) -> list[Observation]:
    """Return the rejected observations, which are in no model."""
    found = list(_read_observations(db, audience, "status = 'rejected'").values())
    for observation in found:
        observation.score(as_of)
    return found


def _read_observations(db: sqlite3.Connection, audience: Audience, condition: str) -> dict[int, Observation]:
    rows = db.execute(f"SELECT * FROM observations WHERE {condition} AND {audience.sql()} ORDER BY id")
    observations = {row["id"]: Observation(row) for row in rows}
    # CROSS JOIN keeps SQLite from starting at the far larger table of messages.
    evidence = db.execute(
        "SELECT e.observation_id, e.message_id, e.kind, e.quote, e.text_hash,"
        " substr(coalesce(m.written_at, m.stored_at), 1, 10), m.kind"
        f" FROM evidence AS e CROSS JOIN messages AS m ON m.id = e.message_id WHERE {audience.sql('m')} ORDER BY e.id"
    )
    for observation_id, *fields in evidence:
        if observation_id in observations:
            observations[observation_id].evidence.append(Evidence(*fields))
    for observation in observations.values():
        observation.evidence.sort(key=lambda each: (each.day, each.message_id), reverse=True)
        if any(each.kind == "owner" for each in observation.evidence):
            observation.evidence = _standing_evidence(observation)
    return {key: observation for key, observation in observations.items() if observation.evidence}


def _standing_evidence(observation: Observation) -> list[Evidence]:
    """Leave out the wordings that an edit replaced, and confirmations that were stored in the twin's words."""
    stated = [each for each in observation.evidence if each.kind == "owner"]
    last_edit = max((each.message_id for each in stated if each.message_kind == MessageKind.CORRECTION), default=0)
    confirmations = [each for each in stated if each.message_kind == MessageKind.CHOICE]
    replaced = [each for each in stated if each.message_id < last_edit and each.quote != observation.value]
    standing = [each for each in observation.evidence if each not in confirmations and each not in replaced]
    # A claim that has nothing left but its confirmation still stands, without a quote.
    return standing or [confirmations[0]._replace(quote="")]


def _read_links(db: sqlite3.Connection, observations: dict[int, Observation]) -> None:
    for from_id, to_id, kind in db.execute("SELECT from_id, to_id, kind FROM links ORDER BY from_id, to_id"):
        newer, older = observations.get(from_id), observations.get(to_id)
        if newer is None or older is None:
            continue
        if kind == "supersedes":
            newer.links += ((kind, older),)
            older.links += (("superseded_by", newer),)
        elif newer.status == older.status == "active":
            newer.links += ((kind, older),)
            older.links += ((kind, newer),)


def _pool(observations: list[Observation]) -> Facet:
    messages = len({evidence.text_hash for each in observations for evidence in each.evidence})
    score = scoring.facet_score(messages, [each.factors for each in observations])
    return Facet(sorted(observations, key=rank), messages, score)
