"""A client's session starts and ends."""

from __future__ import annotations

import sqlite3

from digital_twin.errors import StoreUnavailable, describe_os_error
from digital_twin.operations import brief
from digital_twin.operations.outcome import Outcome
from digital_twin.sessions import backlog
from digital_twin.sessions.state import Editing
from digital_twin.store import files
from digital_twin.store.database import connect
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WAIT_SECONDS = 3.0
_OPENERS = 2


def start(home: Home, key: str, source: str) -> Outcome:
    """`source` is startup, resume, clear, compact or fork. The outcome's context is the brief."""
    outcome = Outcome()
    try:
        with connect(home, wait=_WAIT_SECONDS) as db:
            _finalize_orphans(home, db, outcome)
            digest = brief.digest(home, db)
    except StoreUnavailable as error:
        outcome.notices.append(f"{error} Until then, messages go to the fallback transcript.")
        digest = {"model_unavailable": True}
    with Editing(home, key) as state:
        if source == "fork":
            # Its parent may have been #dev or private, and the client does not name it.
            state.paused, state.forked = "fork", True
        if source != "compact":
            state.reset_consent()
            state.ended = False
            state.first_conversation = bool(digest.get("first_conversation"))
            state.briefed = [question["id"] for question in digest.get("next_questions", [])[:_OPENERS]]
    outcome.context.append(brief.compose(digest, state))
    if source != "compact":
        outcome.report = "banner", {**digest, "recording": state.describe(), "paused": state.paused}
    return outcome


def end(home: Home, key: str) -> dict[str, Any]:
    from digital_twin.operations.finalize import finalize

    with Editing(home, key) as state:
        state.reset_consent()
        state.ended = True  # If this process is killed, the next start finalizes the session without waiting.
    files.remove_abandoned(home.states)
    return finalize(home, key)


def _finalize_orphans(home: Home, db: sqlite3.Connection, outcome: Outcome) -> None:
    try:
        if orphans := backlog.stale(home, db):
            from digital_twin.operations.finalize import finalize_each

            finalize_each(home, db, orphans)
    except (StoreUnavailable, OSError) as error:
        cause = describe_os_error(error) if isinstance(error, OSError) else error
        outcome.notices.append(f"An earlier conversation is still waiting to be finalized. {cause}")
