"""Translate each hook event into an operation, and its outcome into what the client understands."""

from __future__ import annotations

import os

from digital_twin.errors import TwinError
from digital_twin.live import conversation
from digital_twin.sessions import keys, state
from digital_twin.sessions.outcome import Outcome
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from digital_twin.foreign_json import Json
    from digital_twin.interfaces.hooks.answer import Answer, EventOutput
    from digital_twin.sessions.outcome import Report

_SCHEDULING_TOOLS = ("CronCreate", "ScheduleWakeup")


def handle(home: Home, payload: Json, scope: str) -> Answer:
    """Answer one event. `scope` is home, or working or full for a client that is connected in every project."""
    event = text_in(payload, "hook_event_name")
    if event not in _HANDLERS and event != "SessionStart":
        return {}
    key = keys.checked(payload.get("session_id"))
    if scope != "home":
        project = _project(payload)
        if Home(project).initialised or os.path.realpath(project) == os.path.realpath(home.root):
            return {}  # A home has hooks of its own, and another twin's home is none of this one's business.
    if not os.path.isdir(home.db):
        return _home_is_gone(home, event, scope)
    if scope != "home":
        try:
            _register_outside(home, key, project, event, scope)
        except (OSError, TwinError):
            if event != "PreToolUse":  # Only recording depends on it.
                raise
        if event == "PreToolUse":
            return _before_tool(home, key, payload, away=True)
    if event == "SessionStart":
        from digital_twin.live.session_start import start

        return passing_on(event, start(home, key, str(payload.get("source")), scope))
    return _HANDLERS[event](home, key, payload)


def failed(event: object, cause: str) -> Answer:
    """Recording fails open, and the gate fails closed."""
    if event == "PreToolUse":
        return _denial(f"The twin cannot tell whether this tool may run. {cause}")
    lead = "could not start" if event == "SessionStart" else "could not record this"
    return {"systemMessage": f"The twin {lead}. {cause}"}


def _home_is_gone(home: Home, event: str, scope: str) -> Answer:
    """Nothing is written, since that would start a second home. Nobody can tell what was held, so every tool is."""
    if event not in ("SessionStart", "UserPromptSubmit", "PreToolUse"):
        return {}
    mend = "open the client where it is now" if scope == "home" else "run `twin disconnect claude`"
    return failed(event, f"{home.db} is missing: moved, deleted or on a closed drive. Bring it back, or {mend}.")


def _register_outside(home: Home, key: str, project: str, event: str, scope: str) -> None:
    session = state.load(home, key)
    if event == "SessionStart" or not session.away or session.working_only != (scope == "working"):
        from digital_twin.live.session_start import register_outside_session

        register_outside_session(home, key, project, scope)


def _prompt(home: Home, key: str, payload: Json) -> Answer:
    text, turn = text_in(payload, "prompt"), _turn(payload)
    _keep_interrupted_reply(home, key, payload, running=turn)
    outcome = conversation.receive_prompt(home, key, text, turn=turn, attended=_is_attended())
    if outcome.refusal:
        shown = [_rendered(outcome.report)] if outcome.report else []
        return {"decision": "block", "reason": "\n".join([*shown, outcome.refusal])}
    if outcome.report:
        # A block would put the prompt back into the input box, in front of whatever is typed next.
        return {"continue": False, "stopReason": _rendered(outcome.report)}
    return passing_on("UserPromptSubmit", outcome)


def _stop(home: Home, key: str, payload: Json) -> Answer:
    from digital_twin.interfaces.hooks.client_transcript import said_in_turn

    turn, last = _turn(payload), str(payload.get("last_assistant_message") or "")
    # Stop names only the turn's last text. After another hook made the agent go on, the rest was logged already.
    is_skipped = payload.get("stop_hook_active") or state.load(home, key).paused
    earlier = [] if is_skipped else said_in_turn(payload.get("transcript_path"), turn)
    text = "\n\n".join([*(each for each in earlier if each.strip() not in last), last]).strip()
    crons = payload.get("session_crons")
    scheduled = [str(_object(cron).get("prompt")) for cron in crons] if isinstance(crons, list) else []
    return passing_on("Stop", conversation.receive_reply(home, key, text, turn=turn, scheduled=scheduled))


