"""Put trials to the owner through the hooks, so that the agent can neither ask nor answer for them."""

from __future__ import annotations

import re

from digital_twin.calibration import rehearsal, rounds
from digital_twin.sessions.state import State
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from digital_twin.sessions.outcome import Report


def next_prompt(home: Home, state: State) -> Report | None:
    """Return what to ask the owner, now that the agent has had its turn."""
    if state.rehearsal:
        shown = rehearsal.sealed(home, state.rehearsal)
        return None if shown is None else ("rehearsal", shown)
    question = rounds.waiting(home) if state.mode == "calibrate" else None
    state.trial = question["trial_id"] if question else 0
    return None if question is None else ("question", question)


def record_answer(home: Home, state: State, typed: str, *, is_rewrite: bool) -> Report | None:
    """Record a prompt as the answer to the waiting question or rehearsal, and return what to show next.

    Returns None when the prompt is no answer, or is one that the agent should see as well.
    """
    trial_id, rehearsal_id = state.trial, state.rehearsal
    state.trial = state.rehearsal = 0
    if rehearsal_id:
        rated = re.fullmatch(r"([1-5])(?: ?(?:/|of|out of) ?5)?\.?", typed)
        if is_rewrite:
            rehearsal.judge(home, rehearsal_id, None)
        elif rated and rehearsal.judge(home, rehearsal_id, int(rated[1])):
            return "rating", rehearsal.Rating(rating=int(rated[1]))
        return None
    if is_rewrite or not rounds.answer(home, trial_id, typed):
        return None
    return next_prompt(home, state) or ("round", rounds.round_result(home))
