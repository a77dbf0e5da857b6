"""A client's session starts and ends."""

from __future__ import annotations

import sqlite3

from digital_twin.context import brief
from digital_twin.errors import StoreUnavailable, TwinError, describe_os_error
from digital_twin.live import conversation
from digital_twin.sessions import transcript, unfinished
from digital_twin.sessions.live_message import new_uuid
from digital_twin.sessions.outcome import Outcome
from digital_twin.sessions.state import OUTSIDE, Editing, discard, load
from digital_twin.store import files, ledger
from digital_twin.store.database import connect
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WAIT_SECONDS = 3.0
_OPENERS = 2


def admit(home: Home, key: str, project: str) -> None:
    """A session outside the home is off the record, unless the owner turned capture on for its project."""
    from digital_twin.clients import capture

    captured = capture.is_on(home, project)
    with Editing(home, key) as state:
        if not state.away:
            state.away, state.mode = True, "work"
        if state.paused != "dev" and (not captured or state.paused == OUTSIDE):
            state.paused = "" if captured else OUTSIDE


def start(home: Home, key: str, source: str, scope: str = "home") -> Outcome:
    """`source` is startup, resume, clear, compact or fork. The outcome's context is the brief."""
    outcome = Outcome()
    try:
        if ledger.is_unfinished(home):
            from digital_twin.forgetting import erase

            if not erase.complete(home):
                outcome.notices.append("An erasure is still unfinished: another program has the database open.")
        with connect(home, wait=_WAIT_SECONDS) as db:
            _finalize_orphans(home, db, outcome)
            digest = brief.for_scope(home, db, scope)
    except StoreUnavailable as error:
        outcome.notices.append(f"{error} Until then, messages go to the fallback transcript.")
        digest = {"model_unavailable": True}
    with Editing(home, key) as state:
        if scope == "home" and state.away:
            state.away, state.paused = False, "" if state.paused == OUTSIDE else state.paused
        if source == "fork" and state.paused != OUTSIDE:
            # Its parent may have been #dev or private, and the client does not name it.
            state.paused, state.forked = "fork", True
        if source != "compact":
            state.reset_consent()
            state.ended = False
            state.first_conversation = bool(digest.get("first_conversation"))
            state.briefed = [question["id"] for question in digest.get("next_questions", [])[:_OPENERS]]
    outcome.context.append(brief.compose(digest, state))
    if source != "compact" and state.paused != OUTSIDE:
        outcome.report = "banner", {**digest, "recording": state.describe(), "paused": state.paused}
    return outcome


def end(home: Home, key: str) -> dict[str, Any]:
    if load(home, key).paused == OUTSIDE and not transcript.read(home, key):
        discard(home, key)
        return {"status": "empty"}
    from digital_twin.learning.finalize import finalize

    with Editing(home, key) as state:
        state.reset_consent()
        state.ended = True  # If this process is killed, the next start finalizes the session without waiting.
    files.remove_abandoned(home.states)
    return finalize(home, key)


def say_once(home: Home, text: str) -> None:
    """A session of one prompt, typed by the owner in a terminal."""
    key = f"terminal-{new_uuid()}"
    outcome = conversation.receive_prompt(home, key, text, turn=key)
    if outcome.kept is None:
        raise TwinError(outcome.refusal or "Nothing was stored. Leave out the directive at the start of the text.")
    end(home, key)


def _finalize_orphans(home: Home, db: sqlite3.Connection, outcome: Outcome) -> None:
    try:
        if orphans := unfinished.stale(home, db):
            from digital_twin.learning.finalize import finalize_each

            finalize_each(home, db, orphans)
    except (StoreUnavailable, OSError) as error:
        cause = describe_os_error(error) if isinstance(error, OSError) else error
        outcome.notices.append(f"An earlier conversation is still waiting to be finalized. {cause}")