def _stop_failure(home: Home, key: str, payload: Json) -> Answer:
    conversation.receive_reply(home, key, "", turn=_turn(payload))
    return {}


def _before_tool(home: Home, key: str, payload: Json, *, away: bool = False) -> Answer:
    from digital_twin.live import tool_gate

    tool, tool_input = text_in(payload, "tool_name"), payload.get("tool_input")
    outcome = tool_gate.check(home, key, tool, tool_input, away=away)
    if outcome.refusal:
        return {**passing_on("PreToolUse", outcome), **_denial(outcome.refusal)}
    if not tool_gate.is_twin_tool(tool):
        return {}
    # The MCP server's own idea of the session goes stale after /clear, so each call is told.
    caller = {"session_id": key}
    if agent := payload.get("agent_id"):
        caller["agent_id"] = agent
    if away and tool.endswith("twin_suggest"):
        caller["project_dir"] = _project(payload)
    return _for_event("PreToolUse", {"updatedInput": {**_object(tool_input), **caller}})


def _display(home: Home, key: str, payload: Json) -> Answer:
    turn = str(payload.get("turn_id") or payload.get("message_id"))[:100]
    shown = conversation.displayed(home, key, text_in(payload, "delta"), turn)
    return {} if shown is None else _for_event("MessageDisplay", {"displayContent": shown})


def _after_tool(home: Home, key: str, payload: Json) -> Answer:
    tool, outcome = text_in(payload, "tool_name"), Outcome()
    if tool in _SCHEDULING_TOOLS:
        conversation.expect_scheduled(home, key, str(_object(payload.get("tool_input")).get("prompt")))
    elif tool == "AskUserQuestion":
        from digital_twin.interfaces.hooks.dialog import answers

        for question, chosen, typed in answers(payload.get("tool_response")):
            received = conversation.receive_answer(home, key, question, chosen=chosen, typed=typed)
            outcome.notices += received.notices
            outcome.context += received.context
    return passing_on("PostToolUse", outcome)


def _session_end(home: Home, key: str, payload: Json) -> Answer:
    from digital_twin.learning import session_end

    _keep_interrupted_reply(home, key, payload, running=None)
    session_end.end(home, key)
    return {}


def _keep_interrupted_reply(home: Home, key: str, payload: Json, running: str | None) -> None:
    """Esc fires no hook, so what the agent had said by then is fetched at the next event."""
    session = state.load(home, key)
    if session.replying and session.turn != running and not session.paused:
        from digital_twin.interfaces.hooks.client_transcript import said_in_turn

        if said := said_in_turn(payload.get("transcript_path"), session.turn):
            conversation.receive_reply(home, key, "\n\n".join(said), turn=session.turn)


def _is_attended() -> bool:
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli" if attended is None else attended == "1"


def passing_on(event: str, outcome: Outcome) -> Answer:
    answer: Answer = {}
    if outcome.context:
        answer = _for_event(event, {"additionalContext": "\n".join(outcome.context)})
    told = [_rendered(outcome.report), *outcome.notices] if outcome.report else outcome.notices
    if told:
        answer["systemMessage"] = "\n".join(told)
    return answer


def _denial(reason: str) -> Answer:
    return _for_event("PreToolUse", {"permissionDecision": "deny", "permissionDecisionReason": reason})


def _for_event(event: str, fields: EventOutput) -> Answer:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _rendered(report: Report) -> str:
    from digital_twin.interfaces import outcome_views

    return outcome_views.render(report)


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _project(payload: Json) -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or text_in(payload, "cwd")


def _turn(payload: Json) -> str:
    return str(payload.get("prompt_id") or "")[:100]


def text_in(payload: Json, field: str) -> str:
    value = payload.get(field)
    if not isinstance(value, str):
        raise TwinError(f"The hook's input has no text in `{field}`. If this recurs, run `twin doctor`.")
    return value


_HANDLERS: dict[str, Callable[[Home, str, Json], Answer]] = {
    "UserPromptSubmit": _prompt,
    "Stop": _stop,
    "StopFailure": _stop_failure,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "MessageDisplay": _display,
    "SessionEnd": _session_end,
}
