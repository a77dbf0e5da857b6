"""The owner overrules the twin: confirm, edit, reject or hide an observation."""

from __future__ import annotations

import sqlite3
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.operations import export, finalize, topics, voice
from digital_twin.persona import candidates, model, verdicts
from digital_twin.persona.observations import MAX_VALUE_CHARS, add_evidence
from digital_twin.sessions import messages, registry
from digital_twin.sessions.record import Record, storable
from digital_twin.store import audit, clock, meta
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.forgotten import Ledger
from digital_twin.store.home import Home
from digital_twin.text import squeeze

ACTIONS = ("confirm", "edit", "reject", "private", "public", "seen")


def inbox(home: Home, *, private: bool = False, limit: int = 50) -> dict[str, Any]:
    """Newly learned observations that the owner has not looked at, newest first, and counted habits last."""
    with connect(home) as db, reading(db):
        unseen, known = verdicts.unreviewed(db), model.load(db, clock.today(), private=private)
    listed = sorted(
        (each for each in known.active if each.id in unseen), key=lambda each: (each.origin == "measured", -each.id)
    )
    return {"total": len(listed), "observations": [each.describe_alone() for each in listed[:limit]]}


def act(home: Home, observation_id: int, action: str, text: str = "") -> None:
    if action not in ACTIONS:
        raise TwinError(f"An observation can be marked {', '.join(ACTIONS)}.")
    value = squeeze(storable(text))
    if action == "edit" and not 0 < len(value) <= MAX_VALUE_CHARS:
        raise TwinError(f"Give the new wording, in up to {MAX_VALUE_CHARS:,} characters.")
    Ledger(home).refuse(value)
    with connect(home) as db:
        with writing(db):
            row = verdicts.begin(db, observation_id)
            if action in ("confirm", "edit"):
                _vouch(db, row, value if action == "edit" else None)
            elif action == "reject":
                verdicts.reject(db, observation_id)
            elif action != "seen":
                _set_private(db, verdicts.set_private(db, observation_id, action == "private"), action == "private")
            for session_id in candidates.sessions_behind(db, observation_id):
                registry.set_summary(db, session_id, finalize.summarize(candidates.learned(db, session_id)))
            if action != "seen":
                meta.touch_model(db)
            audit.note(db, "owner", action, f"observation {observation_id}")
        if action in ("private", "public"):
            voice.measure(home, db)
        export.refresh(home, db)


def _vouch(db: sqlite3.Connection, row: sqlite3.Row, rewritten: str | None) -> None:
    """The act is a message, so that it has a receipt. Confirming the agent's wording does not make it the owner's."""
    if row["status"] != "active":
        raise TwinError(f"Observation {row['id']} is {row['status']}. State what holds now with `twin remember`.")
    record = Record.create(
        "correction" if rewritten else "choice", rewritten or row["value"], private=bool(row["private"]), mode="review"
    )
    add_evidence(db, row["id"], messages.insert_live(db, f"review-{record.time[:10]}", record), record.text, "owner")
    verdicts.adopt(db, row["id"], record.text)


def _set_private(db: sqlite3.Connection, message_ids: list[int], private: bool) -> None:
    """The messages that it quotes go with it, or search would still tell an agent the same thing."""
    session_ids = messages.set_private(db, message_ids, private)
    topics.store(db, topics.of_sessions(db, session_ids))
    for session_id in session_ids if private else ():
        registry.hide_agent_summary(db, session_id)
