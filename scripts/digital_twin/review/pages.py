"""Read the twin a page at a time, for the owner alone: private items are included, and marked."""

from __future__ import annotations

import json
import sqlite3
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.persona import model, model_files, planner
from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.review import verdicts
from digital_twin.sessions import messages, session_table
from digital_twin.store import clock, meta
from digital_twin.store.audience import OWNER
from digital_twin.store.database import connect, reading
from digital_twin.store.home import Home
from digital_twin.tasks import approval_text, approvals

Json = dict[str, Any]
PAGE = 40
VIEWS = ("current", "contradicted", "private", "history")
_QUESTIONS = 3
_MOST_EVIDENCE = 50
_CONVERSATIONS = "key NOT GLOB 'knowledge:*'"


def overview(home: Home) -> Json:
    """Scores leave private items out, as they do in `twin status` and for every agent."""
    with connect(home) as db, reading(db):
        scored = model.load(db, clock.today())
        figures, unseen = model_files.confidence(scored), verdicts.unreviewed(db)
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
            # Any condition on the rows would read the whole table, where this reads one index.
            "messages": db.execute("SELECT count(*) FROM messages").fetchone()[0],
            "sessions": session_table.count(db),
            "questions": [each.text for each in planner.plan(db, scored, _QUESTIONS)],
        }


def observations(home: Home, part: str = "", view: str = "current", offset: int = 0) -> Json:
    """Best first. `part` is a dimension or a facet."""
    if view not in VIEWS:
        raise TwinError(f"Observations can be listed as {', '.join(VIEWS)}.")
    listed = [
        each
        for each in _everything(home).observations.values()
        if part in ("", each.dimension, each.facet) and _is_in(view, each)
    ]
    listed.sort(key=model.rank)
    page = [each.describe_alone() for each in listed[offset : offset + PAGE]]
    return {**_paged(page, len(listed), offset), "dimensions": DIMENSIONS}


def observation(home: Home, observation_id: int) -> Json:
    """With its receipts, and in full each observation that contradicts, replaced or was replaced by it."""
    found = _everything(home).observations.get(observation_id)
    if found is None:
        raise TwinError(f"There is no observation {observation_id}. It may have been rejected or forgotten.")
    return {
        **found.describe_alone(),
        "factors": found.factors._asdict(),
        "evidence": [each.describe() for each in found.evidence[:_MOST_EVIDENCE]],
        "links": [{"kind": kind, **other.describe_alone()} for kind, other in found.links],
    }


def awaiting_approval(home: Home) -> list[Json]:
    """The exact text of each, with escapes for whatever could hide or reorder it."""
    return [
        {
            "id": each["id"],
            "kind": each["kind"],
            "heading": approvals.full_text(home, each["id"]).partition("\n")[0],
            "text": approval_text.visible(each["text"]),
        }
        for each in approvals.list_pending(home)
    ]


def sessions(home: Home, offset: int = 0) -> Json:
    """Newest first."""
    with connect(home) as db, reading(db):
        total = db.execute(f"SELECT count(*) FROM sessions WHERE {_CONVERSATIONS}").fetchone()[0]
        rows = db.execute(
            f"SELECT * FROM sessions WHERE {_CONVERSATIONS} ORDER BY started_at DESC, id DESC LIMIT ? OFFSET ?",
            (PAGE, offset),
        )
        return _paged([_session(db, row) for row in rows.fetchall()], total, offset)


def session(home: Home, name: str, offset: int = 0) -> Json:
    """Its messages in the order in which they were stored, which the index gives without sorting."""
    with connect(home) as db, reading(db):
        row = session_table.find(db, name)
        if row is None:
            raise TwinError(f"There is no session {name[:60]}. It may have been forgotten.")
        about, owner = _session(db, row), meta.owner_name(db)
        rows = db.execute(
            "SELECT *, ? AS session FROM messages WHERE id IN"
            " (SELECT id FROM messages WHERE session_id = ? ORDER BY id LIMIT ? OFFSET ?) ORDER BY id",
            (row["name"], row["id"], PAGE, offset),
        )
        page = [messages.describe(each, owner) for each in rows]
    return {**_paged(page, about["messages"], offset), "session": about}


def audit_trail(home: Home, offset: int = 0, limit: int | None = PAGE) -> Json:
    """Newest first."""
    with connect(home) as db, reading(db):
        rows = db.execute("SELECT * FROM audit ORDER BY id DESC LIMIT ? OFFSET ?", (limit or -1, offset))
        return _paged([dict(row) for row in rows], db.execute("SELECT count(*) FROM audit").fetchone()[0], offset)


def _everything(home: Home) -> model.Model:
    with connect(home) as db, reading(db):
        return model.load(db, clock.today(), OWNER)


def _is_in(view: str, observation: model.Observation) -> bool:
    if view == "private":
        return observation.private
    if view == "contradicted":
        return bool(observation.linked("contradicts"))
    return (observation.status == "active") == (view == "current")


def _session(db: sqlite3.Connection, row: sqlite3.Row) -> Json:
    return {
        **{name: row[name] for name in ("name", "kind", "title", "mode", "status", "started_at")},
        "messages": db.execute("SELECT count(*) FROM messages WHERE session_id = ?", (row["id"],)).fetchone()[0],
        "learned": row["summary"],
        "summary": row["agent_summary"],
        "private": bool(row["agent_summary"] and row["agent_summary_private"]),
        "tags": json.loads(row["tags"]),
    }


def _paged(items: list[Json], total: int, offset: int) -> Json:
    return {"items": items, "total": total, "offset": offset, "page": PAGE}
