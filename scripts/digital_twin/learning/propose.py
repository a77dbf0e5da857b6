"""What the agent hands in: candidates, checked on arrival, and its summary of a conversation."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import Any, TypedDict

from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.learning import filing, portrait_writing, recording
from digital_twin.learning.reading import leases
from digital_twin.persona import proposals, publish, quotes, resolution
from digital_twin.persona.candidates import apply_pending, queue
from digital_twin.persona.subjects import in_use, spelled_as
from digital_twin.recall import index
from digital_twin.sessions import session_table, state
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store.database import connect, writing
from digital_twin.store.kinds import Share
from digital_twin.store.ledger import Ledger
from digital_twin.text import squeeze
from digital_twin.today import promise_filing, report

MAX_CANDIDATES = 200
_EXPLAINED_REFUSALS = 20
MAX_SUMMARY_CHARS = 1000
_QUOTE_NOT_FOUND = (
    "quote is not in the owner's own messages: copy their words exactly, with their capitals, spelling and "
    "punctuation. Your words, pasted text and option labels do not count."
)


class Verdict(TypedDict, total=False):
    """What became of one candidate: its faults, or what it was queued as."""

    accepted: bool
    faults: list[str]
    action: str
    observation_id: int | None
    confirms: str
    promise_id: str
    note: str


class Tidied(TypedDict, total=False):
    claims_moved: int
    now_history: list[int]
    portrait_lines: int


class Proposed(TypedDict):
    accepted: int
    refused: int
    results: list[Verdict]


class Saved(TypedDict):
    saved: bool


def hand_in(
    caller: Caller,
    candidates: Sequence[object] | None = None,
    subjects: Sequence[object] | None = None,
    portrait: Sequence[object] | None = None,
) -> Proposed | Tidied:
    """Take candidates, or else changes to the subjects, a new portrait, or both."""
    if subjects is None and portrait is None:
        return propose(caller, candidates or [])
    if candidates:
        raise TwinError("Send the candidates first, and the subjects or portrait in a call of their own.")
    return tidy(caller, subjects, portrait)


def tidy(caller: Caller, subjects: Sequence[object] | None, portrait: Sequence[object] | None) -> Tidied:
    caller.require_recorded()
    if caller.stores_private:
        raise TwinError("This exchange is private, and subjects and the portrait are not. Send them in a later one.")
    reply: Tidied = {}
    with connect(caller.home) as db:
        apply_waiting(db)  # Both may name claims that were only just proposed.
        with writing(db):
            if subjects is not None:
                reply["claims_moved"], now_history = filing.file(db, subjects)
                if now_history:
                    reply["now_history"] = now_history
            if portrait is not None:
                reply["portrait_lines"] = portrait_writing.replace(db, portrait, Ledger(caller.home))
        publish.refresh(caller.home, db)
    index.keep_up(caller.home)
    return reply


def apply_waiting(db: sqlite3.Connection) -> None:
    """Apply every session's candidates now, and not when it ends."""
    for (session_id,) in db.execute("SELECT DISTINCT session_id FROM candidates WHERE status = 'pending'").fetchall():
        applied = MAX_CANDIDATES
        while applied == MAX_CANDIDATES:
            with writing(db):
                applied = apply_pending(db, session_id, MAX_CANDIDATES)


def propose(caller: Caller, candidates: object) -> Proposed:
    """Check and queue one candidate or a list of them. Each stands or falls alone."""
    listed = candidates if isinstance(candidates, list) else [candidates]
    if not 0 < len(listed) <= MAX_CANDIDATES:
        raise TwinError(f"Send between 1 and {MAX_CANDIDATES} candidates at a time; this has {len(listed):,}.")
    caller.require_recorded()
    with connect(caller.home) as db:
        if caller.key:
            recording.catch_up(caller.home, db, caller.key)
        ledger = Ledger(caller.home)
        parsed = {place: proposals.parse(each) for place, each in enumerate(listed) if not promise_filing.is_one(each)}
        _spell_subjects_alike(db, caller, list(parsed.values()))
        batch = leases.message_ids(db, caller.key, caller.agent)
        results = [
            _consider(caller, db, ledger, parsed[place], batch)
            if place in parsed
            else _consider_promise(caller, db, each, batch)
            for place, each in enumerate(listed)
        ]
    if len(parsed) < len(listed):
        report.refresh_tally(caller.home)
    for result in [each for each in results if not each["accepted"]][_EXPLAINED_REFUSALS:]:
        result["faults"] = ["Refused too: mend those above first."]
    accepted = sum(result["accepted"] for result in results)
    if caller.key and accepted:
        with state.Editing(caller.home, caller.key) as session:
            session.answers_without_candidate = 0
    return {"accepted": accepted, "refused": len(results) - accepted, "results": results}


