"""A client's session starts."""

from __future__ import annotations

import sqlite3

from digital_twin.context import brief
from digital_twin.errors import StoreUnavailable, describe_os_error
from digital_twin.sessions import impersonation, unfinished
from digital_twin.sessions.outcome import Outcome
from digital_twin.sessions.state import OUTSIDE, Editing, had_guest_lately, load
from digital_twin.store import ledger
from digital_twin.store.database import connect
from digital_twin.store.home import Home

_WAIT_SECONDS = 3.0
_OPENERS = 2
_CLEARING_SECONDS = 60  # The client does not say which session was cleared, but that one has only just ended.
_GUEST_LEVEL = "This follows an impersonation, so the agent is told only what a guest may know. #interview lifts that."


def register_outside_session(home: Home, key: str, project: str, scope: str, *, may_capture: bool = True) -> None:
    """Mark a session as outside the home: off the record, unless the owner turned capture on for its project."""
    from digital_twin.clients import capture
    from digital_twin.rules import projects

    captured = may_capture and capture.is_on(home, project)
    with Editing(home, key) as state:
        state.working_only, state.places = scope == "working", projects.marks(project)
        if not state.away:
            state.away, state.mode = True, "work"
        if state.paused != "dev" and (not captured or state.paused == OUTSIDE):
            state.paused = "" if captured else OUTSIDE


def start(home: Home, key: str, source: str, scope: str = "home") -> Outcome:
    """Finish what earlier sessions left, and brief the agent. `source` is startup, resume, clear, compact or fork."""
    outcome = Outcome()
    is_for_guest, cleared = scope == "home" and _may_have_guest(home, key, source), ""
    places = [] if scope == "home" else load(home, key).places
    try:
        if ledger.is_unfinished(home):
            from digital_twin.live import erasing

            outcome.notices += erasing.resume(home)
        with connect(home, wait=_WAIT_SECONDS) as db:
            _finalize_orphans(home, db, outcome)
            digest, cleared = _for_guest(db) if is_for_guest else (brief.for_scope(home, db, scope, places), "")
    except StoreUnavailable as error:
        outcome.notices.append(f"{error} Until then, messages go to the fallback transcript.")
        digest = {"model_unavailable": True}
    with Editing(home, key) as state:
        if scope == "home" and state.away:
            state.away = state.working_only = False
            state.places = []
            if state.paused == OUTSIDE:
                state.paused = ""
        if is_for_guest:
            state.guest_level, state.cleared = True, cleared
            state.began_at_guest_level |= source == "clear" and not state.spoken
        if source == "fork" and state.paused != OUTSIDE:
            # Its parent may have been #dev or private, and the client does not name it.
            state.paused, state.forked = "fork", True
        if source != "resume":  # The agent's context is new, or was summarized.
            state.told_claims, state.told_messages = [], []
        if source != "compact":
            state.reset_consent()
            state.ended = False
            state.first_conversation = bool(digest.get("first_conversation"))
            state.briefed = [question["id"] for question in digest.get("next_questions", [])[:_OPENERS]]
    if state.impersonating:
        digest = {**digest, "how": impersonation.RULES}
    outcome.context.append(brief.compose(digest, state))
    if is_for_guest and not state.impersonating:
        outcome.notices.append(_GUEST_LEVEL)
    elif source != "compact" and state.paused != OUTSIDE:
        outcome.report = "banner", (digest, state)
    return outcome


def _may_have_guest(home: Home, key: str, source: str) -> bool:
    return load(home, key).audience.is_guest or (source == "clear" and had_guest_lately(home, _CLEARING_SECONDS))


def _for_guest(db: sqlite3.Connection) -> tuple[brief.Brief, str]:
    """Return the brief, and the clearance that it was made with."""
    from digital_twin.context import guest

    surveyed = guest.survey(db)
    return brief.for_guest(guest.digest(db, surveyed.audience), surveyed.audience.withheld_note), surveyed.cleared


def _finalize_orphans(home: Home, db: sqlite3.Connection, outcome: Outcome) -> None:
    try:
        if orphans := unfinished.stale(home, db):
            from digital_twin.learning.finalize import finalize_each

            finalize_each(home, db, orphans)
    except (StoreUnavailable, OSError) as error:
        cause = describe_os_error(error) if isinstance(error, OSError) else error
        outcome.notices.append(f"An earlier conversation is still waiting to be finalized. {cause}")
