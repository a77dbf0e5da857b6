"""Take in what is said in a live session, and decide whose words it is and how it may be stored."""

from __future__ import annotations

from digital_twin import prompts
from digital_twin.learning.recording import keep_parts
from digital_twin.rules import corrections
from digital_twin.sessions import transcript
from digital_twin.sessions.outcome import Outcome
from digital_twin.sessions.state import INTERRUPTED, OFF, OPEN, PRIVATE, Editing, State, load
from digital_twin.store.database import SharedConnection
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind

Parts = list[tuple[str, str]]  # each a kind of message, and its text

_LEVELS = {"meta": OFF, "private": PRIVATE}
_CONVERSING = ("", "meta", "private", "impersonate", "interview")  # directives whose text is said to the agent
_OWNER_IS_BACK = ("interview", "end", "reveal", "study", "calibrate")
_REMIND_AFTER_ANSWERS = 4
_GIVE_BACK_AT_ANSWER = 3
_OFFER_A_RULE = (
    "If this corrects how you are to work from now on, and no rule says so yet, do as asked and offer it once: "
    "twin_suggest with form rule, one sentence close to the owner's words, and the narrowest scope that fits: "
    "{}code (every project), commit, mail, chat, prose, person:NAME or everywhere."
)


def receive_prompt(
    home: Home, key: str, text: str, *, turn: str, attended: bool = False, uuid: str | None = None
) -> Outcome:
    """Obey the prompt's directive, and store its parts as privately as the session demands."""
    with SharedConnection(home) as database:
        return _receive_prompt(database, key, text, turn, attended, uuid)


def _receive_prompt(
    database: SharedConnection, key: str, text: str, turn: str, attended: bool, uuid: str | None
) -> Outcome:
    home, prompt = database.home, prompts.Prompt(text)
    with Editing(home, key) as state:
        if prompts.is_from_machine(text, state.scheduled):
            return Outcome()
        outcome = _obey(home, key, state, prompt, turn, attended)
        state.spoken, state.ended = True, False
        if prompt.directive != "forget":
            state.forgetting = 0
        if outcome.refusal or outcome.report:
            return outcome
        if prompt.directive not in prompts.REPORTS and not _is_replay_under_guard(home, key, state, uuid):
            _begin_turn(state, prompt, turn, outcome)
            _remind_agent(database, key, state, prompt, outcome)
    if prompt.directive in prompts.REPORTS:
        from digital_twin.live import directives

        return directives.answer(directives.Request(home, key, state, prompt, attended))
    level = state.privacy(state.exchange, deliberate=prompt.is_deliberate)
    parts = _parts(prompt)
    if state.impersonating:
        parts = [(MessageKind.GUEST, text) for _, text in parts]
    elif level != OFF and (prompt.directive == "mine" or state.drafted):
        parts = _remove_draft_text(home, parts, outcome, remember=prompt.directive == "mine" and level == OPEN)
    return keep_parts(database, key, state.mode, level, parts, outcome, uuid)


def receive_reply(
    home: Home, key: str, text: str, *, turn: str = "", scheduled: list[str] | None = None, uuid: str | None = None
) -> Outcome:
    """Store the agent's reply and end its turn. `scheduled` lists the prompts that the client will send by itself."""
    outcome = Outcome()
    with Editing(home, key) as state:
        state.end_turn(turn)
        awaiting, state.awaiting = state.awaiting, []
        state.spoken = state.spoken or bool(text.strip() and state.privacy(state.reply) != OFF)
        if scheduled is not None:
            state.scheduled = [prompts.checksum(prompt) for prompt in scheduled]
    if state.shown_label and text.strip():
        from digital_twin.sessions.impersonation import disclose

        text = disclose(text, state.shown_label)
    kind = MessageKind.SIMULATION if state.impersonating else MessageKind.REPLY
    with SharedConnection(home) as database:
        keep_parts(database, key, state.mode, state.privacy(state.reply), [(kind, text)], outcome, uuid)
    if awaiting:
        from digital_twin.tasks import approvals

        outcome.notices += filter(None, [approvals.pending_notices(home, awaiting)])
    if state.mode == "calibrate" or state.rehearsal:
        from digital_twin.calibration import ask_owner

        with Editing(home, key) as state:
            outcome.report = ask_owner.next_prompt(home, state)
    return outcome


