"""What the page's interview and inbox refuse, and what they keep private."""

import pytest

from digital_twin.errors import TwinError
from digital_twin.live import page_interview
from digital_twin.review import claim_views, verdicts


def next_id(twin):
    return page_interview.upcoming(twin.home)["question"]["id"]


@pytest.mark.parametrize("text", ["#private", "#end", "#remember no semicolons", " "])
def test_an_answer_is_no_place_for_a_directive(twin, text):
    question = next_id(twin)
    with pytest.raises(TwinError, match="your own words"):
        page_interview.answer(twin.home, question, text)
    assert (next_id(twin), twin.texts()) == (question, [])


def test_a_question_is_answered_once(twin):
    question = next_id(twin)
    page_interview.answer(twin.home, question, "To answer my customers")
    with pytest.raises(TwinError, match="answered meanwhile"):
        page_interview.answer(twin.home, question, "To answer my customers")


def test_a_private_answer_stays_out_of_the_portrait_and_the_next_does_not(twin):
    page_interview.answer(twin.home, next_id(twin), "To write to my solicitor", private=True)
    page_interview.answer(twin.home, next_id(twin), "I grew up in Lagos")
    assert [line["text"] for line in claim_views.portrait_of(twin.home)["lines"]] == [
        "Life history: I grew up in Lagos."
    ]


def test_words_on_a_private_contradiction_stay_private(twin):
    old = twin.learn("I love the office canteen", value="Likes the office")
    new = twin.learn("I work best at home", value="Likes home", action="contradict", observation_id=old)
    verdicts.act(twin.home, new, "private")
    with pytest.raises(TwinError, match="private"):
        page_interview.explain_contradiction(twin.home, old, new, "Since the zanzibar affair")
    page_interview.explain_contradiction(twin.home, new, old, "Since the zanzibar affair")
    assert claim_views.contradictions(twin.home, 5) == []
    assert twin.sql("SELECT count(*) FROM messages WHERE NOT private AND text LIKE '%zanzibar%'")[0][0] == 0
    assert twin.sql("SELECT count(*) FROM messages WHERE NOT private AND text LIKE '%at home%'")[0][0] == 0


def test_confirming_all_leaves_what_was_rejected_meanwhile(twin):
    kept = twin.learn("I love the office canteen", value="Likes the office")
    gone = twin.learn("My knee hurts on stairs", trait="knee", value="Has a bad knee")
    verdicts.act(twin.home, gone, "reject")
    assert verdicts.accept_all(twin.home, [kept, gone, 999], confirm=True) == 1
    assert [(each["id"], each["origin"]) for each in twin.observations()] == [(kept, "reviewed")]
