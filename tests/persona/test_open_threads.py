import json

import pytest

from digital_twin.learning import interview
from digital_twin.persona import questions
from digital_twin.sessions.caller import Caller
from tests.support import fact

PLAN = fact("we are off to Banff in the spring", "travel", "Plans a spring trip to Banff", also=["holiday"])
THIN = fact("mum has her own salon", "mother", "Her mother runs a salon", also=["family"])
GUESS = fact("I made a spreadsheet for the picnic", "planning", "Likes things organised", basis="inferred")


def read(twin, *facts, filler=0, friend="Tomas Reyes"):
    """Import a chat with Tomas that holds the facts' quotes, a day apart, and file them."""
    texts = [each["quote"] for each in facts] + [f"see you at platform {number}" for number in range(filler)]
    rows = [(friend, 1, "hello there"), *(("Mira", min(day, 28), text) for day, text in enumerate(texts, 1))]
    lines = [
        {"conversation": "c", "speaker": who, "timestamp": f"2024-01-{day:02}T10:00:00", "text": text}
        for who, day, text in rows
    ]
    path = twin.scratch / "chat.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    twin.cli("import", path, "--me", "Mira")
    twin.log("please read my chat")
    assert all(result["accepted"] for result in twin.propose(list(facts)))
    twin.finalize()


def ask(twin, count=20, **steering):
    return interview.next_questions(Caller(twin.home), count, purpose="memoir", **steering)["questions"]


def threads(twin, **steering):
    return [each["question"] for each in ask(twin, **steering) if each["id"] not in questions.bank()]


def stock_left(twin):
    return {each["id"] for each in ask(twin, 300)}


def test_what_the_material_left_open_is_asked_first_and_once(twin):
    read(twin, PLAN, THIN, GUESS, filler=20)
    assert [each["question"] for each in ask(twin, 4)] == [
        'I have this from January 2024: "Plans a spring trip to Banff". What came of it?',
        "You've written to Tomas Reyes a lot, and I know nothing of them. How do you two know each other?",
        'Reading between your lines, I guessed: "Likes things organised". How would you put it?',
        'On mother, all I have is "Her mother runs a salon". What more would a close friend know?',
    ]
    assert threads(twin) == []


def test_a_known_outcome_and_a_known_person_are_not_asked_about(twin):
    read(twin, PLAN, fact("Banff with you was freezing", "travel", "Went to Banff with Tomas"), filler=20)
    assert threads(twin) == []


@pytest.mark.parametrize(
    "later", [{"value": "Her father died that week"}, {"value": "Went on a first date"}, {"share": "sensitive"}]
)
def test_a_page_with_something_delicate_is_left_alone(twin, later):
    read(twin, PLAN, {**fact("it has been a hard week", "travel", "Had a hard week"), **later})
    assert threads(twin) == []


def test_a_plan_for_the_evening_is_not_followed_up(twin):
    read(twin, {**PLAN, "value": "Plans to pack tonight"})
    assert threads(twin) == []


@pytest.mark.parametrize(("value", "questions_asked"), [("Rows with Ana", 1), ("Rows with Tomas Reyes", 0)])
def test_someone_known_only_by_an_address_is_asked_about_unless_a_claim_has_the_surname(twin, value, questions_asked):
    read(twin, fact("we row on Sundays", "rowing", value), filler=20, friend="treyes@example.org")
    assert sum("treyes@example.org" in each for each in threads(twin)) == questions_asked


def test_a_declined_topic_covers_the_other_words_for_a_subject(twin):
    read(twin, THIN)
    assert threads(twin, decline=["my family"]) == []


def test_many_threads_do_not_starve_the_deep_questions(twin):
    read(twin, *(fact(f"I once saw island {it}", f"island {it}", f"Saw island {it}") for it in range(20)))
    is_stock = [ask(twin, 1)[0]["id"] in questions.bank() for _ in range(10)]
    assert is_stock == [False] * 6 + [True, False, False, True]


def test_a_terminal_answer_joins_the_page_that_was_asked_about(twin):
    read(twin, THIN)
    twin.cli("interview", stdin="\nShe opened it the year that I was born\n")
    assert len(twin.report("about", "mother")["claims"]) == 2


@pytest.mark.parametrize(("facts", "is_asked"), [(1, True), (3, False)])
def test_a_full_page_answers_a_stock_question_and_one_fact_does_not(twin, facts, is_asked):
    values = ["Grew up in Lyon", "The flat was over a bakery", "The street flooded each spring"][:facts]
    twin.know(*(fact(f"back then: {value}", "hometown", value) for value in values))
    left = stock_left(twin)
    assert ("place_grown_up" in left) == is_asked
    assert {"turning_point", "childhood_comedy", "writing_samples"} <= left


def test_nobody_who_imported_their_writing_is_asked_to_paste_some(twin):
    read(twin, THIN, filler=20)
    assert "writing_samples" not in stock_left(twin)
