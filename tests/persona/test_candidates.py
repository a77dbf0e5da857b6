import pytest

from digital_twin.persona import quotes
from tests.support import candidate, pasted

SAID = "I am never going back to an office"


def faults(twin, sent, session="s1"):
    [result] = twin.propose(sent, session)
    assert not result["accepted"]
    return " ".join(result["faults"])


@pytest.mark.parametrize(
    ("quote", "text", "found"),
    [
        ("don't do  mornings", "I don’t do\nmornings.", "don’t do\nmornings"),
        ('said "no way" twice', "I said „no way“ twice", "said „no way“ twice"),
        ("like open offices", "I dislike open offices", "dislike open offices"),
        ("喜欢在家工作", "我很喜欢在家工作。", "喜欢在家工作"),
        ("Never going back", "never going back", None),
        ("never going back", "never, going back", None),
    ],
)
def test_a_quote_ignores_only_white_space_and_quotation_marks(quote, text, found):
    assert quotes.locate(quote, text) == found


def test_a_candidate_waits_for_finalization(twin):
    twin.log(SAID)
    twin.propose(candidate("never going back", dimension="values_opinions"))
    twin.run("export_model")
    assert twin.observations() == []
    assert twin.finalize()["applied"] == 1
    assert [(each["value"], each["quotes"]) for each in twin.observations()] == [
        ("Prefers remote work", ["never going back"])
    ]
    assert twin.finalize()["status"] == "already_finalized"


def test_only_the_owners_own_words_are_evidence(twin):
    twin.log("Look at this:" + pasted("offices are simply the best"))
    twin.log("You seem to love your desk", role="assistant")
    for quote in ("offices are simply the best", "love your desk", "something never said"):
        assert "not in the owner's own messages" in faults(twin, candidate(quote))


def test_a_quote_may_come_from_an_earlier_session(twin):
    message = twin.log(SAID, "s0")
    other = twin.log("Something else entirely")
    assert "source_message_ids" in faults(twin, candidate(SAID, source_message_ids=[other["message_id"]]))
    twin.propose(candidate(SAID))
    twin.finalize()
    assert twin.report("why", 1)["evidence"][0]["message_id"] == message["message_id"]


@pytest.mark.parametrize(("quote", "accepted"), [("going back", False), ("工作", False), ("喜欢在家工作", True)])
def test_a_quote_is_three_words_or_the_like(twin, quote, accepted):
    twin.log(f"{SAID} 我很喜欢在家工作")
    assert twin.propose(candidate(quote))[0]["accepted"] == accepted


def test_every_fault_is_named_at_once(twin):
    twin.log(SAID)
    sent = {
        "dimension": "humor_wit",
        "facet": "stances",
        "specificity": "specfic",
        "value": 3,
        "quote": "not said here",
    }
    named = faults(twin, sent)
    for part in (
        "belongs to values_opinions",
        "Did you mean specific",
        "value must be",
        "trait is missing",
        "quote is",
    ):
        assert part in named


def test_each_candidate_of_a_list_stands_alone(twin):
    twin.log(SAID)
    results = twin.propose([candidate("invented out of air"), "nonsense", candidate(SAID)])
    assert [each["accepted"] for each in results] == [False, False, True]


def test_proposing_a_known_claim_confirms_it_even_before_finalization(twin):
    twin.log(SAID)
    twin.log("my kitchen is my office")
    first, second = twin.propose([candidate(SAID), candidate("kitchen is my office", value="prefers remote work.")])
    assert (second["action"], second["observation_id"]) == ("confirm", first["observation_id"])
    twin.finalize()
    assert [each["evidence_count"] for each in twin.observations()] == [2]


def test_a_different_claim_under_a_known_trait_is_sent_back(twin):
    known = twin.learn(SAID)
    assert f"already says #{known}" in faults(twin, candidate(SAID, value="Likes offices"))


