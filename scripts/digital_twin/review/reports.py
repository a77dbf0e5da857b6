"""Read the twin: its state, its observations, and the evidence behind one of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from digital_twin.backup import settings
from digital_twin.context import about
from digital_twin.errors import TwinError
from digital_twin.learning import repeated_corrections
from digital_twin.persona import candidates, claims, model, model_files, observations, wordings
from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS
from digital_twin.review import portrait_lines
from digital_twin.rules import conflicts
from digital_twin.sessions import messages, session_table, sources
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.text import suggestion


class Status(model_files.Confidence):
    owner: str | None
    home: str
    purpose: str | None
    observations: dict[str, int]  # by dimension
    contradictions: int
    pending_candidates: int
    messages: int
    own_messages: int
    sessions: int
    sources_to_mend: int
    backup: settings.BackupSummary


class ListedRule(TypedDict):
    id: int
    text: str
    scope: str | None
    may_conflict_with: list[int]


class RuleListing(TypedDict):
    rules: list[ListedRule]
    repeated_corrections: list[repeated_corrections.Repeated]


class ModelListing(TypedDict):
    dimensions: dict[str, dict[str, list[model.ObservationView]]]


class Explanation(model.StandaloneObservation):
    factors: dict[str, float]
    evidence: list[model.EvidenceView]
    vouched_on: str | None  # when the owner last confirmed or edited it
    earlier_wordings: list[wordings.EarlierWording]


def status(home: Home) -> Status:
    with connect(home) as db, reading(db):
        scored = model.load(db, clock.today())
        return {
            "owner": meta.owner_name(db),
            "home": home.root,
            "purpose": meta.get(db, MetaKey.PURPOSE),
            **model_files.confidence(scored),
            "observations": {dimension: len(scored.best_of(dimension)) for dimension in DIMENSIONS},
            "contradictions": len(scored.contradictions()),
            "pending_candidates": sum(candidates.pending_by_facet(db).values()),
            **messages.counts(db),
            "sessions": session_table.count(db),
            "sources_to_mend": sum(source.is_outdated for source in sources.imported(db)),
            "backup": settings.summary(home),
        }


def overview(home: Home, audience: Audience) -> about.Overview:
    with connect(home) as db, reading(db):
        return about.overview(db, audience)


def subject_page(home: Home, audience: Audience, name: str) -> about.Page:
    with connect(home) as db, reading(db):
        return about.page(db, audience, name)


def sensitive(home: Home, audience: Audience) -> list[about.Sensitive]:
    with connect(home) as db, reading(db):
        return about.sensitive(db, audience)


def show(home: Home, part: str | None = None, audience: Audience = PUBLIC) -> ModelListing:
    """Return observations by dimension and facet. `part` narrows it to one dimension or facet."""
    wanted = _facets(part)
    everything = model_files.dimensions(_load(home, audience))
    narrowed = {name: {f: each for f, each in facets.items() if f in wanted} for name, facets in everything.items()}
    return {"dimensions": {name: facets for name, facets in narrowed.items() if facets}}


def rules(home: Home, audience: Audience = PUBLIC) -> RuleListing:
    """Return the rules, newest first but with those that conflict together, and the corrections that could be ones."""
    with connect(home) as db, reading(db):
        by_id = {rule.id: rule for rule in claims.rules(db, audience)}
    stated = list(by_id.values())
    opposed = conflicts.among(stated)
    listed: list[ListedRule] = [
        {"id": key, "text": by_id[key].value, "scope": by_id[key].scope, "may_conflict_with": opposed.get(key, [])}
        for key in conflicts.listed(stated)
    ]
    return {"rules": listed, "repeated_corrections": repeated_corrections.find(home)}


def why(home: Home, observation_id: int, audience: Audience = PUBLIC) -> Explanation | portrait_lines.LineExplanation:
    with connect(home) as db, reading(db):
        status = observations.status_of(db, observation_id)
        if status in portrait_lines.STATUSES:
            return portrait_lines.explain(db, observation_id, audience)
        observation = model.load(db, clock.today(), audience).observations.get(observation_id)
        earlier = wordings.earlier(db, observation_id, audience)
    if status == "rejected":
        raise TwinError(
            f"You rejected observation {observation_id}. `twin review {observation_id} --restore` undoes that."
        )
    if observation is None:
        raise TwinError(
            f"There is no observation {observation_id}, or it needs --private. `twin show` lists their ids."
        )
    return {
        **observation.describe_alone(),
        "factors": {name: round(value, 4) for name, value in observation.factors._asdict().items()},
        "evidence": observation.receipts(),
        "vouched_on": observation.vouched_on,
        "earlier_wordings": earlier,
    }


def list_messages(home: Home, *, own: bool = False, session: str | None = None) -> Iterator[messages.StoredMessage]:
    with connect(home) as db:
        session_id = session_table.id_of(db, session) if session else None
        if session and session_id is None:
            raise TwinError(f"There is no session {session}. `twin sessions` lists them.")
        yield from messages.listing(db, own=own, session_id=session_id)


def list_sessions(home: Home) -> list[session_table.ListedSession]:
    with connect(home) as db:
        return session_table.listing(db)


def _load(home: Home, audience: Audience) -> model.Model:
    with connect(home) as db, reading(db):
        return model.load(db, clock.today(), audience)


def _facets(part: str | None) -> tuple[str, ...]:
    if part is None:
        return tuple(DIMENSION_OF)
    if part in DIMENSIONS:
        return DIMENSIONS[part]
    if part in DIMENSION_OF:
        return (part,)
    hint = suggestion(part, [*DIMENSIONS, *DIMENSION_OF]) or f" The dimensions are {', '.join(DIMENSIONS)}."
    raise TwinError(f"{part[:60]!r} is neither a dimension nor a facet.{hint}")
