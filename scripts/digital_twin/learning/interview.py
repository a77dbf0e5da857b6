"""Steer the interview: the next questions, the owner's purpose, declined topics, and answers given in a terminal."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import Any

from digital_twin import prompts
from digital_twin.errors import TwinError
from digital_twin.learning import recording
from digital_twin.live import conversation
from digital_twin.persona import candidates, gaps, model, planner, questions
from digital_twin.persona.observations import MAX_VALUE_CHARS, Belief
from digital_twin.persona.questions import Question
from digital_twin.persona.quotes import Receipt
from digital_twin.persona.resolution import Resolution
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import Record, new_uuid, storable
from digital_twin.sessions.outcome import Outcome
from digital_twin.store import clock, meta
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.text import clip, count_words

_RECENT_PLAN = 50
_SPECIFICITY_BY_WORDS = ((3, "vague"), (8, "general"))


def next_questions(
    caller: Caller, count: int = 1, asked: Sequence[str] = (), decline: Sequence[str] = (), purpose: str | None = None
) -> dict[str, Any]:
    """What is handed out counts as asked, so that it is not repeated even when the agent reports nothing."""
    if decline or purpose:
        caller.require_recorded()
    with connect(caller.home) as db:
        scored = _load(db)
        session_id = caller.session_id(db)
        overheard = planner.overheard(db, session_id, caller.state.briefed) if session_id else []
        with writing(db):
            known = {**questions.bank(), **{each.id: each for each in planner.plan(db, scored, _RECENT_PLAN)}}
            if purpose:
                _set_purpose(db, purpose)
            for subject in decline:
                _decline(db, known.get(subject, subject), private=caller.has_heard_private(db))
            if caller.is_recorded:
                gaps.mark(db, [*overheard, *(known[key] for key in asked if key in known)], "asked")
            plan = planner.plan(db, scored, count)
            if caller.is_recorded:
                gaps.mark(db, plan, "asked")
    reply = {"strategy": scored.strategy, "questions": [question.describe() for question in plan]}
    return reply if plan else {**reply, "note": "The bank is used up. Ask your own, about the weakest facets."}


def upcoming(home: Home) -> Question | None:
    """The next question. It stays the next until it is answered or passed over, so an interview can resume."""
    with connect(home) as db:
        return next(iter(planner.plan(db, _load(db), 1)), None)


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
            receipt = Receipt(message_id, record.text[:MAX_VALUE_CHARS], record.private, session_id)
            candidates.queue(db, session_id, _filing(question, record), [receipt])
            gaps.mark(db, [question], "asked")
    return outcome


def _filing(question: Question, record: Record) -> Resolution:
    """The answer to a contradiction is the context that explains it. Any other answer is a claim."""
    words = count_words(record.text)
    specificity = next((name for below, name in _SPECIFICITY_BY_WORDS if words < below), "specific")
    value = clip(record.text, MAX_VALUE_CHARS)
    belief = Belief(question.facet, question.id, value, specificity, origin="interview", private=record.private)
    if question.observation_id:
        return Resolution("confirm", belief._replace(context=clip(value, 300)), question.observation_id)
    return Resolution("new", belief)


def pass_over(home: Home, question: Question, *, whole_topic: bool) -> None:
    with connect(home) as db, writing(db):
        if whole_topic:
            _decline(db, question, private=False)
        else:
            gaps.mark(db, [question], "skipped")


def allow_topic(home: Home, topic: str) -> None:
    with connect(home) as db, writing(db):
        if not gaps.allow(db, topic.lower()):
            declined = ", ".join(gaps.declined(db, private=False)) or "none"
            raise TwinError(f"{topic!r} is not a declined topic. Declined topics: {declined}.")


def choose_purpose(home: Home, purpose: str) -> None:
    with connect(home) as db, writing(db):
        _set_purpose(db, purpose)


def _load(db: sqlite3.Connection) -> model.Model:
    with reading(db):
        return model.load(db, clock.today())


def _set_purpose(db: sqlite3.Connection, purpose: str) -> None:
    meta.put(db, "purpose", purpose)
    meta.touch_model(db)


def _decline(db: sqlite3.Connection, subject: Question | str, *, private: bool) -> None:
    named = subject.topic if isinstance(subject, Question) else subject
    if topic := clip(storable(named), 60).lower():
        gaps.decline(db, topic, private=private)
