import json
from collections import Counter

import pytest

from digital_twin.calibration import question_bank, questionnaire_file, rounds
from digital_twin.errors import TwinError
from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS
from digital_twin.sessions.caller import Caller

DRINK = {"question": "Thé or coffee?", "options": ["Thé", "Coffee"], "baseline": "Coffee"}


def test_the_bank_covers_every_facet_with_closed_questions():
    bank = question_bank.bank()
    assert len({item.id for item in bank}) == len({item.question for item in bank}) == len(bank) >= 126
    assert {item.facet for item in bank} == set(DIMENSION_OF)
    assert Counter(item.dimension for item in bank) == dict.fromkeys(DIMENSIONS, 18)
    for item in bank:
        assert 2 <= len(set(item.options)) == len(item.options) <= 5
        assert item.baseline in item.options


@pytest.mark.parametrize(
    ("options", "typed", "chosen"),
    [
        (["Tea", "Coffee"], " 2. ", "Coffee"),
        (["Tea", "Coffee"], "２", "Coffee"),
        (["Tea", "Coffee"], "TEA", "Tea"),
        (["Tea", "Coffee"], "0", None),
        (["Tea", "Coffee"], "tea, I suppose", None),
        (["0", "1", "2"], "1", "1"),
        (["0", "1", "2"], "3", None),
    ],
)
def test_an_option_is_chosen_by_its_text_or_its_place(options, typed, chosen):
    assert question_bank.choose(options, typed) == chosen


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([DRINK]),
        f"```json\n{json.dumps(DRINK)}\n```",
        "question,options,baseline\nThe\u0301 or coffee?,The\u0301|Coffee,Coffee",
        json.dumps({"questions": [DRINK]}, indent=2).encode("utf-16"),
        f"{json.dumps(DRINK)}\r\n\r\n{json.dumps(DRINK)}\r\n",
        "question,options,baseline\nThé or coffee?,Thé|Coffee,Coffee\n",
        "sep=;\r\nSurvey;;;\r\nQuestion;Option 1;Option 2;Baseline\r\nThé or coffee?;Thé;Coffee;2\r\n".encode("cp1252"),
    ],
)
def test_a_questionnaire_is_read_as_people_save_it(blank, content):
    [item] = questionnaire_file.read(blank.file("survey", content))
    assert (item.question, item.options, item.baseline) == tuple(DRINK.values())


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "neither JSON nor a CSV"),
        (bytes(range(256)), "Nothing was loaded"),
        ("[]", "0 questions"),
        ("[1]", "Question 1 has no question"),
        ('[\n{"question": }]', "line 2"),
        (json.dumps([DRINK, {**DRINK, "options": ["Tea"]}]), "Question 2 needs 2 to"),
        (json.dumps({**DRINK, "options": ["Tea", "tea"]}), "same option twice"),
        (json.dumps({**DRINK, "baseline": "Milk"}), "none of its options"),
        (json.dumps({**DRINK, "facet": "hobies"}), "Did you mean hobbies"),
        ("question,options\nWell, which?,A|B\n", "Line 2 has more cells"),
    ],
)
def test_a_faulty_questionnaire_is_refused_with_the_place(blank, content, complaint):
    with pytest.raises(TwinError, match=complaint):
        questionnaire_file.read(blank.file("survey", content))


def test_a_loaded_question_comes_first_and_is_not_new_when_loaded_again(twin):
    rounds.for_agent(Caller(twin.home))
    assert twin.report("calibrate", "--items", twin.file("a.json", json.dumps([DRINK])))["loaded"] == 1
    assert DRINK["question"] in [each["question"] for each in rounds.for_agent(Caller(twin.home))["questions"]]
    rounds.for_agent(Caller(twin.home), [])
    twin.cli("calibrate", stdin="1\n" * 10)
    rounds.load_items(twin.home, twin.file("b.csv", "id,question,options\n7,thé or coffee?,Coffee|Thé"))
    offered = {each["question"] for each in rounds.for_agent(Caller(twin.home))["questions"]}
    assert len(offered) == 10
    assert offered <= {item.question for item in question_bank.bank()}
