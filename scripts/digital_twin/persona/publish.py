"""Score the model, and write `model/` together with the digest that later briefs are made from."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from digital_twin import __version__
from digital_twin.persona import digest, gaps, last_export, model, model_files, planner
from digital_twin.persona.questions import Question
from digital_twin.sessions import session_table
from digital_twin.store import audit, clock, files, meta
from digital_twin.store.audience import OTHER_PROJECT, PUBLIC
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.text import clip, size, take_within

_RULES_CHARS = 1800
_BRIEFED_QUESTIONS = 3


class Snapshot(NamedTuple):
    revision: int
    day: date
    files: dict[str, bytes]
    digest: dict[str, Any]


def export_model(home: Home, as_of: date | None = None, model_dir: str | None = None) -> dict[str, Any]:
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


def refresh(home: Home, db: sqlite3.Connection) -> dict[str, Any]:
    """Export unless the last export still holds. Returns the digest."""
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
        rendered = model_files.render(scored, meta.owner_name(db), plan)
        return Snapshot(meta.revision(db), as_of, rendered, _digest(db, scored, plan))


def publish(home: Home, db: sqlite3.Connection, snapshot: Snapshot) -> None:
    """The files are renamed under the write lock, so a slow exporter never replaces a newer export."""
    written: dict[str, str] = {}
    try:
        for name, data in snapshot.files.items():
            written[name] = files.write_aside(os.path.join(home.model, name), data)
        with writing(db):
            if meta.get(db, MetaKey.EXPORT, {}).get("revision", -1) > snapshot.revision:
                return
            for name, aside in written.items():
                files.replace(aside, os.path.join(home.model, name))
            stamp = {"revision": snapshot.revision, "day": snapshot.day.isoformat(), "version": __version__}
            meta.put(db, MetaKey.EXPORT, {**stamp, "digest": snapshot.digest})
    finally:
        for aside in written.values():
            files.remove(aside)
    files.remove_abandoned(home.model)


def _digest(db: sqlite3.Connection, scored: model.Model, plan: Sequence[Question]) -> dict[str, Any]:
    rules, last = digest.rules(scored), session_table.last_finalized(db)
    shown_rules = take_within(
        _RULES_CHARS, filter(_fits_rules, ({"id": rule.id, "text": rule.value} for rule in rules))
    )
    questions = [{"id": each.id, "facet": each.facet, "question": each.text} for each in plan[:_BRIEFED_QUESTIONS]]
    head = {
        "identity": {"name": meta.owner_name(db), "purpose": meta.get(db, MetaKey.PURPOSE)},
        "first_conversation": last is None,
        "rules": shown_rules,
        "rules_not_shown": len(rules) - len(shown_rules),
        "readiness": scored.readiness,
        "strategy": scored.strategy,
        "observations": len(scored.active),
        "last_session": last and {name: text and clip(str(text), 400) for name, text in last.items()},
        "declined_topics": take_within(500, gaps.declined(db, PUBLIC)),
        "next_questions": take_within(900, questions),
    }
    room = last_export.DIGEST_CHARS - size({**head, "model": {}})
    working = {name: head[name] for name in ("identity", "rules", "rules_not_shown")}
    working["model"] = digest.best_of_each(
        scored.told_to(OTHER_PROJECT), last_export.WORKING_DIGEST_CHARS - size(working)
    )
    return {**head, "model": digest.best_of_each(scored, room), "working": working}


def _fits_rules(rule: object) -> bool:
    return size(rule) < _RULES_CHARS
