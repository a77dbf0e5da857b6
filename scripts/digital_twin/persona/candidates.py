"""Candidates wait in their session from their arrival until finalization applies each exactly once."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from typing import TypedDict

from digital_twin.persona import gaps, observations
from digital_twin.persona.dimensions import DIMENSION_OF
from digital_twin.persona.observations import ObservationFields
from digital_twin.persona.quotes import QuoteMatch
from digital_twin.persona.resolution import PRECEDE, Resolution
from digital_twin.sessions import messages
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.text import clip


class _Confirmation(TypedDict, total=False):
    confirms: str  # the wording of the claim that is confirmed


class Queued(_Confirmation):
    action: str
    observation_id: int | None


class Learned(TypedDict):
    action: str
    observation_id: int
    facet: str
    trait: str
    value: str


def queue(db: sqlite3.Connection, session_id: int, resolution: Resolution, matches: list[QuoteMatch]) -> Queued:
    """Store a candidate. A new claim's id is reserved now, so that the agent can refer to it at once."""
    action, claim, observation_id, target_id = resolution
    if observation_id is None and action != "uncertain":
        observation_id = meta.new_id(db, "observations")
    candidate_id = meta.new_id(db, "candidates")
    db.execute(
        f"INSERT INTO candidates (id, session_id, action, observation_id, target_id, dimension, {observations.COLUMNS},"
        f" receipts, proposed_at, status) VALUES (?, ?, ?, ?, ?, ?, {observations.PLACES}, ?, ?, 'pending')",
        (
            candidate_id,
            session_id,
            action,
            observation_id,
            target_id,
            DIMENSION_OF[claim.facet],
            *claim,
            json.dumps([[each.message_id, each.quote] for each in matches], ensure_ascii=False),
            clock.now(),
        ),
    )
    queued: Queued = {"action": action, "observation_id": observation_id}
    if action == "confirm":
        queued["confirms"] = clip(claim.value, 80)
    return queued


def apply_pending(db: sqlite3.Connection, session_id: int, limit: int) -> int:
    """Apply up to `limit` of the session's candidates, in the order of their arrival, and return how many."""
    rows = db.execute(
        "SELECT * FROM candidates WHERE session_id = ? AND status = 'pending' ORDER BY id LIMIT ?", (session_id, limit)
    ).fetchall()
    for row in rows:
        _apply(db, row)
    return len(rows)


def pending_by_facet(db: sqlite3.Connection) -> Counter[str]:
    rows = db.execute(
        f"SELECT facet FROM candidates WHERE status = 'pending' AND action != 'uncertain' AND {PUBLIC.sql()}"
    )
    return Counter(facet for (facet,) in rows)


def facets_heard(db: sqlite3.Connection, session_id: int) -> set[str]:
    return {facet for (facet,) in db.execute("SELECT facet FROM candidates WHERE session_id = ?", (session_id,))}


def sessions_behind(db: sqlite3.Connection, observation_id: int) -> set[int]:
    return {
        row[0] for row in db.execute("SELECT session_id FROM candidates WHERE observation_id = ?", [observation_id])
    }


def learned(db: sqlite3.Connection, session_id: int) -> list[Learned]:
    """Return what a session's applied candidates did, without anything private."""
    rows = db.execute(
        "SELECT c.action, o.id AS observation_id, o.facet, o.trait, o.value FROM candidates AS c"
        " JOIN observations AS o ON o.id = c.observation_id"
        f" WHERE c.session_id = ? AND c.status = 'applied' AND {PUBLIC.sql('c')} AND {PUBLIC.sql('o')}"
        " AND o.status != 'rejected' ORDER BY c.id",
        (session_id,),
    )
    return [
        Learned(action=action, observation_id=observation_id, facet=facet, trait=trait, value=value)
        for action, observation_id, facet, trait, value in rows
    ]


def _apply(db: sqlite3.Connection, row: sqlite3.Row) -> None:
    taken = db.execute("UPDATE candidates SET status = 'applied' WHERE id = ? AND status = 'pending'", (row["id"],))
    if not taken.rowcount:
        return
    _apply_what_it_builds_on(db, row)
    claim = ObservationFields.from_row(row)
    observation_id = row["observation_id"]
    target_id = row["target_id"] if row["target_id"] and observations.status_of(db, row["target_id"]) else None
    if row["action"] == "uncertain":
        gaps.open_doubt(db, gaps.doubt_key(row["id"]), claim, target_id, row["session_id"])
        return

    status = observations.status_of(db, observation_id)
    # An import may have removed a quoted message since, or found that someone else wrote it.
    matches = [each for each in json.loads(row["receipts"]) if messages.is_own(db, each[0])]
    if not matches or status == "rejected" or (status is None and row["action"] == "confirm"):
        db.execute("UPDATE candidates SET status = 'dropped' WHERE id = ?", (row["id"],))
        return
    if status is None:
        observations.insert(db, observation_id, claim)
    else:
        observations.enrich(db, observation_id, claim)
        if claim.context:
            observations.set_context(db, observation_id, claim.context, store_private=claim.private)
    for message_id, quote in matches:
        observations.add_evidence(db, observation_id, message_id, quote, "quote")
    if target_id is not None:
        if row["action"] == "supersede":
            observations.supersede(db, observation_id, target_id)
        elif row["action"] == PRECEDE:
            observations.supersede(db, target_id, observation_id)
        else:
            observations.contradict(db, observation_id, target_id)
    gaps.close_doubts(db, claim, row["target_id"] or observation_id)


def _apply_what_it_builds_on(db: sqlite3.Connection, row: sqlite3.Row) -> None:
    """A claim that this candidate refers to may still be waiting in another window's session."""
    earlier = db.execute(
        "SELECT * FROM candidates INDEXED BY pending_candidates WHERE status = 'pending' AND session_id != ? AND id < ?"
        " AND observation_id IN (?, ?) ORDER BY id",
        (row["session_id"], row["id"], row["observation_id"], row["target_id"]),
    )
    for each in earlier.fetchall():
        _apply(db, each)
