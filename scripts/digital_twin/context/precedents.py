"""What the owner wrote and chose on earlier occasions like the one at hand."""

from __future__ import annotations

import sqlite3
from typing import TypedDict

from digital_twin.context.stances import Held, Stance
from digital_twin.drafting import code_talk, commits
from digital_twin.drafting.past_writing import Example
from digital_twin.store.audience import Audience
from digital_twin.tasks import occasions

_NO_CHOICES = "The twin has no stance or past choice on this question. Say so, and do not guess as the owner."
_ONLY_SHARED_WORDS = "These were found by their words. Leave aside any that is about something else."


class Precedents(TypedDict, total=False):
    """The parts come in order of importance. One with nothing in it is left out of a reply."""

    precedents_note: str
    withheld: str
    conventions: list[str]
    stances: list[Stance]
    against: list[Stance]
    examples: list[Example]
    past_choices: list[Example]
    ways_of_deciding: list[Stance]


def gather(db: sqlite3.Connection, audience: Audience, occasion: str, request: str, folder: str) -> Precedents:
    if occasion == occasions.DECISION:
        return _for_decision(db, audience.without_simulated(), request)
    audience = audience.for_draft().without_simulated()
    if occasion == occasions.COMMIT:
        found = commits.Log(db, audience, request, folder).precedents()
    elif occasion == occasions.PULL_REQUEST:
        found = code_talk.pull_requests(db, audience, request, folder)
    else:
        found = code_talk.reviews(db, audience, request)
    return {
        "precedents_note": found.note,
        "withheld": audience.withheld_note,
        "conventions": found.conventions,
        "stances": Held(db, audience, request).at_work(occasion),
        "examples": found.examples,
    }


def _for_decision(db: sqlite3.Connection, audience: Audience, request: str) -> Precedents:
    held = Held(db, audience, request)
    against, choices = held.against(), held.choices()
    stances = [each for each in held.on_question() if each["id"] not in {other["id"] for other in against}]
    return {
        "precedents_note": _ONLY_SHARED_WORDS if stances or choices else _NO_CHOICES,
        "withheld": audience.withheld_note,
        "stances": stances,
        "against": against,
        "past_choices": choices,
        "ways_of_deciding": held.ways_of_deciding(),
    }
