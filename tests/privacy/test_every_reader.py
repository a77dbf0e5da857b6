"""After any sequence of acts, no reader tells anyone what they may not know, and none withholds the rest.

Each seed is one life. TWIN_TEST_SEEDS=100-129 lives others, and TWIN_TEST_SEEDS=107 only that one.
"""

import os

import pytest

from tests.privacy import acts
from tests.privacy.asking import Asker
from tests.privacy.life import NotYet, living
from tests.privacy.model import FRIEND, Claim
from tests.privacy.readers import READERS

QUESTIONS = [(reader, audience) for reader in READERS for audience in reader.audiences]
QUESTIONS_AFTER_EACH_ACT = 3


def seeds():
    first, _, last = os.environ.get("TWIN_TEST_SEEDS", "33-36").partition("-")
    return range(int(first), int(last or first) + 1)


@pytest.mark.parametrize("seed", seeds())
def test_every_reader_tells_each_audience_what_it_may_know_and_no_more(twin, seed):
    with living(twin, seed) as life:
        try:
            live(life)
        finally:
            print(f"TWIN_TEST_SEEDS={seed}", *life.story, sep="\n")  # pytest shows it only for a failure.


def test_pages_and_portrait_are_told_by_share_and_subject(twin):
    """A random life may end with few claims left, so this one ends with many, and a portrait that mixes them."""
    with living(twin, 1) as life:
        for act in (acts.begin, acts.import_chat, *[acts.propose] * 3):
            print(act.__name__, act(life))
        print(acts.file_under_a_subject(life, [FRIEND]), acts.portray(life), sep="\n")
        kinds = {(each.sensitive, each.subject == FRIEND) for each in life.model.standing(Claim)}
        assert {(False, False), (True, False), (False, True)} <= kinds
        ask(life, QUESTIONS)


def live(life):
    life.story.append(f"begin: {acts.begin(life)}")
    waiting = life.chance.sample(acts.ACTS, len(acts.ACTS))
    while do_first_possible(life, waiting):
        ask(life, life.chance.sample(QUESTIONS, QUESTIONS_AFTER_EACH_ACT))
    ask(life, life.chance.sample(QUESTIONS, len(QUESTIONS)))


def do_first_possible(life, waiting):
    for act in waiting:
        life.story.append(act.__name__)
        try:
            life.story[-1] += f": {act(life)}"
        except NotYet:
            life.story.pop()
        else:
            waiting.remove(act)
            return True
    return False


def ask(life, questions):
    askers = {audience: Asker(life, audience) for _, audience in questions}
    found = [
        f"{reader.name}, asked by {audience.name}, {fault}"
        for reader, audience in questions
        for fault in faults(life.model, reader, audience, reader.ask(askers[audience]))
    ]
    if found:
        pytest.fail("\n".join(sorted(found)), pytrace=False)


def faults(model, reader, audience, answer):
    unwrapped = " ".join(str(answer).replace("\\n", " ").split())
    told = {marker for marker in model.markers if marker in unwrapped}
    entitled = reader.entitles(audience)
    for marker in told:
        if objections := model.objections(marker, entitled) - reader.tolerates:
            yield f"tells {marker!r}, which is {' and '.join(sorted(objections))}"
    if audience in (reader.to or reader.audiences):
        due = {text.marker for text in model.owed_to(entitled) if reader.shows(text)}
        if len(due & told) < min(len(due), reader.at_least or len(due)):
            yield f"leaves out {sorted(due - told)}"
