import pytest

from tests.support import candidate, fact

DOG = fact("my beagle Pepper snores", "pets", "Has a beagle, Pepper", also=["dog", "animal"], share="personal")
CAT = fact("the cat is called Miso", "Cats", "Has a cat, Miso")


def by_id(twin):
    return {each["id"]: each for each in twin.observations()}


def test_a_fact_needs_only_a_subject_a_value_and_a_quote(twin):
    [dog] = twin.know({key: DOG[key] for key in ("subject", "value", "quote")})
    stored = by_id(twin)[dog]
    assert [stored[key] for key in ("subject", "also", "basis", "share")] == ["pets", [], "inferred", "personal"]


def test_filing_the_same_fact_again_only_adds_its_words(twin):
    [dog] = twin.know(DOG)
    assert twin.know({**DOG, "also": ["hound"]}, session="s2") == [dog]
    assert by_id(twin)[dog]["also"] == ["dog", "animal", "hound"]


def test_long_facts_that_begin_alike_stay_apart(twin):
    start = "Spent the whole of one long and rather rainy summer holiday walking in "
    assert len(set(twin.know(*(fact(f"I walked in {it}", "travel", start + it) for it in ("Wales", "Spain"))))) == 2


def test_a_subject_keeps_its_first_spelling(twin):
    twin.know(fact("I moved to Porto", "the move", "Moved to Porto"))
    twin.know(fact("the van was late", "The_Move", "The van was late"))
    assert twin.window().brief["subjects"] == ["the move"]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"subject": "x" * 61}, "shorten it to 60"),
        ({"subject": ["pets"]}, "subject must be text"),
        ({"also": [str(number) for number in range(21)]}, "up to 20 words"),
        ({"also": [7]}, "list of words"),
        ({"basis": "counted"}, "use one of said, inferred"),
        ({"share": "public"}, "use one of work, personal, sensitive"),
    ],
)
def test_a_faulty_field_is_refused_with_the_mend(twin, fields, fault):
    twin.log(DOG["quote"])
    assert fault in twin.propose({**DOG, **fields})[0]["faults"][0]


def test_subjects_and_their_words_stay_text(twin):
    odd = """a"; DROP TABLE x --' OR * NEAR("""
    twin.know({**DOG, "subject": odd, "also": [odd]})
    assert odd in twin.window().brief["subjects"]
    assert "Pepper" in str(twin.report("prepare", odd))


def test_subjects_are_merged_and_older_observations_filed(twin):
    twin.know(DOG, CAT)
    old = twin.learn("I kept hens as a child", facet="life_history", trait="hens", value="Kept hens")
    assert sorted(twin.window().brief["subjects"]) == ["Cats", "life history", "pets"]
    filing = {"subject": "pets", "merge": ["cats"], "ids": [old], "also": ["menagerie"]}
    assert twin.window().tool("twin_propose", subjects=[filing])["claims_moved"] == 2
    assert twin.window().brief["subjects"] == ["pets"]
    assert "Kept hens" in str(twin.report("prepare", "my menagerie"))


def test_a_pages_words_find_its_claims_but_not_those_on_how_they_work(twin):
    twin.know(DOG, CAT, fact("I name servers after dogs", "pets", "Names servers after dogs", share="work"))
    filed = twin.window().tool("twin_propose", subjects=[{"subject": "pets", "merge": ["cats"], "also": ["menagerie"]}])
    assert filed["claims_moved"] == 1
    worded = twin.sql("SELECT value FROM observations WHERE also LIKE '%menagerie%' ORDER BY id")
    assert worded == [(DOG["value"],), (CAT["value"],)]


def test_a_pages_words_stay_with_its_sensitive_claims(twin):
    twin.know(fact("Ana lives in Porto", "Ana", "Visits Porto"), fact("Ana has breast cancer", "Ana", "Ana has cancer"))
    twin.window().tool("twin_propose", subjects=[{"subject": "Ana", "also": ["oncology"]}])
    assert twin.sql("SELECT value FROM observations WHERE also = 'oncology'") == [("Ana has cancer",)]


def test_a_pages_words_go_when_one_of_its_claims_is_forgotten(twin):
    hens = fact("I keep two hens", "pets", "Keeps hens", also=["animal"])
    twin.know(hens, fact("my python is called Monty", "pets", "Has a python", also=["animal"]))
    twin.window().tool("twin_propose", subjects=[{"subject": "pets", "also": ["reptile"]}])
    twin.cli("forget", "--text", "called Monty", "--yes")
    assert twin.sql("SELECT value, also FROM observations") == [("Keeps hens", "animal")]
    assert twin.files_holding("reptile") == []


