import json
import shlex
import sys

import pytest

from digital_twin.calibration import question_bank, rounds
from digital_twin.errors import TwinError
from digital_twin.sessions import state
from digital_twin.sessions.caller import Caller
from digital_twin.store import clock

BANK = {item.question: item for item in question_bank.bank()}
MODEL = """
import json, sys
prompt = sys.stdin.read()
questions = json.loads(prompt.rpartition("Questions: ")[2])
pick = min if "Prefers remote work" in prompt else max
print("Here you are:", json.dumps([pick(each["options"], key=each["options"].get) for each in questions]))
"""


def offer(twin):
    return rounds.for_agent(Caller(twin.home))["questions"]


def seal(twin, place=0):
    """Predict the option that the owner sees at that place."""
    codes = [
        code
        for each in offer(twin)
        for code, option in each["options"].items()
        if option == BANK[each["question"]].options[place]
    ]
    return rounds.for_agent(Caller(twin.home), codes)


def answer(twin, typed, count=99):
    while count and (question := rounds.waiting(twin.home)):
        assert rounds.answer(twin.home, question["trial_id"], typed)
        count -= 1


def model(twin, source):
    return shlex.join([sys.executable, str(twin.file("model.py", source))])


def test_a_round_spans_the_dimensions_and_shows_only_coded_options(twin):
    questions = offer(twin)
    assert len(questions) == 10
    assert len({BANK[each["question"]].dimension for each in questions}) == 7
    assert all(set(each) == {"question", "options"} for each in questions)
    codes = [code for each in questions for code in each["options"]]
    assert len(set(codes)) == len(codes)
    assert offer(twin) == questions


def test_an_unsealed_question_is_neither_shown_nor_answerable(twin):
    offer(twin)
    assert rounds.waiting(twin.home) is None
    assert not rounds.answer(twin.home, twin.sql("SELECT id FROM trials")[0][0], "1")
    assert "--with" in twin.refusal("calibrate", stdin="1\n")


def test_a_sealed_prediction_cannot_change(twin):
    other = next(iter(offer(twin)[0]["options"]))
    assert set(seal(twin)) == {"sealed", "note"}
    before = twin.sql("SELECT * FROM trials")
    with pytest.raises(TwinError, match="cannot change"):
        rounds.for_agent(Caller(twin.home), [other])
    assert "questions" not in rounds.for_agent(Caller(twin.home))
    assert twin.sql("SELECT * FROM trials") == before
    assert twin.sql("SELECT subject FROM audit WHERE action = 'seal predictions'") == [("round 1",)]


def test_faulty_codes_seal_nothing(twin):
    for codes in (["Yes"], list(offer(twin)[0]["options"])):
        with pytest.raises(TwinError, match="Nothing was sealed"):
            rounds.for_agent(Caller(twin.home), codes)
    assert rounds.waiting(twin.home) is None


def test_an_answer_is_final_and_other_text_is_no_answer(twin):
    seal(twin)
    trial_id = rounds.waiting(twin.home)["trial_id"]
    given = [rounds.answer(twin.home, trial_id, typed) for typed in ("", "9", "why?", "2", "1")]
    assert given == [False, False, False, True, False]


def test_nothing_betrays_a_prediction_until_the_round_is_over(twin):
    seal(twin)
    answer(twin, "2", count=9)
    with pytest.raises(TwinError, match="No round is finished"):
        rounds.round_result(twin.home)
    assert rounds.fidelity(twin.home)["accuracy"] is None
    assert twin.sql("SELECT * FROM gaps WHERE kind = 'doubt'") == []
    answer(twin, "1")
    assert rounds.round_result(twin.home)["overall"]["accuracy"]["hits"] == 1
    assert len(twin.sql("SELECT * FROM gaps WHERE kind = 'doubt' AND status = 'open'")) == 9
    twin.run("export_model")
    assert "doubt" in {gap["kind"] for gap in twin.exported("gaps")["gaps"]}


def test_no_question_is_predicted_twice_and_retests_outlast_the_bank(twin):
    seen = []
    while len(seen) < len(BANK):
        seen += [each["question"] for each in offer(twin)]
        seal(twin)
        answer(twin, "1")
    assert sorted(seen) == sorted(BANK)
    with pytest.raises(TwinError, match="No question is left"):
        rounds.begin(twin.home)
    twin.sql("UPDATE trials SET answered_at = ?", clock.now(minutes=-15 * 24 * 60))
    assert twin.cli("calibrate", stdin="1\n" * 10).count("as before") == 10


@pytest.mark.parametrize(("days", "retests"), [(13, 0), (14, 3)])
def test_questions_come_back_unpredicted_after_fourteen_days(twin, days, retests):
    seal(twin)
    answer(twin, "1")
    twin.sql("UPDATE trials SET answered_at = ?", clock.now(minutes=-days * 24 * 60))
    assert len(offer(twin)) == 10
    seal(twin)
    answer(twin, "2")
    assert twin.sql("SELECT prediction FROM trials WHERE kind = 'retest'") == [(None,)] * retests
    report = rounds.fidelity(twin.home)
    assert (report["answered"], report["abstentions"]) == (20, 0)
    ceiling = report["self_consistency"] or {"hits": 0, "of": 0}
    assert (ceiling["hits"], ceiling["of"]) == (0, retests)


def test_the_session_hides_what_the_agent_says_while_it_predicts(twin):
    rounds.for_agent(Caller(twin.home, "s1"))
    session = state.load(twin.home, "s1")
    assert (session.mode, session.predicting) == ("calibrate", True)


def test_nothing_is_handed_out_off_the_record(twin):
    twin.log("#dev")
    with pytest.raises(TwinError, match="off the record"):
        rounds.for_agent(Caller(twin.home, "s1"))


def test_the_owner_can_stop_and_go_on_later(twin):
    seal(twin)
    shown = twin.cli("calibrate", stdin="1\nwhy?\nskip\nstop\n1\n")
    assert "none of the options" in shown
    assert "Twin:" not in shown
    shown = twin.cli("calibrate", stdin="2\n" * 8)
    assert "Question 3 of 10" in shown
    assert "got 1 of 9 right" in shown


def test_a_named_model_is_its_own_baseline(twin):
    twin.learn("I am never going back to an office")
    report = twin.report("calibrate", "--with", model(twin, MODEL), stdin="1\n" * 10)
    assert len(report["trials"]) == 10
    for trial in report["trials"]:
        options = BANK[trial["question"]].options
        assert (trial["prediction"], trial["baseline"]) == (min(options), max(options))


@pytest.mark.parametrize("reply", ["no idea", json.dumps(["Yes", "No"]), "[]"])
def test_a_model_that_gives_no_codes_seals_nothing(twin, reply):
    twin.refusal("calibrate", "--with", model(twin, f"print({reply!r})"))
    assert rounds.waiting(twin.home) is None
