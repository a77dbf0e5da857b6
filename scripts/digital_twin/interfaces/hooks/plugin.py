"""What the plugin's hooks add to those of `twin connect`: the first step, and what permission rules would do."""

from __future__ import annotations

import os

from digital_twin.clients import plugin
from digital_twin.errors import TwinError
from digital_twin.store.home import Home, checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from digital_twin.foreign_json import Json
    from digital_twin.interfaces.hooks.answer import Answer, EventOutput

_COPIED = (
    "Installing the plugin from your twin's folder copied your data to {}, where `twin forget` does not reach. "
    "Delete db, model, transcripts and workspace there."
)
_ASKING = "This reads your twin's private files, changes its settings, or runs a command that is yours to run."


def handle(home: Home, payload: Json, client: str, answer_as_connected: Callable[[], Answer]) -> Answer:
    answer = _answer(home, payload, client, answer_as_connected)
    if payload.get("hook_event_name") != "SessionStart":
        return answer
    notices = [answer.get("systemMessage"), *map(_COPIED.format, plugin.copied_homes(client))]
    try:
        plugin.follow_update(home)
    except (TwinError, OSError):
        notices.append(f"The twin in {home.root} still runs the plugin's last version. The next session tries again.")
    if told := "\n".join(filter(None, notices)):
        answer["systemMessage"] = told
    return answer


def _answer(home: Home, payload: Json, client: str, answer_as_connected: Callable[[], Answer]) -> Answer:
    event, has_twin = payload.get("hook_event_name"), plugin.has_twin(home)
    if plugin.is_needless(client, os.environ.get("CLAUDE_PROJECT_DIR") or str(payload.get("cwd"))):
        return {}
    if event == "SessionStart" and not has_twin:
        return {"systemMessage": _first_step(home, client)} if payload.get("source") == "startup" else {}
    answer = answer_as_connected() if has_twin else {}
    if event == "PreToolUse":
        # What the gate has decided comes last, so that its refusal stands.
        decided: EventOutput = {**_permission(home, payload), **answer.get("hookSpecificOutput", {})}
        if decided:
            answer["hookSpecificOutput"] = {**decided, "hookEventName": "PreToolUse"}
    return answer


def _first_step(home: Home, client: str) -> str:
    import shlex

    program = shlex.quote(os.path.join(checkout() or "", "bin", "twin"))
    step = "type /twin:start" if client == "claude" else f"run this in a terminal: python3 {program} start"
    return f"There is no twin in {home.root} yet. To make yours, {step}"


def _permission(home: Home, payload: Json) -> EventOutput:
    from digital_twin.tasks.held_tools import PLUGIN_TOOLS

    tool, tool_input, server = str(payload.get("tool_name")), payload.get("tool_input"), payload.get("mcp_server")
    if tool.startswith(PLUGIN_TOOLS):
        is_namesake = isinstance(server, dict) and server.get("source") != "plugin"
        return {} if is_namesake else {"permissionDecision": "allow"}

    from digital_twin.clients.ask_rules import COVERED, must_ask

    if tool in COVERED and isinstance(tool_input, dict) and must_ask(home, tool, tool_input, str(payload.get("cwd"))):
        return {"permissionDecision": "ask", "permissionDecisionReason": _ASKING}
    return {}
