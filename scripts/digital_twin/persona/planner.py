"""Choose what to ask next, from the owner's purpose, the model's readiness and what it leaves open."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from digital_twin.persona import answered, candidates, gaps, open_threads, questions
from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS
from digital_twin.persona.model import Model, Observation
from digital_twin.persona.questions import Question
from digital_twin.sessions import messages
from digital_twin.store import meta
from digital_twin.store.audience import OWNER
from digital_twin.store.kinds import MetaKey
from digital_twin.text import clip

_PURPOSE_WEIGHT = 1.4
_WEAK_DIMENSION_WEIGHT = 1.2
_WEAK_DIMENSIONS = 2
_FIRST_THREADS = 6
_THREADS_PER_STOCK_QUESTION = 2
_LITTLE_WORDS = (
    "a about an and any anything at for from her his i in it life me my not of on or our question stuff talk talking "
    "that the their this thing to what with you your it's"
)


def plan(db: sqlite3.Connection, model: Model, count: int) -> list[Question]:
    """Return the next questions, most useful first. None was put or answered before, or touches a declined topic."""
    used = gaps.used(db, model.as_of)
    settled = answered.question_ids(db, model).union(used)
    declined = gaps.declined(db, OWNER)
    purpose = meta.get(db, MetaKey.PURPOSE)

    def is_welcome(question: Question) -> bool:
        return question.id not in settled and not any(matches_topic(question, topic) for topic in declined)

    bank = questions.bank()
    opening = [bank[key]._replace(reason="opens the first conversation") for key in questions.OPENING]
    opening = [each for each in opening if is_welcome(each) and not (purpose and each.id == questions.PURPOSE.id)]
    fresh = [each for each in bank.values() if each.id not in questions.OPENING and is_welcome(each)]

    # A question that brought no evidence still counts, or a facet that the owner skips would be pressed on them.
    tried = Counter(used.values())
    heard = candidates.pending_by_facet(db) + Counter({name: facet.messages for name, facet in model.facets.items()})
    coverage = _by_need(fresh, (heard | tried) + Counter(each.facet for each in opening), model, purpose)
    contradictions = filter(is_welcome, (about_contradiction(*pair) for pair in model.contradictions()))
    doubts = filter(is_welcome, _doubts(db))
    # While little is known, breadth is worth more than any one doubt.
    breadth_first = islice(coverage, 1 if model.strategy == "broad" else 0)
    threads = filter(is_welcome, open_threads.find(db, model))
    asks_purpose = [each for each in opening if each.id == questions.PURPOSE.id]
    stock = chain(opening[len(asks_purpose) :], breadth_first, doubts, coverage)
    return list(islice(chain(contradictions, asks_purpose, _mixed(threads, stock, used)), count))


def _mixed(threads: Iterator[Question], stock: Iterator[Question], used: dict[str, str]) -> Iterator[Question]:
    """The open threads come first, but a large import has so many that they would keep every deep question waiting."""
    stock_asked = len(used.keys() & questions.bank().keys())
    threads_asked = sum(key.startswith(open_threads.KEY_STARTS) for key in used)
    lead = _FIRST_THREADS + _THREADS_PER_STOCK_QUESTION * stock_asked - threads_asked
    yield from islice(threads, max(0, min(lead, _FIRST_THREADS)))
    for question in stock:
        yield question
        yield from islice(threads, _THREADS_PER_STOCK_QUESTION)
    yield from threads


def already_covered(db: sqlite3.Connection, session_id: int, briefed: list[str]) -> list[Question]:
    """Return the questions that a session has dealt with, though the agent did not say so."""
    heard = candidates.facets_heard(db, session_id)
    bank = questions.bank()
    answered = [bank[key] for key in briefed if key in bank and bank[key].facet in heard]
    return answered + questions.asked_in(messages.replies(db, session_id))


def matches_topic(question: Question, topic: str) -> bool:
    if topic in (question.topic, question.facet, DIMENSION_OF[question.facet]):
        return True
    # A topic may come in the owner's words, such as "my family". Any telling word of it is enough.
    telling = _words(topic) - _words(_LITTLE_WORDS)
    return bool(telling & _words(f"{question.topic} {question.text} {' '.join(question.also)}"))


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower())}


def _by_need(fresh: list[Question], heard: Counter[str], model: Model, purpose: str | None) -> Iterator[Question]:
    """Each time, from the facet where one more answer is worth the most."""
    wanted = questions.PURPOSES[purpose].dimensions if purpose else ()
    weak = [] if model.strategy == "broad" else sorted(DIMENSIONS, key=model.per_dimension.__getitem__)
    weak = weak[:_WEAK_DIMENSIONS]

    def need(question: Question) -> tuple[float, float]:
        dimension = DIMENSION_OF[question.facet]
        weight = (_PURPOSE_WEIGHT if dimension in wanted else 1) * (_WEAK_DIMENSION_WEIGHT if dimension in weak else 1)
        # Ties go to the dimension heard least, which keeps the conversation varied.
        return weight / (1 + heard[question.facet]), -heard_of[dimension] / len(DIMENSIONS[dimension])

    while fresh:
        heard_of = {dimension: sum(heard[facet] for facet in facets) for dimension, facets in DIMENSIONS.items()}
        question = max(fresh, key=need)
        fresh.remove(question)
        heard[question.facet] += 1
        dimension = DIMENSION_OF[question.facet]
        if dimension in weak:
            reason = "a weak dimension"
        elif dimension in wanted:
            reason = "serves the purpose"
        else:
            reason = "little evidence in this facet"
        yield question._replace(reason=reason)


def about_contradiction(older: Observation, newer: Observation) -> Question:
    return Question(
        f"contradiction_{older.id}_{newer.id}",
        older.facet,
        older.trait,
        f"{_recalled(older, newer)} When does each hold, or has it changed?",
        "contradiction",
        f"observations {older.id} and {newer.id} disagree",
        newer.id,
    )


def _recalled(older: Observation, newer: Observation) -> str:
    if older.quotes[0] and newer.quotes[0]:
        return f'You once said "{clip(older.quotes[0], 140)}", and another time "{clip(newer.quotes[0], 140)}".'
    return f'I have noted both "{clip(older.value, 140)}" and "{clip(newer.value, 140)}".'


def _doubts(db: sqlite3.Connection) -> Iterator[Question]:
    for doubt in gaps.open_doubts(db):
        subject = clip(doubt.text or doubt.trait.replace("_", " "), 200)
        text = f'I am unsure about this: "{subject}". What is a real example, one way or the other?'
        yield Question(doubt.key, doubt.facet, doubt.trait or doubt.facet, text, "doubt", "an open doubt")
