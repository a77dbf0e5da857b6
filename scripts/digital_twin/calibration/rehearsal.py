"""The twin answers a situation, invented or real, and the owner rates or rewrites that answer."""

from __future__ import annotations

import sqlite3
from typing import NamedTuple, TypedDict

from digital_twin.drafting import draft_context, fingerprints
from digital_twin.errors import TwinError
from digital_twin.persona import gaps
from digital_twin.persona.observations import ObservationFields
from digital_twin.sessions import messages, state
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.text import clip

MAX_CHARS = 4000
MISS_RATING = 2
_ANSWERS_TRIED = 200


class Sealed(TypedDict):
    sealed: bool
    note: str


class Replay(TypedDict):
    received: str
    on: str
    known_then: draft_context.DraftContext | draft_context.WhichRecipient
    note: str


class SealedRehearsal(TypedDict):
    situation: str
    twin: str
    you: str | None  # the real answer, in a replay


class Rating(TypedDict):
    rating: int


class RehearsalSummary(TypedDict):
    rated: int
    mean_rating: float | None
    rewritten: int


class _Exchange(NamedTuple):
    """A message that the owner received, and what is known of their answer."""

    speaker: str
    text: str
    answer_id: int
    answer_kind: str
    answered_at: str


def for_agent(caller: Caller, situation: str = "", draft: str = "") -> Sealed | Replay:
    """Seal the twin's answer to a situation. With no arguments, begin a replay, which a `draft` alone completes."""
    caller.require_recorded()
    if caller.key is None:
        raise TwinError(
            "A rehearsal needs the twin's hooks, which take the owner's verdict. Run it in the twin's home."
        )
    if max(len(situation), len(draft)) > MAX_CHARS:
        raise TwinError(f"A situation or a draft has up to {MAX_CHARS:,} characters.")
    if situation and not draft:
        raise TwinError("Send the draft together with the situation.")
    if not draft:
        return _begin_replay(caller, caller.key)
    if not situation and not caller.state.withholding:
        raise TwinError("Send the situation too, or call this without arguments to replay a real message.")
    with connect(caller.home) as db, writing(db):
        trial_id = caller.state.withholding or _begin(
            db, caller.session_id(db), sanitize(situation), None, store_private=caller.stores_private
        )
        _seal(db, trial_id, sanitize(draft))
        fingerprints.save(db, caller.session_id(db), sanitize(draft), None, store_private=caller.stores_private)
    with state.Editing(caller.home, caller.key) as session:
        session.withholding = 0
        session.rehearsal = trial_id
        session.drafted = True
    return {"sealed": True, "note": "End your turn now. The twin shows the owner your reply and takes their verdict."}


def sealed(home: Home, trial_id: int) -> SealedRehearsal | None:
    with connect(home, wait=2) as db:
        row = _find(db, trial_id)
    return None if row is None else {"situation": row["question"], "twin": row["prediction"], "you": row["real_answer"]}


def judge(home: Home, trial_id: int, rating: int | None) -> bool:
    """Record the owner's verdict, and return whether one was due. Without a rating, they rewrote the answer.

    A miss becomes a gap for the next interview.
    """
    with connect(home, wait=2) as db, writing(db):
        row = _find(db, trial_id)
        if row is None or not _record_verdict(db, trial_id, rating):
            return False
        if rating is None or rating <= MISS_RATING:
            doubt = f"How you answer something like: {clip(row['question'], 140)}"
            missed = ObservationFields("directness", row["item"], doubt, "general", private=bool(row["private"]))
            gaps.open_doubt(db, gaps.missed_rehearsal_key(trial_id), missed, None, None)
    return True


