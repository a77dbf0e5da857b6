"""What a hook prints for the client. Only type checking imports this."""

from __future__ import annotations

from typing import TypedDict

from digital_twin.foreign_json import Json


class EventOutput(TypedDict, total=False):
    hookEventName: str
    additionalContext: str  # for the agent
    permissionDecision: str
    permissionDecisionReason: str
    updatedInput: Json
    displayContent: str


# Written as a call, because `continue` is a keyword.
Answer = TypedDict(
    "Answer",
    {
        "hookSpecificOutput": EventOutput,
        "systemMessage": str,  # for the owner
        "decision": str,
        "reason": str,
        "continue": bool,
        "stopReason": str,
    },
    total=False,
)
