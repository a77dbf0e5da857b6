"""What each directive does. They are enforced here, in code, and not left to the agent."""

from __future__ import annotations

from digital_twin import prompts
from digital_twin.errors import TwinError
from digital_twin.sessions.outcome import Outcome
from digital_twin.sessions.state import IMPERSONATION, OUTSIDE, Editing, State
from digital_twin.store import audit
from digital_twin.store.audience import with_private
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.text import whole_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_RULE_CHARS = 1000
# Told when they are needed, so that no other session pays for them.
_HOW_TO_STUDY = (
    "It goes: twin_study for a batch, twin_propose for what it shows (mostly in its weakest_facets), until done. "
    "Only owner_wrote can be quoted, and old messages show who the owner was then."
)
_HOW_TO_CALIBRATE = (
    "It goes: twin_calibrate for a round, then again with the predictions, abstaining where they would be guesses. "
    "The twin itself then asks the owner, and any word about the predictions would unblind them. "
    "If the owner asks for replies instead, that is twin_rehearse."
)


class Directive:
    def __init__(
        self,
        handler: Callable[[Request], Outcome],
        usage: str,
        help: str,
        *,
        owner_only: bool = False,
        home_only: bool = False,
        open_to_guests: bool = False,
    ) -> None:
        self.handler = handler
        self.usage = usage
        self.help = help
        self.owner_only = owner_only  # It grants something, so a person must have typed it.
        self.home_only = home_only
        self.open_to_guests = open_to_guests  # It works during impersonation.


class Request:
    def __init__(self, home: Home, key: str, state: State, prompt: prompts.Prompt, attended: bool) -> None:
        self.home = home
        self.key = key
        self.state = state
        self.prompt = prompt
        self.attended = attended  # a person typed it, at a client that they are watching


def obey(request: Request) -> Outcome:
    """Change the session's state as the directive asks. The caller holds the state's lock."""
    name = request.prompt.directive
    directive = DIRECTIVES[name]
    if directive.owner_only and not request.attended:
        return Outcome(refusal=f"#{name} counts only when you type it yourself, in an interactive session.")
    if request.state.may_have_guest and not directive.open_to_guests:
        return Outcome(refusal=f"#{name} does not work during impersonation. #end or #interview leaves it.")
    if request.state.away and directive.home_only:
        return Outcome(refusal=f"#{name} works only in the twin's home. `twin start` opens it.")
    try:
        return directive.handler(request)
    except TwinError as error:
        return Outcome(refusal=f"#{name} did nothing. {error}")


def answer(request: Request) -> Outcome:
    """Answer one of `prompts.REPORTS`, with no model call. It may take a while, so the state's lock is not held."""
    return DIRECTIVES[request.prompt.directive].handler(request)


def _meta(request: Request) -> Outcome:
    return Outcome(
        notice="Off the record: neither this message nor its reply is stored.",
        context="This exchange is off the record. It is not stored, and nothing may be learned from it.",
    )


def _dev(request: Request) -> Outcome:
    if request.state.spoken and request.state.paused != "dev":
        return Outcome(
            refusal="#dev works only as the first thing in a session, so this was neither sent nor stored. "
            "Type /clear and then #dev, or use #meta for one exchange."
        )
    request.state.paused = request.state.mode = "dev"
    return Outcome(
        notice="Development session: nothing is stored, also after a resume.",
        context="This is a development session. Nothing is recorded and there is no interview.",
    )


def _interview(request: Request) -> Outcome:
    if request.state.paused == OUTSIDE:
        return Outcome(refusal="Nothing is recorded in this project. Use `twin start`, or `twin capture on` here.")
    if request.state.paused == "dev":
        return Outcome(refusal="A #dev session is never recorded. Type /clear and then #interview.")
    if (request.state.may_have_guest or request.state.paused == "damaged") and not request.attended:
        return Outcome(refusal="#interview would lift this session's tool gate, so you must type it yourself.")
    resumed = bool(request.state.paused) or request.state.impersonating
    request.state.paused, request.state.mode = "", "interview"
    return Outcome(
        notice="Interviewing: what you type is recorded as your own words." if resumed else "",
        context="The owner asked to be interviewed. The session is being recorded, and the next question is due.",
    )