def displayed(home: Home, key: str, text: str, turn: str) -> str | None:
    """Return what to show instead of a piece of the agent's reply; None to show it as it is."""
    state = load(home, key)
    if state.predicting:
        return ""
    if not state.shown_label:
        return None
    from digital_twin.sessions import impersonation

    with Editing(home, key) as state:
        is_first, state.labelled_turn = state.labelled_turn != turn, turn
    return impersonation.disclose(text, state.label) if is_first else impersonation.without_label(text)


def receive_answer(home: Home, key: str, question: str, *, chosen: str, typed: str) -> Outcome:
    """Store an answer given in the client's question dialog. It can raise the guard, but can grant nothing."""
    prompt, outcome = prompts.Prompt(typed), Outcome()
    if prompt.directive != prompt.guard:
        return Outcome(notice=f"That answer was not stored: #{prompt.directive} works only at the prompt.")
    with Editing(home, key) as state:
        if prompt.guard:
            state.raise_guard(_LEVELS[prompt.guard])
            outcome.notices.append(f"The twin is {state.describe()}.")
        if prompt.typed:
            _nudge_agent(state, outcome)
    parts = [
        (MessageKind.REPLY, question),
        (MessageKind.CHOICE, chosen),
        (MessageKind.GUEST if state.impersonating else MessageKind.TYPED, prompt.typed),
        *((MessageKind.PASTED, block) for block in prompt.pasted),
    ]
    with SharedConnection(home) as database:
        return keep_parts(database, key, state.mode, state.privacy(state.exchange), parts, outcome)


def expect_scheduled(home: Home, key: str, prompt: str) -> None:
    with Editing(home, key) as state:
        state.scheduled.append(prompts.checksum(prompt))


def _obey(home: Home, key: str, state: State, prompt: prompts.Prompt, turn: str, attended: bool) -> Outcome:
    outcome = Outcome()
    if state.may_have_guest and prompt.directive in ("end", "interview"):
        if state.is_queued(turn):
            return Outcome(refusal="Let this reply finish first, so that it keeps its label and its tool gate.")
        if prompt.directive == "end" and attended:
            state.reset_consent()
    if (
        attended
        and prompt.directive in _OWNER_IS_BACK
        and not (state.may_have_guest and prompt.directive != "interview")
    ):
        state.see_guest_off()
    if prompt.directive and prompt.directive not in prompts.REPORTS:
        from digital_twin.live import directives

        outcome = directives.obey(directives.Request(home, key, state, prompt, attended))
    if (state.trial or state.rehearsal) and attended and prompt.directive in ("", "mine") and not prompt.guard:
        from digital_twin.calibration import ask_owner

        outcome.report = ask_owner.record_answer(home, state, prompt.typed, is_rewrite=prompt.directive == "mine")
    return outcome


def _is_replay_under_guard(home: Home, key: str, state: State, uuid: str | None) -> bool:
    """Sending an old message again must not end an exchange that is private or off the record."""
    if not uuid or state.reply == OPEN:
        return False
    return any(record.uuid == uuid for record in transcript.decode(transcript.read(home, key))[0])


