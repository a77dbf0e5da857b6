"""The question bank, the questions that open a first conversation, and the purposes that a twin can have."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypedDict

from digital_twin.persona.dimensions import DIMENSION_OF


class QuestionView(TypedDict):
    id: str
    kind: str
    dimension: str
    facet: str
    topic: str
    question: str
    reason: str


class Question(NamedTuple):
    id: str
    facet: str
    topic: str
    text: str
    kind: str = "question"  # or contradiction, doubt
    reason: str = ""
    observation_id: int | None = None  # the newer side of a contradiction
    subject: str | None = None  # the page that it comes from, and on which its answer belongs
    also: Sequence[str] = ()  # other words for that subject
    answered_by: Sequence[str] = ()  # the phrases by which a claim is known to answer it, in part
    claims_needed: int = 0  # how many such claims answer it whole

    def describe(self) -> QuestionView:
        return {
            "id": self.id,
            "kind": self.kind,
            "dimension": DIMENSION_OF[self.facet],
            "facet": self.facet,
            "topic": self.topic,
            "question": self.text,
            "reason": self.reason,
        }


class Purpose(NamedTuple):
    label: str
    dimensions: tuple[str, ...]


PURPOSES = {
    "writing": Purpose("write messages and posts as I would", ("communication_style", "vocabulary_language")),
    "decisions": Purpose("weigh choices as I would", ("cognitive_decision_making", "values_opinions")),
    "work": Purpose("know my work and how I like it done", ("knowledge_expertise", "cognitive_decision_making")),
    "memoir": Purpose("keep my stories and what I care about", ("knowledge_expertise", "emotional_relational")),
    "conversation": Purpose("talk like me", ("humor_wit", "emotional_relational")),
}

PURPOSE = Question(
    "twin_purpose",
    "goals",
    "purpose",
    "What would you like a twin for? Name one thing you would hand it this week.",
)
SAMPLES = Question(
    "writing_samples",
    "formality",
    "samples",
    "Could you paste two or three things you really wrote, such as a mail and a chat message? "
    "Put #mine in front of each, so that it counts as your own writing.",
)
OPENING = (PURPOSE.id, "life_story", "turning_point", SAMPLES.id, "ordinary_day")

_SHARE_OF_WORDS_THAT_IS_ASKING = 0.7
_WORD = re.compile(r"[a-z]{4,}")


@cache
def bank() -> dict[str, Question]:
    """Return every question by id; within a facet, the best come first."""
    listed = json.loads(Path(__file__).with_name("questions.json").read_text(encoding="utf-8"))["questions"]
    return {question.id: question for question in (PURPOSE, SAMPLES, *(Question(**fields) for fields in listed))}


def asked_in(replies: list[str]) -> list[Question]:
    """Return the questions that the agent put in nearly the bank's words, whether or not it said so."""
    said = [set(_WORD.findall(reply[-1000:].lower())) for reply in replies]
    asked = []
    for question in bank().values():
        words = set(_WORD.findall(question.text.lower()))
        needed = max(min(len(words), 4), _SHARE_OF_WORDS_THAT_IS_ASKING * len(words))
        if any(len(words & reply) >= needed for reply in said):
            asked.append(question)
    return asked
