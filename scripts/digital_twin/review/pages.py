"""Read the twin a page at a time, for the owner alone: private items are included, and marked."""

from __future__ import annotations

import sqlite3
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.persona import model, model_files, planner, wordings
from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.review import audit_subjects, claim_views, verdicts
from digital_twin.rules import scopes
from digital_twin.sessions import browsing, messages, session_table
from digital_twin.store import audit, clock, meta
from digital_twin.store.audience import OWNER
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home
from digital_twin.store.kinds import TaskKind, TaskStatus
from digital_twin.tasks import approval_text, rule_offers, task_table

PAGE = 40
VIEWS = ("current", "contradicted", "private", "history", "rejected")
_QUESTIONS = 3
_MOST_EVIDENCE = 50


class FacetOverview(TypedDict):
    name: str
    score: float
    observations: int


class DimensionOverview(TypedDict):
    name: str
    score: float
    best: str | None
    facets: list[FacetOverview]


class Overview(TypedDict):
    owner: str | None
    readiness: float
    strategy: str
    dimensions: list[DimensionOverview]
    observations: int
    contradictions: int
    unseen: int
    messages: int
    sessions: int
    questions: list[str]


class LinkedObservation(claim_views.ShownClaim):
    kind: str


class ObservationDetails(model.PlacedObservation):
    links: list[LinkedObservation]
    factors: dict[str, float]
    page: str
    page_key: str
    heard_at: str
    receipts: list[claim_views.Receipt]
    evidence: list[claim_views.Receipt]
    vouched_on: str | None
    earlier_wordings: list[wordings.EarlierWording]


class ConflictingRule(TypedDict):
    id: int
    text: str


class AwaitingApproval(TypedDict):
    id: int
    kind: str
    heading: str
    text: str
    holds: str | None  # where, of an offered rule
    conflicts: list[ConflictingRule]


class _Paging(TypedDict):
    total: int
    offset: int
    page: int  # how many items a full page has


class ObservationsPage(_Paging):
    items: list[claim_views.ShownClaim]
    dimensions: dict[str, tuple[str, ...]]


class SessionsPage(_Paging):
    items: list[browsing.SessionDetails]
    apps: list[str]


class MessagesPage(_Paging):
    items: list[messages.StoredMessage]
    session: browsing.SessionDetails


class AuditPage(_Paging):
    items: list[audit.AuditEntry]


class NamedAuditPage(_Paging):
    items: list[audit_subjects.NamedEntry]


def overview(home: Home) -> Overview:
    """Return the front page. Scores leave private items out, as they do in `twin status` and for every agent."""
    with connect(home) as db, reading(db):
        scored = model.load(db, clock.today())
        figures = model_files.confidence(scored)
        unseen = verdicts.unreviewed(db)
        return {
            "owner": meta.owner_name(db),
            "readiness": scored.readiness,
            "strategy": scored.strategy,
            "dimensions": [
                {
                    "name": name,
                    "score": scored.per_dimension[name],
                    "best": next((each.value for each in scored.best_of(name)), None),
                    "facets": [
                        {
                            "name": facet,
                            "score": figures["per_facet"][facet],
                            "observations": len(scored.facets[facet].observations),
                        }
                        for facet in facets
                    ],
                }
                for name, facets in DIMENSIONS.items()
            ],
            "observations": len(scored.active),
            "contradictions": len(scored.contradictions()),
            "unseen": sum(each.id in unseen for each in scored.active),
            "messages": messages.count_all(db),
            "sessions": session_table.count(db),
            "questions": [each.text for each in planner.plan(db, scored, _QUESTIONS)],
        }