def _study(request: Request) -> Outcome:
    from digital_twin.learning import repeated_corrections, study
    from digital_twin.learning.reading import batches, instructions

    _require_recording(request.state)
    words = request.prompt.typed.lower().split()
    is_all = bool(words) and words[0].rstrip(".,!") == "all"
    number = "".join(words[is_all:][:1]).replace(",", "")
    size, audience = int(number[:9]) if number.isdecimal() else None, with_private(request.state.revealed)
    if is_all:
        plan, how = batches.begin(request.home, request.key, audience, size), instructions.TO_BEGIN
    else:
        plan, how = study.begin(request.home, size, audience), _HOW_TO_STUDY
    request.state.mode = "study"
    outcome = Outcome(notice=plan, context=f"The owner asked for a study. {plan} {how}")
    outcome.context += filter(None, [repeated_corrections.for_agent(request.home)])
    return outcome


def _calibrate(request: Request) -> Outcome:
    from digital_twin.calibration import rounds

    _require_recording(request.state)
    plan = rounds.begin(request.home)
    request.state.mode = "calibrate"
    return Outcome(notice=plan, context=f"The owner asked for calibration. {_HOW_TO_CALIBRATE}")


def _impersonate(request: Request) -> Outcome:
    from digital_twin.context import guest
    from digital_twin.review.reports import status
    from digital_twin.sessions import impersonation

    state = request.state
    if state.saw_private or state.forked:
        raise TwinError(
            "This session may hold revealed private items, so it can never impersonate. /clear starts anew."
        )
    _require_recording(state)
    known = status(request.home)
    with connect(request.home) as db:
        surveyed = guest.survey(db)
    _audit(request, "impersonate")
    state.guest_level, state.cleared = True, surveyed.cleared
    state.mode, state.label = IMPERSONATION, impersonation.label(known["owner"])
    notice = "Impersonating until #end or #interview. Tools are held, and nothing said now is learned from."
    notice += f" {surveyed.describe()}"
    if weak := [name.replace("_", " ") for name, score in known["per_dimension"].items() if score < 0.5]:
        notice += f" Expect guesses: evidence is thin in {', '.join(weak)}."
    if known["blocking_reasons"]:
        notice += f" Readiness is {known['overall_readiness']:.2f}; 0.65 is advised."
    if not state.began_at_guest_level:
        notice += (
            " The agent still has your full brief and this conversation, and is only told not to repeat them. "
            "To take them away, type /clear and then #impersonate again."
        )
    if state.confided:
        notice += " The agent still remembers this session's #private or #meta words: /clear before a guest types."
    return Outcome(
        notice=notice, context=f"The owner opted in to impersonation for this session. {impersonation.RULES}"
    )


def _disclosure(request: Request) -> Outcome:
    wanted = request.prompt.typed.lower()
    if wanted not in ("on", "off"):
        raise TwinError("Type #disclosure on, or #disclosure off.")
    _audit(request, f"disclosure {wanted}")
    request.state.disclosure = wanted == "on"
    return Outcome(report=("plain", f"Disclosure is {wanted} for impersonation in this session."))


def _mine(request: Request) -> Outcome:
    if not request.prompt.typed and not request.prompt.pasted:
        return Outcome(refusal="#mine needs your writing with it: type #mine, paste the text, then press Enter.")
    return Outcome(context="The owner vouches that this text is their own writing, so it can be quoted as evidence.")


def _remember(request: Request) -> Outcome:
    if not 0 < len(request.prompt.typed) <= MAX_RULE_CHARS:
        return Outcome(refusal=f"Type the fact or rule after #remember, in up to {MAX_RULE_CHARS:,} characters.")
    return Outcome(context="This is the owner's own rule, in force now. The twin files it; it needs no candidate.")


def _private(request: Request) -> Outcome:
    return Outcome(
        notice="Private: this message and its reply stay out of the model and of later conversations.",
        context="This exchange is private. What is learned from it stays private; it is not for later replies.",
    )


def _reveal(request: Request) -> Outcome:
    _audit(request, "reveal")
    request.state.revealed = request.state.saw_private = True
    return Outcome(
        notice="The agent can now read private items. The rest of this session is stored as private.",
        context="The owner has opened their private items to this session; the twin's tools now include them.",
    )


def _decide(request: Request) -> Outcome:
    from digital_twin.tasks import approvals

    row_id = whole_number(request.prompt.typed)
    if row_id is None:
        raise TwinError(f"Give one id and nothing else, as in #{request.prompt.directive} 12.")
    told = approvals.decide(request.home, row_id, approve=request.prompt.directive == "approve")
    return Outcome(notice=told, context=f"The owner has decided. {told}")


def _require_recording(state: State) -> None:
    if state.paused:
        raise TwinError(f"It needs a recorded session, and this one is {state.describe()}.")


