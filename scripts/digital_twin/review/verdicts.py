"""The owner's review: the observations that await it, and what each verdict does to one."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from digital_twin.errors import TwinError
from digital_twin.learning import finalize
from digital_twin.persona import candidates, claims, gaps, model, publish, rejection, wordings
from digital_twin.persona.observations import MAX_VALUE_CHARS, add_evidence, comparable, set_scope, status_of
from digital_twin.recall import index
from digital_twin.review import portrait_lines, visibility
from digital_twin.rules import scopes
from digital_twin.sessions import messages, session_table
from digital_twin.sessions.live_message import Record, sanitize
from digital_twin.store import audit, clock, meta
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind, Origin, PortraitStatus, Share
from digital_twin.store.ledger import Ledger
from digital_twin.text import squeeze
from digital_twin.voice import measured

ACTIONS = ("confirm", "edit", "reject", "restore", "private", "public", "seen", "share", "scope")
MOST_AT_ONCE = 300
_WHO_IS_TOLD = {
    Share.WORK: "your agents in other projects may be told, and so may guests",
    Share.PERSONAL: "guests and drafts may be told, and other projects are not",
    Share.SENSITIVE: "it is kept from guests, drafts and other projects",
}


class Inbox(TypedDict):
    total: int
    observations: list[model.StandaloneObservation]


class Done(TypedDict):
    result: str  # what came of it, in sentences for the owner


class _UnderReview(NamedTuple):
    id: int
    value: str
    status: str
    is_habit: bool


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


def act(home: Home, observation_id: int, action: str, text: str = "") -> Done | visibility.Change:
    """Carry out a verdict on one observation, and return what came of it. `text` is a wording, share or scope."""
    if action not in ACTIONS:
        raise TwinError(f"An observation can be marked {', '.join(ACTIONS)}.")
    value = squeeze(sanitize(text))
    if action == "edit" and not 0 < len(value) <= MAX_VALUE_CHARS:
        raise TwinError(f"Give the new wording, in up to {MAX_VALUE_CHARS:,} characters.")
    if action == "share" and value not in Share.LEVELS:
        raise TwinError(f"A share is one of {', '.join(Share.LEVELS)}.")
    if action != "share":
        Ledger(home).refuse(value)
    with connect(home) as db:
        with writing(db):
            observation = _mark_seen(db, observation_id)
            done = _apply(db, observation, action, value)
            _summarize_again(db, observation_id)
            if action != "seen":
                meta.touch_model(db)
            audit.note(db, "owner", action, f"observation {observation_id}")
            if observation.is_habit and action in ("restore", "public"):
                measured.mark_outdated(db)
        if action not in ("confirm", "seen"):
            measured.measure(home, db)
        publish.refresh(home, db)
    if action in ("edit", "reject", "restore"):
        index.keep_up(home)
    return done


def accept_all(home: Home, ids: Sequence[int], *, confirm: bool) -> int:
    """Confirm these observations, or only mark them as seen, and return how many still awaited that."""
    if len(ids) > MOST_AT_ONCE:
        raise TwinError(f"Up to {MOST_AT_ONCE} observations can be reviewed at once.")
    with connect(home) as db:
        with writing(db):
            waiting = [each for each in sorted(unreviewed(db).intersection(ids)) if status_of(db, each) == "active"]
            for each in waiting:
                observation = _mark_seen(db, each)
                # A confirmed habit is never counted again, which nobody means by a click on all.
                vouches = confirm and not observation.is_habit
                if vouches:
                    _vouch(db, observation)
                audit.note(db, "owner", "confirm" if vouches else "seen", f"observation {each}")
            if confirm:
                meta.touch_model(db)
        publish.refresh(home, db)
    return len(waiting)


def restore_unseen(home: Home, observation_id: int) -> Done | visibility.Change:
    """Undo a rejection made in the inbox, so that the observation awaits review again."""
    done = act(home, observation_id, "restore")
    with connect(home) as db, writing(db):
        query = "UPDATE observations SET reviewed_at = NULL WHERE id = ? AND origin != ?"
        db.execute(query, (observation_id, Origin.REVIEWED))
    return done


def is_portrait_line(home: Home, observation_id: int) -> bool:
    with connect(home) as db:
        return status_of(db, observation_id) == PortraitStatus.LINE


def _apply(db: sqlite3.Connection, observation: _UnderReview, action: str, value: str) -> Done | visibility.Change:
    if observation.status in portrait_lines.STATUSES:
        return {"result": portrait_lines.judge(db, observation.id, action, value)}
    if action == "share":
        db.execute("UPDATE observations SET owner_share = ? WHERE id = ?", (value, observation.id))
        return {"result": f"It is now {value}: {_WHO_IS_TOLD[value]}."}
    if action == "scope":
        return {"result": _move(db, observation.id, scopes.parse(value, ""))}
    if action == "private":
        return visibility.hide(db, observation.id)
    if action == "public":
        return visibility.show(db, observation.id)
    if action == "reject":
        rejection.reject(db, observation.id)
        return {"result": f"Rejected. The agent cannot bring it back; `twin review {observation.id} --restore` does."}
    if action == "restore":
        _restore(db, observation)
        is_current = status_of(db, observation.id) == "active"
        return {"result": "Restored." if is_current else "Restored, as history: something else has taken its place."}
    if action == "seen":
        return {"result": "Marked as seen."}
    _vouch(db, observation)
    if action == "confirm" or value == observation.value:
        return {"result": "Confirmed."}
    _reword(db, observation, value)
    return {"result": "Edited."}


def _move(db: sqlite3.Connection, rule_id: int, scope: str | None) -> str:
    if rule_id not in claims.rule_ids(db):
        raise TwinError(f"Observation {rule_id} is no rule in force. `twin show rules` lists those.")
    set_scope(db, rule_id, scope)
    return f"It now holds {scopes.describe(scope)}."


def _summarize_again(db: sqlite3.Connection, observation_id: int) -> None:
    """Rewrite the summaries that name it or one of its duplicates."""
    for each in rejection.with_duplicates(db, observation_id):
        for session_id in candidates.sessions_behind(db, each):
            session_table.set_summary(db, session_id, finalize.summary_of(db, session_id))


def _mark_seen(db: sqlite3.Connection, observation_id: int) -> _UnderReview:
    row = db.execute("SELECT * FROM observations WHERE id = ?", (observation_id,)).fetchone()
    if row is None:
        raise TwinError(f"There is no observation {observation_id}. `twin show --private` lists their ids.")
    db.execute(
        "UPDATE observations SET reviewed_at = coalesce(reviewed_at, ?) WHERE id = ?", (clock.now(), observation_id)
    )
    is_habit = row["origin"] == Origin.MEASURED
    return _UnderReview(observation_id, row["value"], row["status"], is_habit)


def _restore(db: sqlite3.Connection, observation: _UnderReview) -> None:
    if observation.status != "rejected":
        raise TwinError(f"Observation {observation.id} is not rejected. `twin audit` lists what you rejected.")
    has_evidence = db.execute("SELECT 1 FROM evidence WHERE observation_id = ?", (observation.id,)).fetchone()
    if not has_evidence and not observation.is_habit:
        raise TwinError(f"The messages behind observation {observation.id} are gone. State it with `twin remember`.")
    rejection.restore(db, observation.id)


def _vouch(db: sqlite3.Connection, observation: _UnderReview) -> None:
    """Mark it so that neither the agent nor a later count replaces it. No message is kept, since none was written."""
    if observation.status == "rejected":
        _restore(db, observation)
    if status_of(db, observation.id) != "active":
        raise TwinError(f"Observation {observation.id} is superseded. State what holds now with `twin remember`.")
    db.execute(
        "UPDATE observations SET reviewed_at = ?, origin = CASE origin WHEN 'owner' THEN 'owner' ELSE 'reviewed' END"
        " WHERE id = ?",
        (clock.now(), observation.id),
    )


def _reword(db: sqlite3.Connection, observation: _UnderReview, value: str) -> None:
    """Store the new wording as the owner's message, unless it is the old one with other capitals or a full stop."""
    is_hidden = not visibility.is_shown(db, observation.id)
    record = Record.create(MessageKind.CORRECTION, value, private=is_hidden, mode="review")
    gaps.close_doubts_about(db, observation.id)
    key = f"review-{record.time[:10]}"
    wordings.replace(db, observation.id, record.text, session_table.open_live(db, key, record.time, record.mode))
    if comparable(value) != comparable(observation.value):
        add_evidence(db, observation.id, messages.insert_live(db, key, record), record.text, "owner")