def leave_summary(caller: Caller, summary: str) -> Saved:
    summary = squeeze(summary)
    if not 0 < len(summary) <= MAX_SUMMARY_CHARS:
        raise TwinError(f"A summary has 1 to {MAX_SUMMARY_CHARS:,} characters; this has {len(summary):,}.")
    caller.require_recorded()
    with connect(caller.home) as db:
        if caller.key:
            recording.catch_up(caller.home, db, caller.key)
        with writing(db):
            session_table.set_agent_summary(
                db, caller.open_session(db), sanitize(summary), store_private=caller.stores_private
            )
    return {"saved": True}


def _spell_subjects_alike(db: sqlite3.Connection, caller: Caller, parsed: Sequence[proposals.Proposal]) -> None:
    with_subject = [each for each in parsed if each.subject]
    existing = in_use(db, caller.audience) if with_subject else []
    for each in with_subject:
        each.subject = spelled_as(each.subject, existing)
        existing.append(each.subject)


def _consider_promise(caller: Caller, db: sqlite3.Connection, sent: Any, batch: Sequence[int]) -> Verdict:
    try:
        action, promise_id = promise_filing.file(caller, db, sent, batch)
    except StoreUnavailable:
        raise
    except TwinError as refusal:
        return {"accepted": False, "faults": [str(refusal)]}
    return {"accepted": True, "action": action, "observation_id": None, "promise_id": f"p{promise_id}"}


def _consider(
    caller: Caller, db: sqlite3.Connection, ledger: Ledger, proposal: proposals.Proposal, batch: Sequence[int]
) -> Verdict:
    faults, receipts = list(proposal.faults), []
    audience = caller.audience.in_session(caller.session_id(db))
    if proposal.quote:
        if proposal.source_message_ids:
            receipts = quotes.find(db, proposal.quote, audience, proposal.source_message_ids)
        else:
            receipts = quotes.find_first(db, proposal.quote, audience, batch)
        if not receipts and proposal.action != "uncertain":
            elsewhere = proposal.source_message_ids and quotes.find(db, proposal.quote, audience)
            faults.append("quote is not in source_message_ids: leave those out." if elsewhere else _QUOTE_NOT_FOUND)
    if proposal.faults:
        return {"accepted": False, "faults": faults}

    private = caller.session_has_private(db) if proposal.action == "uncertain" else caller.stores_private
    private = private or any(receipt.private for receipt in receipts)
    with writing(db):
        try:
            if earlier := resolution.filed_as_history(db, proposal, receipts, audience):
                return {"accepted": True, "action": "confirm", "observation_id": earlier}
            resolved = resolution.resolve(db, proposal, audience, store_private=private)
            resolved = resolution.in_order_of_time(db, resolved, receipts)
            resolution.refuse_forgotten(ledger, resolved.claim, receipts)
            resolution.refuse_rejected(db, resolved.claim, receipts)
        except resolution.Refused as refusal:
            faults.append(str(refusal))
        if faults:
            return {"accepted": False, "faults": faults}
        session_id = caller.open_session(db, receipts[0].session_id if receipts else None)
        queued = queue(db, session_id, _as_a_reader_means_it(resolved) if batch else resolved, receipts)
    verdict: Verdict = {"accepted": True, "action": queued["action"], "observation_id": queued["observation_id"]}
    if "confirms" in queued:
        verdict["confirms"] = queued["confirms"]
    if queued["action"] == resolution.PRECEDE:
        verdict["note"] = "Its quote is older than the claim that it was to supersede, so it is filed as history."
    return verdict


def _as_a_reader_means_it(resolved: resolution.Resolution) -> resolution.Resolution:
    """Readers mark only what is about work. Left unmarked, a taste in food would go to other projects by its facet."""
    claim = resolved.claim
    if resolved.supported is None and claim.facet == "preferences" and not claim.share:
        return resolved._replace(claim=claim._replace(share=Share.PERSONAL))
    return resolved
