"""Codex's hooks give the brief and what bears on a prompt.

They record nothing and obey no directive, since Codex does not say whether a person or a script is typing.
"""

from __future__ import annotations

from digital_twin import prompts
from digital_twin.interfaces.hooks.events import passing_on, text_in
from digital_twin.sessions import keys, state
from digital_twin.sessions.outcome import Outcome
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from digital_twin.foreign_json import Json
    from digital_twin.interfaces.hooks.answer import Answer


def handle(home: Home, payload: Json, scope: str) -> Answer:
    event, key = text_in(payload, "hook_event_name"), keys.checked(payload.get("session_id"))
    if event == "SessionStart":
        home.require()
    if not home.initialised:
        return {}
    if event == "SessionEnd":
        from digital_twin.learning import session_end

        session_end.end(home, key)
    elif event == "SessionStart":
        from digital_twin.live.session_start import register_outside_session, start

        register_outside_session(home, key, text_in(payload, "cwd"), scope, may_capture=False)
        return passing_on(event, start(home, key, str(payload.get("source")), scope))
    elif event == "UserPromptSubmit" and state.load(home, key).away:
        return passing_on(event, _for_prompt(home, key, prompts.Prompt(text_in(payload, "prompt"))))
    return {}


def _for_prompt(home: Home, key: str, prompt: prompts.Prompt) -> Outcome:
    from digital_twin.live import reminders

    if prompt.directive and prompt.directive != prompt.guard:
        return Outcome(notice=f"#{prompt.directive} does nothing in Codex. Use Claude Code, or the `twin` command.")
    return reminders.without_recording(home, key, prompt)
