"""Finalize sessions: replay, apply candidates exactly once, update gaps, summarize, export. Safe to race and repeat."""

from __future__ import annotations

import sqlite3
import time
from collections import Counter
from typing import TypedDict

from digital_twin.backup import daily
from digital_twin.errors import ClaimLost, TwinError
from digital_twin.learning import recording
from digital_twin.persona import candidates, gaps, planner, publish
from digital_twin.recall import index, session_tags
from digital_twin.sessions import finalize_claim, session_table, state, transcript, unfinished
from digital_twin.sessions.live_message import Record
from digital_twin.store import clock
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.text import clip
from digital_twin.voice import measured

_ROWS_PER_TRANSACTION = 200
_WAIT_FOR_HOLDER_SECONDS = 2.0
_PAST_TENSE = {
    "new": "new",
    "confirm": "confirmed",
    "contradict": "contradicted",
    "supersede": "changed",
    "precede": "earlier",
}


class _Finalized(TypedDict):
    session: str | None
    status: str  # finalized, already_finalized, empty, or busy while another process holds the claim
    replayed: int
    applied: int
    torn: int
    learned: list[candidates.Learned]


class FinalizeResult(_Finalized, total=False):
    readiness: float


class StaleResults(TypedDict):
    sessions: list[FinalizeResult]
    readiness: float


def finalize(home: Home, key: str, claim_timeout: float = finalize_claim.TIMEOUT_MINUTES) -> FinalizeResult:
    """Finalize one session, and export the model."""
    deadline = time.monotonic() + _WAIT_FOR_HOLDER_SECONDS
    with connect(home) as db:
        # The present holder may already be past what this caller came to have applied.
        while (result := _finalize_one(home, db, key, claim_timeout))["status"] == "busy":
            if time.monotonic() > deadline:
                return result
            time.sleep(0.05)
        if result["status"] == "finalized":
            measured.measure(home, db)
            daily.start_if_due(home)
            index.keep_up(home)
        return {**result, "readiness": publish.refresh(home, db)["readiness"]}


def finalize_stale(home: Home, idle_minutes: float, claim_timeout: float) -> StaleResults:
    with connect(home) as db:
        results = finalize_each(home, db, unfinished.stale(home, db, idle_minutes), claim_timeout)
        return {"sessions": results, "readiness": publish.refresh(home, db)["readiness"]}


def finalize_each(
    home: Home, db: sqlite3.Connection, keys: list[str], claim_timeout: float = finalize_claim.TIMEOUT_MINUTES
) -> list[FinalizeResult]:
    """Finalize those sessions. The caller exports, once for all of them."""
    results = [_finalize_one(home, db, key, claim_timeout) for key in keys]
    if results:
        measured.measure(home, db)
        daily.start_if_due(home)
        index.keep_up(home)
    return results


def summary_of(db: sqlite3.Connection, session_id: int) -> str:
    """Return a session's summary, from what it learned that is still there."""
    learned = candidates.learned(db, session_id)
    if not learned:
        return "Nothing new."
    counts = Counter(_PAST_TENSE[each["action"]] for each in learned)
    query = (
        "SELECT id, subject FROM observations WHERE id IN (SELECT observation_id FROM candidates WHERE session_id = ?)"
    )
    subjects = dict(db.execute(query, (session_id,)).fetchall())
    topics = dict.fromkeys(subjects.get(each["observation_id"]) or each["trait"].replace("_", " ") for each in learned)
    return clip(f"{', '.join(f'{count} {verb}' for verb, count in counts.items())}: {', '.join(topics)}", 400)


def _finalize_one(home: Home, db: sqlite3.Connection, key: str, claim_timeout: float) -> FinalizeResult:
    data = transcript.read(home, key)
    records, torn = transcript.decode(data)
    row = session_table.by_key(db, key)
    if row is None and data:
        with writing(db):
            session_table.open_live(db, key, records[0].time if records else clock.now())
        row = session_table.by_key(db, key)
    if row is None:
        if not state.exists(home, key):
            raise TwinError(f"There is no session {key}. `twin sessions` lists them.")
        return {"session": None, "status": "empty", "replayed": 0, "applied": 0, "torn": 0, "learned": []}

    result: FinalizeResult = {
        "session": row["name"],
        "status": "busy",
        "replayed": 0,
        "applied": 0,
        "torn": torn,
        "learned": [],
    }
    if row["status"] == "finalized" and row["replayed_bytes"] == len(data) and not row["claim_token"]:
        result["status"] = "already_finalized"
    elif claim := finalize_claim.take(db, row["id"], claim_timeout):
        try:
            result["replayed"] = _replay(claim, key, recording.missed(home, db, records))
            result["applied"] = _apply_and_close(claim, len(data), state.load(home, key).briefed)
            result["status"] = "finalized"
        except ClaimLost:
            pass
    return {**result, "learned": candidates.learned(db, row["id"])}


def _replay(claim: finalize_claim.FinalizeClaim, key: str, missed: list[Record]) -> int:
    replayed = 0
    for start in range(0, len(missed), _ROWS_PER_TRANSACTION):
        with claim.writing():
            stored = recording.store(claim.db, key, missed[start : start + _ROWS_PER_TRANSACTION])
        replayed += sum(not duplicate for _, duplicate in stored)
    return replayed


def _apply_and_close(claim: finalize_claim.FinalizeClaim, replayed_bytes: int, briefed: list[str]) -> int:
    db, session_id, applied = claim.db, claim.session_id, 0
    asked = planner.already_covered(db, session_id, briefed)
    tags = session_tags.of_sessions(db, [session_id])
    while True:
        with claim.writing():
            count = candidates.apply_pending(db, session_id, _ROWS_PER_TRANSACTION)
            applied += count
            # Closing commits with the last candidates, so that one which arrives later reopens the session.
            if count < _ROWS_PER_TRANSACTION:
                gaps.mark(db, asked, "asked")
                session_tags.store(db, tags)
                summary = summary_of(db, session_id)
                session_table.mark_finalized(db, session_id, clock.now(), summary, replayed_bytes)
                claim.release()
                return applied
