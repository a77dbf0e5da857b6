"""Score the model, and write `model/` together with the digest that later briefs are made from."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from digital_twin.persona import briefed_rules, digest, gaps, last_export, model, model_files, outline, planner
from digital_twin.persona.questions import Question
from digital_twin.sessions import session_table
from digital_twin.store import audit, clock, files, meta
from digital_twin.store.audience import OTHER_PROJECT, PUBLIC, Audience
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.text import clip, size, take_within

if TYPE_CHECKING:
    from digital_twin.persona.last_export import Digest, Identity, Interviewing, NextQuestion, WorkingDigest
    from digital_twin.sessions.session_table import LastSession

_LAST_SESSION_CHARS = 400
_BRIEFED_QUESTIONS = 3


class ModelExport(TypedDict):
    as_of: str
    files: list[str]


class Snapshot(NamedTuple):
    revision: int
    day: date
    files: dict[str, bytes]
    digest: Digest


def export_model(home: Home, as_of: date | None = None, model_dir: str | None = None) -> ModelExport:
    folder = os.path.abspath(model_dir or home.model)
    with connect(home) as db:
        snapshot = take_snapshot(db, as_of or clock.today())
        if folder == home.model:
            publish(home, db, snapshot)
        else:
            with writing(db):
                audit.note(db, "owner", "export", folder)
            for name, data in snapshot.files.items():
                files.write_atomically(os.path.join(folder, name), data)
    return {"as_of": snapshot.day.isoformat(), "files": [os.path.join(folder, name) for name in snapshot.files]}


def refresh(home: Home, db: sqlite3.Connection) -> Digest:
    """Export unless the last export still holds, and return the digest."""
    current = last_export.current_digest(home, db)
    if current is None:
        snapshot = take_snapshot(db, clock.today())
        publish(home, db, snapshot)
        current = snapshot.digest
    return current


def take_snapshot(db: sqlite3.Connection, as_of: date) -> Snapshot:
    with reading(db):
        scored = model.load(db, as_of)
        plan = planner.plan(db, scored, model_files.EXPORTED_GAPS)
        rendered = model_files.render(db, scored, plan)
        return Snapshot(meta.revision(db), as_of, rendered, _digest(db, scored, plan))


def publish(home: Home, db: sqlite3.Connection, snapshot: Snapshot) -> None:
    """Write the snapshot's files. They are renamed under the write lock, so they never replace a newer export."""
    written: dict[str, str] = {}
    try:
        for name, data in snapshot.files.items():
            written[name] = files.write_aside(os.path.join(home.model, name), data)
        with writing(db):
            if meta.get(db, MetaKey.EXPORT, {}).get("revision", -1) > snapshot.revision:
                return
            for name, aside in written.items():
                files.replace(aside, os.path.join(home.model, name))
            stamp = {"revision": snapshot.revision, "day": snapshot.day.isoformat(), "version": last_export.MADE_BY}
            meta.put(db, MetaKey.EXPORT, {**stamp, "digest": snapshot.digest})
    finally:
        for aside in written.values():
            files.remove(aside)
    files.remove_abandoned(home.model)


def working_digest(db: sqlite3.Connection, scored: model.Model, audience: Audience, budget: int) -> WorkingDigest:
    """Return who the owner is, for a reader that does not interview them."""
    known = scored.told_to(audience)
    identity: Identity = {"name": meta.owner_name(db), "purpose": meta.get(db, MetaKey.PURPOSE)}
    shown, not_shown = briefed_rules.of(digest.rules(known), audience.places)
    room = budget - size({"identity": identity, "rules": shown, "rules_not_shown": len(shown) + not_shown})
    rest = outline.of(db, known, audience, room)
    return {"identity": identity, "rules": shown, "rules_not_shown": not_shown, **rest}


def _digest(db: sqlite3.Connection, scored: model.Model, plan: Sequence[Question]) -> Digest:
    questions: list[NextQuestion] = [
        {"id": each.id, "facet": each.facet, "question": each.text} for each in plan[:_BRIEFED_QUESTIONS]
    ]
    last = session_table.last_finalized(db)
    interviewing: Interviewing = {
        "first_conversation": last is None,
        "readiness": scored.readiness,
        "strategy": scored.strategy,
        "observations": len(scored.active),
        "last_session": _shortened(last) if last else None,
        "declined_topics": take_within(500, gaps.declined(db, PUBLIC)),
        "next_questions": take_within(900, questions),
    }
    return {
        **working_digest(db, scored, PUBLIC, last_export.DIGEST_CHARS - size(interviewing)),
        **interviewing,
        "working": working_digest(db, scored, OTHER_PROJECT, last_export.WORKING_DIGEST_CHARS),
    }


def _shortened(session: LastSession) -> LastSession:
    return {
        "id": clip(session["id"], _LAST_SESSION_CHARS),
        "learned": session["learned"] and clip(session["learned"], _LAST_SESSION_CHARS),
        "summary": session["summary"] and clip(session["summary"], _LAST_SESSION_CHARS),
    }