def _begin_replay(caller: Caller, key: str) -> Replay:
    with connect(caller.home) as db:
        exchange = _pick_answered(db, caller.session_id(db))
        if exchange is None:
            raise TwinError(
                "There is no answered message left to replay. Invent a situation, and send it with a draft."
            )
        situation = f"{exchange.speaker}: {exchange.text[:MAX_CHARS]}"
        known = draft_context.for_request(
            caller,
            exchange.text[:MAX_CHARS],
            to=exchange.speaker,
            register=exchange.answer_kind,
            before=exchange.answered_at,
        )
        with writing(db):
            trial_id = _begin(db, caller.session_id(db), situation, exchange.answer_id, store_private=False)
    with state.Editing(caller.home, key) as session:
        session.withholding = trial_id
    note = "The owner's answer and all after it are withheld, so other tools are held until you send `draft` here."
    return {"received": situation, "on": exchange.answered_at[:10], "known_then": known, "note": note}


def _pick_answered(db: sqlite3.Connection, session_id: int | None) -> _Exchange | None:
    """A message that the owner received, and their answer. The model holds no quote of it, or it would give it away."""
    # An agent that has filed something in this session may have been studying, and remember what it read.
    has_filed = db.execute("SELECT 1 FROM candidates WHERE session_id = ?", (session_id,)).fetchone()
    unseen = "NOT studied" if has_filed else "1"
    answers = db.execute(
        f"SELECT * FROM messages WHERE own AND voice AND {PUBLIC.sql()} AND {unseen} AND kind IN ('chat', 'mail')"
        " AND written_at IS NOT NULL AND length(text) BETWEEN 25 AND 1500"
        " AND id NOT IN (SELECT message_id FROM evidence)"
        " AND id NOT IN (SELECT message_id FROM trials WHERE message_id IS NOT NULL) "
        " ORDER BY studied, id DESC LIMIT ?",
        (_ANSWERS_TRIED,),
    ).fetchall()
    exchanges = []
    for answer in answers:
        before = messages.just_before(db, answer["id"])
        if before is not None and not before["own"] and PUBLIC.allows(before["private"]):
            exchanges.append(
                _Exchange(before["speaker"], before["text"], answer["id"], answer["kind"], answer["written_at"])
            )
    return max(exchanges, key=lambda exchange: "?" in exchange.text, default=None)


def _begin(
    db: sqlite3.Connection, session_id: int | None, situation: str, answer_id: int | None, *, store_private: bool
) -> int:
    trial_id = meta.new_id(db, "trials")
    db.execute(
        "INSERT INTO trials (id, session_id, kind, message_id, item, question, status, private)"
        " VALUES (?, ?, 'reply', ?, ?, ?, 'open', ?)",
        (trial_id, session_id, answer_id, f"reply_{trial_id}", situation, store_private),
    )
    return trial_id


def _find(db: sqlite3.Connection, trial_id: int) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute(
        "SELECT t.*, m.text AS real_answer FROM trials AS t LEFT JOIN messages AS m ON m.id = t.message_id"
        f" AND {PUBLIC.sql('m')} WHERE t.id = ? AND t.kind = 'reply'",
        (trial_id,),
    ).fetchone()
    return row


def _seal(db: sqlite3.Connection, trial_id: int, draft: str) -> None:
    db.execute(
        "UPDATE trials SET prediction = ?, status = 'sealed', sealed_at = ? WHERE id = ? AND status = 'open'",
        (draft, clock.now(), trial_id),
    )


def _record_verdict(db: sqlite3.Connection, trial_id: int, rating: int | None) -> bool:
    """Without a rating, the owner rewrote it."""
    judged = db.execute(
        "UPDATE trials SET rating = ?, status = 'answered', answered_at = ? WHERE id = ? AND status = 'sealed'",
        (rating, clock.now(), trial_id),
    )
    return judged.rowcount > 0


def summary(db: sqlite3.Connection) -> RehearsalSummary:
    rated, mean, rewritten = db.execute(
        "SELECT count(rating), round(avg(rating), 2), count(*) - count(rating) FROM trials"
        " WHERE kind = 'reply' AND status = 'answered'"
    ).fetchone()
    return {"rated": rated, "mean_rating": mean, "rewritten": rewritten}
