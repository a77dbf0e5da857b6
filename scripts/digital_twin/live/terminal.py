"""What the owner types in a terminal, where there is no agent to file it."""

from __future__ import annotations

from digital_twin import prompts
from digital_twin.errors import TwinError
from digital_twin.learning import recording, session_end
from digital_twin.live import conversation
from digital_twin.persona import candidates, gaps, publish
from digital_twin.persona.observations import MAX_VALUE_CHARS, ObservationFields, remember
from digital_twin.persona.questions import Question
from digital_twin.persona.quotes import QuoteMatch
from digital_twin.persona.resolution import Resolution
from digital_twin.rules import scopes
from digital_twin.sessions import messages
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import Record, new_uuid
from digital_twin.sessions.outcome import Outcome
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind
from digital_twin.store.ledger import Ledger
from digital_twin.text import clip, count_words

_SPECIFICITY_BY_WORDS = ((3, "vague"), (8, "general"))


def record_terminal_prompt(home: Home, text: str) -> None:
    """Record a session of one prompt, typed by the owner in a terminal."""
    key = f"terminal-{new_uuid()}"
    outcome = conversation.receive_prompt(home, key, text, turn=key)
    if outcome.kept is None:
        raise TwinError(outcome.refusal or "Nothing was stored. Leave out the directive at the start of the text.")
    session_end.end(home, key)


def remember_for(home: Home, text: str, scope: str, *, private: bool) -> None:
    """File a rule with a scope. It has no fallback transcript, whose replay would make it hold everywhere."""
    prompt = prompts.Prompt(text)
    if prompt.directive or not 0 < len(prompt.typed) <= MAX_VALUE_CHARS:
        raise TwinError(f"Give the rule in up to {MAX_VALUE_CHARS:,} characters, with no directive at its start.")
    Ledger(home).refuse(f"{prompt.typed}\n{scopes.parts(scope)[1]}")
    record = Record.create(MessageKind.RULE, prompt.typed, private=private, mode="review")
    with connect(home) as db:
        with writing(db):
            message_id = messages.insert_live(db, f"review-{record.time[:10]}", record)
            remember(db, message_id, record.text, store_private=private, scope=scope)
        publish.refresh(home, db)


def answer(home: Home, key: str, question: Question, text: str) -> Outcome:
    """File the answer under the question's facet, in the owner's own words. Directives work as anywhere else."""
    prompt = prompts.Prompt(text)
    is_answer = prompt.directive in ("", "mine", "private") and prompt.guard != "meta" and not prompt.is_command
    if is_answer:
        conversation.receive_reply(home, key, question.text)
    outcome = conversation.receive_prompt(home, key, text, turn=new_uuid())
    if is_answer and outcome.kept:
        record = outcome.kept.record
        with connect(home) as db, writing(db):
            [(message_id, _)] = recording.store(db, key, [record])
            session_id = Caller(home, key).open_session(db)
            receipt = QuoteMatch(message_id, record.text[:MAX_VALUE_CHARS], record.private, session_id)
            candidates.queue(db, session_id, _filing(question, record), [receipt])
            gaps.mark(db, [question], "asked")
    return outcome


def _filing(question: Question, record: Record) -> Resolution:
    """The answer to a contradiction is the context that explains it. Any other answer is a claim."""
    words = count_words(record.text)
    specificity = next((name for below, name in _SPECIFICITY_BY_WORDS if words < below), "specific")
    value = clip(record.text, MAX_VALUE_CHARS)
    belief = ObservationFields(
        question.facet,
        question.id,
        value,
        specificity,
        origin="interview",
        private=record.private,
        subject=question.subject,
    )
    if question.observation_id:
        return Resolution("confirm", belief._replace(context=clip(value, 300)), question.observation_id)
    return Resolution("new", belief)