def _begin_turn(state: State, prompt: prompts.Prompt, turn: str, outcome: Outcome) -> None:
    # A slash command is no ordinary prompt, so it does not end an exchange that is private or off the record.
    level = state.exchange if prompt.is_command else _LEVELS.get(prompt.guard, OPEN)
    state.begin_turn(turn, level)
    if state.privacy(state.exchange, deliberate=prompt.is_deliberate) == OFF:
        if state.paused == "damaged":
            outcome.notices.append("This session's state is unreadable, so it is not recorded. #interview resumes.")
        elif state.paused == INTERRUPTED:
            outcome.notices.append(
                "A restore or repair ended the impersonation. Nothing is recorded, and tools are held, "
                "until the owner types #interview."
            )
            outcome.context.append("Impersonation has ended, and a guest may be typing. Stop speaking as the owner.")
        elif level != OFF and (not state.paused or prompt.directive in ("mine", "remember", "private")):
            outcome.notices = ["Not stored: " + (state.describe() if state.paused else "still off the record") + "."]
            outcome.context = ["This message was not stored."]
    elif prompt.directive in ("", "mine", "private") and not prompt.is_command:
        _nudge_agent(state, outcome)
    if state.away and prompt.is_deliberate and not outcome.notices:
        outcome.notices.append("Your twin has kept this.")


def _nudge_agent(state: State, outcome: Outcome) -> None:
    if state.mode != "interview" or state.privacy(state.exchange) == OFF:
        return
    state.answers += 1
    state.answers_without_candidate += 1
    if state.first_conversation and state.answers == _GIVE_BACK_AT_ANSWER:
        outcome.context.append("This is the owner's third answer: time to tell them what you have noticed so far.")
    if state.answers_without_candidate >= _REMIND_AFTER_ANSWERS:
        state.answers_without_candidate = 0
        outcome.context.append("Several answers have passed with no candidate; twin_propose files what they showed.")


def _remind_agent(database: SharedConnection, key: str, state: State, prompt: prompts.Prompt, outcome: Outcome) -> None:
    if state.impersonating:
        outcome.context.append(f"Impersonation is on, and a guest may be typing. {state.audience.withheld_note}")
    # A prediction or a replay is blind, and must not be handed its answer.
    is_blind = state.mode == "calibrate" or state.trial or state.rehearsal
    has_words = prompt.typed or (state.away and prompt.pasted)
    is_about_something = has_words and not prompt.is_command and prompt.directive in _CONVERSING
    if is_about_something and not is_blind and state.paused not in ("dev", "damaged"):
        from digital_twin.live import reminders

        outcome.context += filter(None, [reminders.for_session(database, key, state, prompt)])
        may_store = state.privacy(state.exchange, deliberate=True) == OPEN and not state.audience.is_guest
        if may_store and corrections.standing(prompt.typed):
            outcome.context.append(_OFFER_A_RULE.format("project (this one), " if state.away else ""))


def _remove_draft_text(home: Home, parts: Parts, outcome: Outcome, *, remember: bool) -> Parts:
    """Set apart what the owner kept of one of the twin's drafts, which is still the twin's wording."""
    from digital_twin.drafting.draft_check import split_owner_edits

    kept: Parts = []
    for kind, text in parts:
        if kind not in (MessageKind.TYPED, MessageKind.SAMPLE):
            kept.append((kind, text))
            continue
        split, told = split_owner_edits(home, kind, text, remember=remember)
        kept += split
        if told:
            outcome.context.append(told)
    return kept


def _parts(prompt: prompts.Prompt) -> Parts:
    """Return the prompt's messages, the one that matters most first."""
    if prompt.directive == "mine" and prompt.pasted:
        samples = [(MessageKind.SAMPLE, block) for block in prompt.pasted]
        return [*samples, (MessageKind.TYPED, prompt.typed)]
    pasted = [(MessageKind.PASTED, block) for block in prompt.pasted]
    return [(_kind_of_typed(prompt), prompt.typed), *pasted]


def _kind_of_typed(prompt: prompts.Prompt) -> str:
    number = prompt.typed.lstrip("#")
    is_setting = prompt.directive in ("study", "approve", "reject") and number.isdecimal()
    is_setting |= prompt.directive == "study" and number.lower().rstrip("0123456789, ") == "all"
    if prompt.is_command or is_setting:
        return MessageKind.COMMAND
    if prompt.directive == "remember":
        return MessageKind.RULE
    if prompt.directive == "mine":
        return MessageKind.SAMPLE
    return MessageKind.TYPED