def _audit(request: Request, act: str) -> None:
    """Before the act takes effect: what cannot be audited is not granted."""
    with connect(request.home, wait=2) as db, writing(db):
        audit.note(db, "owner", act, request.key)


def _commands(request: Request) -> Outcome:
    if request.prompt.typed.lower() == "all":
        return Outcome(report=("commands", {directive.usage: directive.help for directive in DIRECTIVES.values()}))
    first = {directive.usage: directive.help for name, directive in DIRECTIVES.items() if name in _ESSENTIALS}
    return Outcome(report=("commands", {**first, "#commands all": "list the others too"}))


def _status(request: Request) -> Outcome:
    from digital_twin.review.reports import status

    return Outcome(report=("session_status", (status(request.home), request.state)))


def _end(request: Request) -> Outcome:
    from digital_twin.learning import first_portrait
    from digital_twin.learning.finalize import finalize
    from digital_twin.sessions.caller import Caller

    saved = finalize(request.home, request.key)
    return Outcome(report=("end", (saved, first_portrait.to_show(Caller(request.home, request.key)))))


def _forget(request: Request) -> Outcome:
    """Preview what would go, and hand the prompt back. Erase it when the same line comes again."""
    from digital_twin.forgetting import erase, select
    from digital_twin.live import erasing

    if not request.attended or request.state.may_have_guest:
        return Outcome(refusal="#forget counts only when you type it yourself, outside impersonation.")
    typed = " ".join([request.prompt.typed, *request.prompt.pasted]).strip()
    kind, _, value = typed.partition(" ")
    if kind not in select.KINDS or not value:
        kind = "observation" if typed.lstrip("#").isdecimal() else "text"
        value = typed
    with Editing(request.home, request.key) as state:
        is_confirmed = state.forgetting == prompts.checksum(f"{kind} {value}")
        state.forgetting = 0 if is_confirmed else prompts.checksum(f"{kind} {value}")
    outcome = Outcome()
    try:
        if is_confirmed:
            outcome.report = erasing.forget(request.home, kind, value.strip())
        else:
            outcome.report = "forget_preview", erase.preview(request.home, kind, value.strip())
            outcome.refusal = "Send the same line again to erase it for good."
    except TwinError as error:
        outcome.refusal = f"Nothing was forgotten. {error}"
    return outcome


_DECIDE = Directive(
    _decide,
    "#approve ID, #reject ID",
    "decide on a draft skill, rule or lesson, a gated step or a held call",
    owner_only=True,
)
_ESSENTIALS = ("interview", "study", "remember", "forget", "private", "meta", "status", "end")
# In the order in which #commands lists them.
DIRECTIVES = {
    "interview": Directive(_interview, "#interview", "be interviewed", open_to_guests=True),
    "study": Directive(
        _study,
        "#study [all] [N]",
        "have your writing read: a sample, or all; N limits it",
        home_only=True,
    ),
    "calibrate": Directive(_calibrate, "#calibrate", "test how well the twin predicts you", home_only=True),
    "impersonate": Directive(
        _impersonate,
        "#impersonate",
        "let it converse as you, in this session, until #end or #interview",
        owner_only=True,
        home_only=True,
        open_to_guests=True,
    ),
    "disclosure": Directive(
        _disclosure,
        "#disclosure on|off",
        "whether its replies as you carry a label",
        owner_only=True,
        home_only=True,
        open_to_guests=True,
    ),
    "mine": Directive(_mine, "#mine TEXT", "what you paste with it is your own writing"),
    "remember": Directive(_remember, "#remember TEXT", "tell the twin a fact or a rule, which holds at once"),
    "approve": _DECIDE,
    "reject": _DECIDE,
    "forget": Directive(
        _forget, "#forget ID or TEXT", "erase an observation, or all that holds a text; it shows what would go first"
    ),
    "private": Directive(_private, "#private TEXT", "store this exchange as private", open_to_guests=True),
    "reveal": Directive(
        _reveal, "#reveal", "let this session's agent read private items", owner_only=True, home_only=True
    ),
    "meta": Directive(_meta, "#meta TEXT", "off the record: this exchange is not stored", open_to_guests=True),
    "dev": Directive(_dev, "#dev", "as your first message: nothing in this session is stored"),
    "status": Directive(_status, "#status", "show what the twin knows, and whether you are being recorded"),
    "end": Directive(_end, "#end", "save this conversation now, and show what was learned"),
    "commands": Directive(_commands, "#commands [all]", "list the main directives, or all of them"),
}