@pytest.mark.parametrize("faulty", [{"merge": ["birds"]}, {"ids": [99]}, {"subject": ""}, {"subject": "new"}])
def test_a_faulty_filing_changes_nothing(twin, faulty):
    twin.know(DOG, CAT)
    sent = [{"subject": "pets", "merge": ["Cats"]}, {"subject": "pets", **faulty}]
    assert "Nothing was filed" in twin.window().tool("twin_propose", subjects=sent)
    assert len(twin.window().brief["subjects"]) == 2


@pytest.mark.parametrize(
    ("said", "fields", "share"),
    [
        ("I am never going back to an office", {}, "personal"),
        ("never use floats for money or debt", {"facet": "preferences", "value": "No floats for money"}, "work"),
        ("I always add a health check", {"value": "Adds health checks", "share": "work"}, "work"),
        ("I take sertraline every day", {"value": "Takes sertraline", "share": "work"}, "sensitive"),
        ("I see my therapist on Mondays", {"value": "Sees Dr Lee on Mondays"}, "sensitive"),
        ("我去年离婚了，现在一个人住", {"value": "去年离婚"}, "sensitive"),
        ("I walk home by the river", {"share": "sensitive"}, "sensitive"),
    ],
)
def test_the_word_list_only_raises_a_share(twin, said, fields, share):
    claim = twin.learn(said, **fields)
    assert by_id(twin)[claim]["share"] == share


def test_what_was_said_in_confidence_is_sensitive_whatever_is_quoted(twin):
    twin.log("Don’t tell anyone yet, but I am being made director in March")
    [result] = twin.propose(candidate("being made director", value="Becomes director in March"))
    twin.finalize()
    assert by_id(twin)[result["observation_id"]]["share"] == "sensitive"


def test_the_agent_cannot_lower_a_share(twin):
    [dog] = twin.know({**DOG, "share": "sensitive"})
    twin.know({**DOG, "share": "work"}, session="s2")
    assert by_id(twin)[dog]["share"] == "sensitive"
    [beagles] = twin.know(fact("we have two beagles", None, "Has two beagles", **superseding(dog)), session="s3")
    assert (by_id(twin)[beagles]["share"], by_id(twin)[beagles]["subject"]) == ("sensitive", "pets")


def superseding(observation_id):
    return {"action": "supersede", "observation_id": observation_id, "specificity": "precise"}


def test_forgetting_a_search_word_leaves_its_claim_and_forgetting_a_subject_does_not(twin):
    dog, _ = twin.know(DOG, CAT)
    twin.cli("forget", "--text", "animal", "--yes")
    twin.cli("forget", "--text", "cats", "--yes")
    assert {key: each["also"] for key, each in by_id(twin).items()} == {dog: []}


def test_a_sessions_summary_names_the_subjects_that_it_learned_of(twin):
    twin.know(fact("my beagle Pepper snores", "pets", "Has a beagle"), fact("our cat hates him", "pets", "Has a cat"))
    assert twin.report("sessions")[0]["learned"] == "2 new: pets"


@pytest.mark.parametrize(
    ("said", "is_sensitive"),
    [
        ("We never share a session between users", False),
        ("My mother was a secretary", False),
        ("There is a Secret Santa at the studio", False),
        ("I report results in confidence intervals", False),
        ("Between us, I am leaving the studio", True),
        ("I am leaving, but don't tell anybody", True),
        ("My Secret Santa is a secret", True),
        ("Keep this a secret, but I am leaving", True),
        ("It's a secret. Key staff don't know", True),
        ("It isn't publicly known yet", True),
        ("我要辞职了别告诉别人", True),
    ],
)
def test_an_everyday_phrase_is_no_cue_to_confidence(twin, said, is_sensitive):
    twin.know(fact(said, "studio", "Has news"))
    assert ("Has news" in twin.cli("about", "--sensitive")) == is_sensitive


@pytest.mark.parametrize("basis", ["said", "inferred"])
def test_why_says_that_what_the_owner_said_is_no_guess(twin, basis):
    twin.know({**DOG, "basis": basis})
    assert ("no guess" in twin.cli("why", twin.observations()[0]["id"])) == (basis == "said")
