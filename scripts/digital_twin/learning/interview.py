"""Steer the interview: the next questions, the owner's purpose and declined topics."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.learning import first_portrait
from digital_twin.persona import gaps, model, planner, questions
from digital_twin.persona.questions import Question, QuestionView
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.text import clip

_RECENT_PLAN = 50


class _Plan(TypedDict):
    strategy: str
    questions: list[QuestionView]


class NextQuestions(_Plan, total=False):
    note: str


def next_questions(
    caller: Caller, count: int = 1, asked: Sequence[str] = (), decline: Sequence[str] = (), purpose: str | None = None
) -> NextQuestions:
    """Hand out questions. They count as asked, so that none is repeated even when the agent reports nothing."""
    if decline or purpose:
        caller.require_recorded()
    with connect(caller.home) as db:
        scored = _load(db)
        session_id = caller.session_id(db)
        covered = planner.already_covered(db, session_id, caller.state.briefed) if session_id else []
        with writing(db):
            known = {**questions.bank(), **{each.id: each for each in planner.plan(db, scored, _RECENT_PLAN)}}
            if purpose:
                _set_purpose(db, purpose)
            for subject in decline:
                _decline(db, known.get(subject, subject), private=caller.session_has_private(db))
            if caller.is_recorded:
                gaps.mark(db, [*covered, *(known[key] for key in asked if key in known)], "asked")
            plan = planner.plan(db, scored, count)
            if caller.is_recorded:
                gaps.mark(db, plan, "asked")
        wants_portrait = caller.is_recorded and first_portrait.is_due(db)
    reply: NextQuestions = {"strategy": scored.strategy, "questions": [question.describe() for question in plan]}
    if not plan:
        reply["note"] = "The bank is used up. Ask your own, about the weakest facets."
    elif wants_portrait:
        reply["note"] = first_portrait.REQUEST
    return reply


def upcoming(home: Home) -> Question | None:
    """Return the next question. It stays so until it is answered or passed over, so an interview can resume."""
    with connect(home) as db:
        return next(iter(planner.plan(db, _load(db), 1)), None)


def planned(home: Home, question_id: str) -> Question | None:
    """Return a question if it is still among those to come."""
    with connect(home) as db:
        return next((each for each in planner.plan(db, _load(db), _RECENT_PLAN) if each.id == question_id), None)


def pass_over(home: Home, question: Question, *, whole_topic: bool) -> None:
    with connect(home) as db, writing(db):
        if whole_topic:
            _decline(db, question, private=False)
        else:
            gaps.mark(db, [question], "skipped")


def allow_topic(home: Home, topic: str) -> None:
    with connect(home) as db, writing(db):
        if not gaps.allow(db, topic.lower()):
            declined = ", ".join(gaps.declined(db, PUBLIC)) or "none"
            raise TwinError(f"{topic!r} is not a declined topic. Declined topics: {declined}.")


def choose_purpose(home: Home, purpose: str) -> None:
    with connect(home) as db, writing(db):
        _set_purpose(db, purpose)


def _load(db: sqlite3.Connection) -> model.Model:
    with reading(db):
        return model.load(db, clock.today())


def _set_purpose(db: sqlite3.Connection, purpose: str) -> None:
    meta.put(db, MetaKey.PURPOSE, purpose)
    meta.touch_model(db)


def _decline(db: sqlite3.Connection, subject: Question | str, *, private: bool) -> None:
    named = subject.topic if isinstance(subject, Question) else subject
    if topic := clip(sanitize(named), 60).lower():
        gaps.decline(db, topic, store_private=private)
