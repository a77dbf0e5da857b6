from collections import Counter

from digital_twin.learning import interview, propose
from digital_twin.learning.finalize import finalize
from digital_twin.live import conversation
from digital_twin.persona import questions
from digital_twin.persona.dimensions import DIMENSION_OF
from digital_twin.sessions.caller import Caller
from tests.support import candidate


def ask(twin, count=1, **steering):
    return interview.next_questions(Caller(twin.home), count, **steering)["questions"]


def test_the_bank_covers_every_facet():
    per_facet = Counter(question.facet for question in questions.bank().values())
    assert len(DIMENSION_OF) == 40
    assert set(per_facet) == set(DIMENSION_OF)
    assert min(per_facet.values()) >= 5
    assert len({question.text for question in questions.bank().values()}) >= 200


def test_the_first_conversation_opens_with_purpose_life_story_and_real_writing(twin):
    assert [each["id"] for each in ask(twin, 4)] == ["twin_purpose", "life_story", "turning_point", "writing_samples"]


def test_no_question_is_handed_out_twice(twin):
    ids = [each["id"] for _ in range(12) for each in ask(twin, 20)]
    assert sorted(ids) == sorted(questions.bank())


def test_a_question_that_the_agent_took_from_the_brief_is_not_repeated(twin):
    window = twin.window()
    question = window.brief["next_questions"][1]
    window.exchange("hello there", f"Welcome! {question['question']}")
    window.end()
    assert question not in twin.window().brief["next_questions"]


def test_a_declined_topic_is_dropped_until_the_owner_allows_it(twin):
    about_money = next(each for each in questions.bank().values() if each.topic == "money")
    ask(twin, decline=[about_money.id, "My teachers", "humor_wit"])
    rest = [each for _ in range(12) for each in ask(twin, 20)]
    assert len(rest) > 100
    assert not [each for each in rest if each["topic"] == "money" or "teacher" in each["question"]]
    assert not [each for each in rest if each["dimension"] == "humor_wit"]
    assert twin.window().brief["declined_topics"] == ["humor_wit", "money", "my teachers"]
    twin.cli("interview", "--allow", "money")
    assert ask(twin)[0]["topic"] == "money"


def test_the_purpose_steers_the_questions(twin):
    after_the_opening = ask(twin, 12, purpose="decisions")[4:]
    assert {each["dimension"] for each in after_the_opening} == {"cognitive_decision_making", "values_opinions"}


def test_six_interviews_of_fifteen_answers_reach_readiness_040(twin):
    for session in range(6):
        key = f"interview-{session}"
        for _ in range(15):
            [question] = interview.next_questions(Caller(twin.home, key), purpose="writing")["questions"]
            answer = f"my answer about {question['id']}"
            conversation.receive_prompt(twin.home, key, answer, turn=question["id"])
            sent = candidate(answer, facet=question["facet"], trait=question["id"], value=answer)
            assert propose.propose(Caller(twin.home, key), sent)["accepted"] == 1
        readiness = finalize(twin.home, key)["readiness"]
    assert readiness >= 0.40
