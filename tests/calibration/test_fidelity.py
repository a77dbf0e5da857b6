import random

import pytest

from digital_twin.calibration import fidelity, question_bank, rounds
from digital_twin.sessions.caller import Caller

BANK = {item.question: item for item in question_bank.bank()}
# An owner who gives the commonest answer to every other question.
ANSWERS = {
    item.question: item.baseline if number % 2 else next(each for each in item.options if each != item.baseline)
    for number, item in enumerate(question_bank.bank())
}


def simulate(twin, predict):
    """Play the whole bank, so that the report does not depend on the draw."""
    for _ in range(0, len(BANK), 10):
        codes = [
            code
            for each in rounds.for_agent(Caller(twin.home))["questions"]
            for code, option in each["options"].items()
            if option == predict(BANK[each["question"]])
        ]
        rounds.for_agent(Caller(twin.home), codes)
        while question := rounds.waiting(twin.home):
            assert rounds.answer(twin.home, question["trial_id"], ANSWERS[question["question"]])
    return twin.report("fidelity")


def test_a_perfect_predictor_gains_all_that_the_baseline_misses(twin):
    report = simulate(twin, lambda item: ANSWERS[item.question])
    assert [report[name]["value"] for name in ("accuracy", "baseline", "gain")] == [1, 0.5, 0.5]
    assert report["trend"]["later"]["accuracy"]["value"] == 1
    assert len(report["dimensions"]) == 7
    assert "does better than" in twin.cli("fidelity")


def test_a_random_predictor_scores_at_chance(twin):
    report = simulate(twin, lambda item: random.Random(item.id).choice(item.options))
    low, high = report["accuracy"]["interval"]
    assert low < sum(1 / len(item.options) for item in BANK.values()) / len(BANK) < high
    assert report["gain"]["value"] < 0
    assert "does better than" not in twin.cli("fidelity")


def test_repeating_the_no_profile_guess_gains_exactly_nothing(twin):
    report = simulate(twin, lambda item: item.baseline)
    assert report["accuracy"] == report["baseline"]
    assert report["gain"]["value"] == 0
    assert "cannot be told apart" in twin.cli("fidelity")


def test_abstaining_on_the_hard_questions_shows(twin):
    report = simulate(twin, lambda item: item.baseline if item.baseline == ANSWERS[item.question] else None)
    assert (report["accuracy"]["value"], report["gain"]["value"]) == (1, 0)
    assert report["abstentions"] == len(BANK) / 2
    assert report["abstentions_as_misses"]["accuracy"]["value"] == 0.5
    assert "accuracy if they are misses" in twin.cli("fidelity")


def test_a_twin_that_always_abstains_has_no_accuracy(twin):
    report = simulate(twin, lambda item: None)
    assert (report["accuracy"], report["trend"], report["dimensions"]) == (None, None, {})
    assert "abstained every time" in twin.cli("fidelity")


def test_without_trials_it_says_what_to_do(twin):
    assert "#calibrate" in twin.cli("fidelity")


@pytest.mark.parametrize(("hits", "interval"), [(0, [0, 0.2775]), (5, [0.2366, 0.7634]), (10, [0.7225, 1])])
def test_the_accuracy_interval_is_wilsons(hits, interval):
    assert fidelity.share(hits, 10)["interval"] == interval


@pytest.mark.parametrize(("win", "loss"), [(0.25, 0.1), (0.05, 0.05), (0.4, 0.0)])
def test_the_gain_interval_covers_the_truth_about_95_times_in_100(win, loss):
    chance, covered = random.Random(1), 0
    for _ in range(2000):
        outcomes = chance.choices("wl=", (win, loss, 1 - win - loss), k=40)
        low, high = fidelity.gain(outcomes.count("w"), outcomes.count("l"), 40)["interval"]
        covered += low <= win - loss <= high
    assert covered / 2000 > 0.93