def test_both_sides_of_a_contradiction_stay_until_a_context_explains_it(twin):
    first = twin.learn(SAID)
    second = twin.learn("I miss the office", action="contradict", value="Misses the office")
    exported = {each["id"]: each for each in twin.observations()}
    assert [exported[first]["confidence"], exported[second]["confidence"]] == [0.1721, 0.1721]
    assert exported[first]["links"] == [
        {"kind": "contradicts", "id": second, "value": "Misses the office", "context": None}
    ]
    assert twin.exported("gaps")["gaps"][0]["kind"] == "contradiction"
    assert "Give the observation_id" in faults(
        twin, {"action": "confirm", "facet": "stances", "trait": "remote_work", "quote": SAID}
    )

    twin.learn("only in the winter", action="confirm", observation_id=second, context="in winter")
    assert {each["id"]: each["confidence"] for each in twin.observations()} == {first: 0.2152, second: 0.4}
    assert all(gap["kind"] != "contradiction" for gap in twin.exported("gaps")["gaps"])


def test_a_superseded_claim_stays_as_history(twin):
    old = twin.learn(SAID)
    new = twin.learn("I took a desk job", action="supersede", value="Works in an office now")
    assert [(each["id"], each["links"][0]["id"]) for each in twin.observations()] == [(new, old)]
    assert twin.report("why", old)["status"] == "superseded"


def test_a_window_can_build_on_what_another_has_not_finalized(twin):
    twin.log(SAID, "s1")
    twin.log("I miss the office", "s2")
    twin.propose(candidate(SAID), "s1")
    twin.propose(candidate("I miss the office", action="contradict", value="Misses it"), "s2")
    twin.finalize("s2")
    twin.finalize("s1")
    assert [(each["evidence_count"], len(each["links"])) for each in twin.observations()] == [(1, 1), (1, 1)]


def test_a_doubt_opens_a_gap_that_evidence_closes(twin):
    def doubts():
        return [gap["question"] for gap in twin.exported("gaps")["gaps"] if gap["kind"] == "doubt"]

    twin.propose({"action": "uncertain", "facet": "stances", "trait": "remote_work", "value": "May dislike offices"})
    twin.finalize()
    assert twin.observations() == []
    assert "May dislike offices" in doubts()[0]
    twin.learn(SAID)
    assert doubts() == []


def test_what_the_owner_rejected_does_not_come_back(twin):
    twin.learn(SAID)
    twin.sql("UPDATE observations SET status = 'rejected'")
    twin.log("home is where I work")
    for sent in (
        candidate("where I work", value="Likes working from home"),
        candidate("where I work", facet="preferences", trait="other"),
        candidate(SAID, trait="other", value="Hates offices"),
    ):
        assert "rejected" in faults(twin, sent)


def test_the_agent_cannot_supersede_what_the_owner_stated(twin):
    twin.log("#remember never use emoji")
    twin.log("emoji are fine sometimes")
    sent = {**candidate("emoji are fine", action="supersede", observation_id=1), "facet": None, "trait": None}
    assert "stated #1 outright" in faults(twin, sent)


def test_credentials_are_redacted_in_candidates_too(twin):
    twin.learn(SAID, value="Says my password is hunter2xyz")
    assert twin.files_holding("hunter2xyz") == []


def test_older_words_become_the_earlier_state(twin):
    twin.log("I love my office desk")
    newer = twin.learn(SAID)
    [older] = twin.propose([candidate("love my office", action="supersede", value="Loves the office")])
    twin.finalize()
    assert [each["id"] for each in twin.observations()] == [newer]
    assert twin.sql("SELECT * FROM links") == [(newer, older["observation_id"], "supersedes")]


def test_spacing_cannot_turn_one_word_into_three(twin):
    twin.log("my therapist says so")
    assert "not in the owner's" in faults(twin, candidate("t h e"))


def test_a_claim_once_made_in_private_can_be_learned_in_public(twin):
    twin.log(f"#private {SAID}", "s0")
    twin.propose(candidate(SAID), "s0")
    twin.finalize("s0")
    twin.learn("home is where I work")
    assert [each["quotes"] for each in twin.observations()] == [["home is where I work"]]


def test_a_clock_set_back_does_not_block_a_change_of_mind(twin):
    twin.learn(SAID)
    twin.sql("UPDATE messages SET written_at = '2999-01-01T00:00:00+00:00'")
    twin.learn("I took a desk job", action="supersede", value="Works in an office now")
    assert [each["value"] for each in twin.observations()] == ["Works in an office now"]
