"""Trials of "What would you say?": the twin's reply to a situation, and the owner's verdict on it."""

from __future__ import annotations

import sqlite3

from digital_twin.sessions import messages
from digital_twin.store import clock, meta

MISS_RATING = 2
_TRIED = 200


def pick_answered(db: sqlite3.Connection) -> tuple[sqlite3.Row, sqlite3.Row] | None:
    """A message that the owner received, and their answer. The model holds no quote of it, or it would give it away."""
    answers = db.execute(
        "SELECT * FROM messages WHERE own AND voice AND NOT private AND NOT studied AND kind IN ('chat', 'mail')"
        " AND written_at IS NOT NULL AND length(text) BETWEEN 25 AND 1500"
        " AND id NOT IN (SELECT message_id FROM evidence)"
        " AND id NOT IN (SELECT message_id FROM trials WHERE message_id IS NOT NULL) ORDER BY id DESC LIMIT ?",
        (_TRIED,),
    ).fetchall()
    pairs = [(before, each) for each in answers if (before := messages.just_before(db, each)) is not None]
    received = [pair for pair in pairs if not pair[0]["own"] and not pair[0]["private"]]
    return max(received, key=lambda pair: "?" in pair[0]["text"], default=None)


def begin(
    db: sqlite3.Connection, session_id: int | None, situation: str, answer_id: int | None, *, private: bool
) -> int:
    trial_id = meta.new_id(db, "trials")
    db.execute(
        "INSERT INTO trials (id, session_id, kind, message_id, item, question, status, private)"
        " VALUES (?, ?, 'reply', ?, ?, ?, 'open', ?)",
        (trial_id, session_id, answer_id, f"reply_{trial_id}", situation, private),
    )
    return trial_id


def find(db: sqlite3.Connection, trial_id: int) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute(
        "SELECT t.*, m.text AS real_answer FROM trials AS t LEFT JOIN messages AS m ON m.id = t.message_id"
        " AND NOT m.private WHERE t.id = ? AND t.kind = 'reply'",
        (trial_id,),
    ).fetchone()
    return row


def seal(db: sqlite3.Connection, trial_id: int, draft: str) -> None:
    db.execute(
        "UPDATE trials SET prediction = ?, status = 'sealed', sealed_at = ? WHERE id = ? AND status = 'open'",
        (draft, clock.now(), trial_id),
    )


def judge(db: sqlite3.Connection, trial_id: int, rating: int | None) -> bool:
    """Without a rating, the owner rewrote it."""
    judged = db.execute(
        "UPDATE trials SET rating = ?, status = 'answered', answered_at = ? WHERE id = ? AND status = 'sealed'",
        (rating, clock.now(), trial_id),
    )
    return judged.rowcount > 0


def summary(db: sqlite3.Connection) -> dict[str, float | None]:
    rated, mean, rewritten = db.execute(
        "SELECT count(rating), round(avg(rating), 2), count(*) - count(rating) FROM trials"
        " WHERE kind = 'reply' AND status = 'answered'"
    ).fetchone()
    return {"rated": rated, "mean_rating": mean, "rewritten": rewritten}
