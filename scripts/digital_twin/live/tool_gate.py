"""Decide whether the agent may call a tool. It runs before every call, so it imports little."""

from __future__ import annotations

from digital_twin.sessions import state
from digital_twin.sessions.impersonation import refusal
from digital_twin.sessions.outcome import Outcome
from digital_twin.store.home import Home
from digital_twin.tasks import held_tools


def check(home: Home, key: str, tool: str, tool_input: object, *, away: bool = False) -> Outcome:
    """Decide on one call. The outcome's refusal is for the agent, and is empty if the call may go ahead."""
    session = state.load_for_gate(home, key)
    reason = refusal(session, held_tools.twin_tool(tool))
    # Nobody impersonates away from the home, so there a state that a full disk spoiled hides no guest.
    if reason and not (away and session.paused == "damaged"):
        return Outcome(refusal=reason)
    if not held_tools.is_held(home, tool):
        return Outcome()
    from digital_twin.tasks.held_calls import hold

    return hold(home, tool, tool_input, keep_text=session.privacy(session.reply, deliberate=True) == state.OPEN)


def is_twin_tool(tool: str) -> bool:
    return held_tools.twin_tool(tool) is not None
