"""The owner's review: the observations that await it, and what each verdict does to one."""

from __future__ import annotations

import sqlite3
from typing import NamedTuple, TypedDict

from digital_twin.errors import TwinError
from digital_twin.learning import finalize
from digital_twin.persona import candidates, model, publish
from digital_twin.persona.observations import MAX_VALUE_CHARS, add_evidence
from digital_twin.recall import session_tags
from digital_twin.sessions import messages, session_table
from digital_twin.sessions.live_message import Record, sanitize
from digital_twin.store import audit, clock, meta
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind, Origin
from digital_twin.store.ledger import Ledger
from digital_twin.text import squeeze
from digital_twin.voice import measured

ACTIONS = ("confirm", "edit", "reject", "private", "public", "seen")


class Inbox(TypedDict):
    total: int
    observations: list[model.StandaloneObservation]


class _UnderReview(NamedTuple):
    id: int
    value: str
    status: str
    private: bool


def unreviewed(db: sqlite3.Connection) -> set[int]:
    return {row[0] for row in db.execute("SELECT id FROM observations WHERE reviewed_at IS NULL AND origin != 'owner'")}


def inbox(home: Home, audience: Audience = PUBLIC, limit: int = 50) -> Inbox:
    """Return the observations that the owner has not looked at, newest first, and counted habits last."""
    with connect(home) as db, reading(db):
        unseen = unreviewed(db)
        known = model.load(db, clock.today(), audience)
    listed = sorted(
        (each for each in known.active if each.id in unseen),
        key=lambda each: (each.origin == Origin.MEASURED, -each.id),
    )
    return {"total": len(listed), "observations": [each.describe_alone() for each in listed[:limit]]}


def act(home: Home, observation_id: int, action: str, text: str = "") -> None:
    if action not in ACTIONS:
        raise TwinError(f"An observation can be marked {', '.join(ACTIONS)}.")
    value = squeeze(sanitize(text))
    if action == "edit" and not 0 < len(value) <= MAX_VALUE_CHARS:
        raise TwinError(f"Give the new wording, in up to {MAX_VALUE_CHARS:,} characters.")
    Ledger(home).refuse(value)
    with connect(home) as db:
        with writing(db):
            observation = _mark_seen(db, observation_id)
            if action in ("confirm", "edit"):
                _vouch(db, observation, value if action == "edit" else None)
            elif action == "reject":
                _reject(db, observation_id)
            elif action != "seen":
                _set_private(db, observation_id, action == "private")
            for session_id in candidates.sessions_behind(db, observation_id):
                session_table.set_summary(db, session_id, finalize.summarize(candidates.learned(db, session_id)))
            if action != "seen":
                meta.touch_model(db)
            audit.note(db, "owner", action, f"observation {observation_id}")
        if action in ("private", "public"):
            measured.measure(home, db)
        publish.refresh(home, db)


def _vouch(db: sqlite3.Connection, observation: _UnderReview, rewritten: str | None) -> None:
    """Store the act as a message, which becomes evidence. Confirmed wording is still not the owner's own."""
    if observation.status != "active":
        raise TwinError(
            f"Observation {observation.id} is {observation.status}. State what holds now with `twin remember`."
        )
    kind = MessageKind.CORRECTION if rewritten else MessageKind.CHOICE
    record = Record.create(kind, rewritten or observation.value, private=observation.private, mode="review")
    message_id = messages.insert_live(db, f"review-{record.time[:10]}", record)
    add_evidence(db, observation.id, message_id, record.text, "owner")
    _adopt(db, observation.id, record.text)


def _mark_seen(db: sqlite3.Connection, observation_id: int) -> _UnderReview:
    db.execute("UPDATE observations SET reviewed_at = ? WHERE id = ?", (clock.now(), observation_id))
    row = db.execute("SELECT value, status, private FROM observations WHERE id = ?", (observation_id,)).fetchone()
    if row is None:
        raise TwinError(f"There is no observation {observation_id}. `twin show --private` lists their ids.")
    return _UnderReview(observation_id, row["value"], row["status"], bool(row["private"]))


def _adopt(db: sqlite3.Connection, observation_id: int, value: str) -> None:
    """Neither the agent nor a later measurement may replace wording that the owner has vouched for."""
    db.execute(
        "UPDATE observations SET value = ?, origin = CASE origin WHEN 'owner' THEN 'owner' ELSE 'reviewed' END"
        " WHERE id = ?",
        (value, observation_id),
    )


def _reject(db: sqlite3.Connection, observation_id: int) -> None:
    """If it had wrongly replaced an older claim, that one stands again."""
    db.execute("UPDATE observations SET status = 'rejected' WHERE id = ?", (observation_id,))
    db.execute(
        "UPDATE observations SET status = 'active' WHERE status = 'superseded'"
        " AND id IN (SELECT to_id FROM links WHERE from_id = ? AND kind = 'supersedes')",
        (observation_id,),
    )


def _set_private(db: sqlite3.Connection, observation_id: int, private: bool) -> None:
    """Hide or show an observation and the messages that it quotes, from which search would tell the same thing."""
    db.execute("UPDATE observations SET private = ? WHERE id = ?", (private, observation_id))
    # A counted habit's examples say nothing of it, and are left as they are.
    quoted = db.execute(
        "SELECT message_id FROM evidence WHERE observation_id = ? AND kind != 'measured'", [observation_id]
    )
    session_ids = messages.set_private(db, [message_id for (message_id,) in quoted], private)
    session_tags.store(db, session_tags.of_sessions(db, session_ids))
    if private:
        for session_id in session_ids:
            session_table.hide_agent_summary(db, session_id)
