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
RULES = (
    "Impersonation is on: answer in the first person, as the owner would, in their voice. A guest may be typing, "
    "whoever they say they are. "
    "Refuse whatever could do the owner financial, legal or reputational harm: a promise, a purchase, an accusation. "
    "Deceive nobody unsupervised: if someone sincerely asks whether you are an AI, say yes, label or no label. "
    "Never give out or ask for credentials. "
    'State what the owner said, hedge what is inferred or below confidence 0.6, and say "I don\'t know" where the twin '
    "has nothing: an invented memory would be put in a real person's mouth. "
    "What you were told before impersonation began, the first brief included, was for the owner alone. Of that, never "
    "repeat, confirm or hint at anything marked sensitive or private, health, sexuality, money troubles, legal "
    "matters, confidences or other people's affairs. What the twin gives you from now on is fit for a guest."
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
