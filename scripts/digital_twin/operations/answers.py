"""The directives that the twin answers itself, with no model call: #commands, #status, #end and #forget."""

from __future__ import annotations

from digital_twin import prompts
from digital_twin.errors import TwinError
from digital_twin.operations.directives import Request
from digital_twin.operations.outcome import Outcome
from digital_twin.sessions.state import Editing

HELP = {
    "#interview": "be interviewed",
    "#study [N]": "have the agent read up to N of your most telling unread messages",
    "#calibrate": "test how well the twin predicts you",
    "#impersonate": "let it converse as you, in this session, until #end or #interview",
    "#disclosure on|off": "whether its replies as you carry a label",
    "#mine TEXT": "what you paste with it is your own writing",
    "#remember TEXT": "a fact or rule, in force at once",
    "#approve ID, #reject ID": "decide on a draft skill, rule or lesson, a gated step or a held call",
    "#forget ID or TEXT": "erase an observation, or all that holds a text; it shows what would go first",
    "#private TEXT": "store this exchange as private",
    "#reveal": "let this session's agent read private items",
    "#meta TEXT": "off the record: this exchange is not stored",
    "#dev": "as your first message: nothing in this session is stored",
    "#status": "what the twin knows, and whether you are being recorded",
    "#end": "finalize now and show what was learned",
    "#commands": "this list",
}


def answer(request: Request) -> Outcome:
    """They may take a while, so the state's lock is not held."""
    name, outcome = request.prompt.directive, Outcome()
    if name == "forget":
        return _forget(request)
    if name == "commands":
        outcome.report = name, HELP
    elif name == "status":
        from digital_twin.operations.reports import status

        session = {"mode": request.state.mode, "recording": request.state.describe()}
        outcome.report = name, {**status(request.home), "session": session}
    else:
        from digital_twin.operations.finalize import finalize

        outcome.report = name, finalize(request.home, request.key)
    return outcome


def _forget(request: Request) -> Outcome:
    """The first time it only previews, and is handed back. Sending it again erases."""
    from digital_twin.operations.forgetting import choosing, erasing

    if not request.attended or request.state.impersonating:
        return Outcome(refusal="#forget counts only when you type it yourself, outside impersonation.")
    typed = " ".join([request.prompt.typed, *request.prompt.pasted]).strip()
    kind, _, value = typed.partition(" ")
    if kind not in choosing.KINDS or not value:
        kind, value = "observation" if typed.lstrip("#").isdecimal() else "text", typed
    with Editing(request.home, request.key) as state:
        is_confirmed = state.forgetting == prompts.checksum(f"{kind} {value}")
        state.forgetting = 0 if is_confirmed else prompts.checksum(f"{kind} {value}")
    outcome = Outcome()
    try:
        if is_confirmed:
            outcome.report = "forgotten", erasing.forget(request.home, kind, value.strip())
        else:
            outcome.report = "forget_preview", erasing.preview(request.home, kind, value.strip())
            outcome.refusal = "Send the same line again to erase it for good."
    except TwinError as error:
        outcome.refusal = f"Nothing was forgotten. {error}"
    return outcome