def observations(
    home: Home, part: str = "", view: str = "current", offset: int = 0, words: str = ""
) -> ObservationsPage:
    """Return a page of the observations that have all the words, best first and counted habits last.

    `part` is a dimension or a facet.
    """
    if view not in VIEWS:
        raise TwinError(f"Observations can be listed as {', '.join(VIEWS)}.")
    with connect(home) as db, reading(db):
        listed = [each for each in _in_view(db, view) if part in ("", each.dimension, each.facet) and _has(each, words)]
        listed.sort(key=lambda each: (each.is_habit, model.rank(each)))
        offset = min(offset, max(0, len(listed) - 1) // PAGE * PAGE)  # The last page may just have been emptied.
        page = claim_views.shown(db, listed[offset : offset + PAGE])
    return {"items": page, **_paging(len(listed), offset), "dimensions": DIMENSIONS}


def observation(home: Home, observation_id: int) -> ObservationDetails:
    """Return an observation with its evidence, and in full each observation that is linked to it."""
    with connect(home) as db, reading(db):
        found = model.load(db, clock.today(), OWNER).observations.get(observation_id)
        if found is None:
            raise TwinError("This observation is no longer there. It may have been rejected or forgotten.")
        itself, *others = claim_views.shown(db, [found, *(other for _, other in found.links)])
        return {
            **itself,
            "factors": found.factors._asdict(),
            "evidence": claim_views.receipts(db, found, _MOST_EVIDENCE),
            "vouched_on": found.vouched_on,
            "earlier_wordings": wordings.earlier(db, observation_id, OWNER),
            "links": [{"kind": kind, **other} for (kind, _), other in zip(found.links, others)],
        }


def awaiting_approval(home: Home) -> list[AwaitingApproval]:
    """Return the exact text of all that awaits approval, with escapes for whatever could hide or reorder it."""
    with connect(home) as db, reading(db):
        return [_awaiting(home, db, row) for row in task_table.find(db, TaskStatus.WAITING)]


def sessions(home: Home, offset: int, wanted: browsing.Wanted) -> SessionsPage:
    """Return a page of sessions, the last active first."""
    with connect(home) as db, reading(db):
        ids = browsing.latest(db, wanted)
        offset = _within(len(ids), offset)
        items = [browsing.details(db, each) for each in ids[offset : offset + PAGE]]
        return {"items": items, **_paging(len(ids), offset), "apps": browsing.apps(db)}


def session(home: Home, name: str, offset: int = 0, message_id: int = 0) -> MessagesPage:
    """Return a page of a session's messages, oldest first: the one with that message, or else that at the offset."""
    with connect(home) as db, reading(db):
        session_id = session_table.id_of(db, name)
        if session_id is None:
            raise TwinError(f"There is no session {name[:60]}. It may have been forgotten.")
        details = browsing.details(db, session_id)
        before = browsing.count_before(db, session_id, message_id)
        offset = _within(details["messages"], offset) if before is None else before // PAGE * PAGE
        page = messages.page_of_session(db, session_id, PAGE, offset)
    return {"items": page, **_paging(details["messages"], offset), "session": details}


def named_audit_trail(home: Home, offset: int) -> NamedAuditPage:
    """Return a page of the audit trail, in which each entry has the names of what it is about."""
    with connect(home) as db, reading(db):
        items = [audit_subjects.name(db, entry) for entry in audit.page(db, PAGE, offset)]
        return {"items": items, **_paging(audit.count(db), offset)}


def audit_trail(home: Home, offset: int = 0, limit: int | None = PAGE) -> AuditPage:
    """Return a page of the audit trail, newest first."""
    with connect(home) as db, reading(db):
        return {"items": audit.page(db, limit, offset), **_paging(audit.count(db), offset)}


def _in_view(db: sqlite3.Connection, view: str) -> list[model.Observation]:
    if view == "rejected":
        return model.rejected(db, clock.today(), OWNER)
    return [each for each in model.load(db, clock.today(), OWNER).observations.values() if _is_in(view, each)]


def _has(observation: model.Observation, words: str) -> bool:
    about = [observation.value, observation.page, observation.context or "", *observation.also, *observation.quotes]
    text = " ".join(about).casefold()
    return all(word in text for word in words.casefold().split())


def _is_in(view: str, observation: model.Observation) -> bool:
    if view == "private":
        return observation.private
    if view == "contradicted":
        return bool(observation.linked("contradicts"))
    return (observation.status == "active") == (view == "current")


def _awaiting(home: Home, db: sqlite3.Connection, row: task_table.Task) -> AwaitingApproval:
    is_rule = row.kind == TaskKind.OFFER
    label = f"the rule “{approval_text.visible(row.title)}”" if is_rule else approval_text.label_without_ids(db, row)
    opposed = rule_offers.conflicting(db, row, OWNER) if is_rule else []
    return {
        "id": row.id,
        "kind": row.kind,
        "heading": label[0].upper() + label[1:] + approval_text.replacing(home, row),
        "text": approval_text.visible(row.body),
        "holds": approval_text.visible(scopes.describe(row.detail("scope"))) if is_rule else None,
        "conflicts": [{"id": rule_id, "text": approval_text.visible(text)} for rule_id, text in opposed],
    }


def _within(total: int, offset: int) -> int:
    """Return the offset or, if that is past the end, the last page's."""
    return offset if offset < total else max(total - 1, 0) // PAGE * PAGE


def _paging(total: int, offset: int) -> _Paging:
    return {"total": total, "offset": offset, "page": PAGE}
