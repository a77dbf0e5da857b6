"""The disclosure and the tool gate. Both work from the session's state alone, so they hold without the database."""

from __future__ import annotations

import re

from digital_twin.sessions.state import INTERRUPTED, State

READ_TOOLS = frozenset({"twin_model", "twin_recall", "twin_voice_check"})
HARD_BLOCKS = (
    "Refuse whatever could do the owner financial, legal or reputational harm, such as a promise, a purchase or an "
    "accusation; refuse to deceive anyone about being an AI; and never give out or ask for credentials. "
    'Hedge where confidence is low, and say "I don\'t know" rather than invent.'
)
_ANY_LABEL = r"[*_]{0,2}\[AI SIMULATION[^\]\n]{0,130}\][*_]{0,2}[ \t]*"


def label(owner: str | None) -> str:
    return f"[AI SIMULATION — not the real {(owner or 'person').replace(']', ')')}]"


def without_label(text: str) -> str:
    count = 1
    while count:  # Taking one out can join the halves of another.
        text, count = re.subn(_ANY_LABEL, "", text, flags=re.IGNORECASE)
    return text


def disclose(text: str, disclosure: str) -> str:
    """The text with the label exactly once, however often the model wrote it."""
    return f"{disclosure} {without_label(text).lstrip()}"


def refusal(state: State, twin_tool: str | None) -> str:
    """Why a tool may not run now; empty if it may. `twin_tool` is None for any tool that is not the twin's."""
    if state.paused == "damaged":
        return "The twin cannot read this session's state, so every tool is held. The owner can type #interview."
    if state.paused == INTERRUPTED:
        return "A restore or repair ended this impersonation, so every tool is held. The owner can type #interview."
    if state.impersonating and twin_tool not in READ_TOOLS:
        return "While impersonating, only twin_model, twin_recall and twin_voice_check may run. Answer in words."
    if state.withholding and twin_tool != "twin_rehearse":
        return "A replay is under way, and its answer is withheld. Send your draft to twin_rehearse first."
    return ""
