import json

import pytest

from tests.support import OWNER, fact

DOG = fact("my beagle Pepper snores", "pets", "Has a beagle, Pepper")
TOWN = fact("we live in Porto now", "home", "Lives in Porto")
JOB = fact("I write firmware for kilns", "work", "Writes firmware", share="work")
AT_HOME = "Shares a flat by the Douro with a snoring hound."
AT_WORK = "An embedded engineer."


@pytest.fixture
def ids(twin):
    dog, town, job = twin.know(DOG, TOWN, JOB)
    write(twin, {"text": AT_HOME, "cites": [dog, town]}, {"text": AT_WORK, "cites": [job]})
    return dog, town, job


def write(twin, *lines):
    return twin.window().tool("twin_propose", portrait=list(lines))


def portrait(twin, **options):
    return twin.window(**options).brief["portrait"]


def test_until_one_is_written_code_makes_a_plain_one(twin):
    dog, town = twin.know(DOG, TOWN)
    assert portrait(twin) == [f"Home: Lives in Porto. (#{town})", f"Pets: Has a beagle, Pepper. (#{dog})"]


def test_a_new_portrait_replaces_the_last(twin, ids):
    assert portrait(twin) == [AT_HOME, AT_WORK]
    assert write(twin, {"text": "Loves her dog.", "cites": [ids[0]]})["portrait_lines"] == 1
    assert portrait(twin) == ["Loves her dog."]
    assert len(twin.observations()) == 3


def test_it_can_cite_what_was_only_just_proposed(twin):
    window = twin.window()
    window.exchange(DOG["quote"])
    [dog] = window.tool("twin_propose", candidates=[DOG])["results"]
    window.tool("twin_propose", portrait=[{"text": "Loves her dog.", "cites": [dog["observation_id"]]}])
    assert portrait(twin) == ["Loves her dog."]


def test_another_project_gets_only_the_lines_that_rest_on_work(twin, ids):
    assert portrait(twin, scope="working") == [AT_WORK]


def test_a_line_that_says_more_than_it_cites_is_judged_by_its_own_words(twin, ids):
    write(twin, {"text": "Writes firmware between rounds of chemo.", "cites": [ids[2]]})
    assert "chemo" not in str(twin.window(scope="working").brief)


@pytest.mark.parametrize("verdict", [["--reject"], ["--private"], ["--edit", "Lives in Braga"]])
def test_a_line_goes_when_a_claim_that_it_cites_is_overruled(twin, ids, verdict):
    twin.cli("review", ids[1], *verdict)
    assert portrait(twin) == [AT_WORK]


def test_a_line_that_cites_a_private_claim_is_in_no_ordinary_dump(twin, ids):
    twin.cli("review", ids[1], "--private")
    assert "Douro" not in twin.cli("export", "json")
    assert "Douro" in twin.cli("export", "json", "--private")


def test_a_line_goes_when_a_claim_that_it_cites_is_superseded(twin, ids):
    twin.know(fact("we moved to Braga", "home", "Lives in Braga", action="supersede", observation_id=ids[1]))
    assert portrait(twin) == [AT_WORK]


def test_a_line_follows_a_claim_into_its_duplicate(twin, ids):
    [again] = twin.know(fact("Porto is where we live", "home", "Her home is Porto"))
    twin.cli("merge", again, ids[1])
    assert portrait(twin) == [AT_HOME, AT_WORK]


@pytest.mark.parametrize("what", [("--text", "Porto"), ("--observation", "2"), ("--message", "2")])
def test_a_line_is_erased_with_a_claim_that_it_cites(twin, ids, what):
    assert "Douro" in twin.cli("forget", *what, "--dry-run")
    twin.cli("forget", *what, "--yes")
    assert (portrait(twin), twin.files_holding("Douro")) == ([AT_WORK], [])


def test_a_faulty_portrait_is_refused_whole_with_each_mend(twin, ids):
    dog, town, job = ids
    twin.cli("review", town, "--reject")
    lines = [("Fine.", [dog]), ("Unfounded.", []), ("In Porto.", [job, town]), ("x" * 201, [dog]), ("Odd.", ["a"])]
    refusal = write(twin, *({"text": text, "cites": cites} for text, cites in lines))
    for mend in ("Line 2 cites nothing", f"Line 3 cites #{town}, which is rejected", "Line 4 needs", "Line 5 cites"):
        assert mend in refusal
    assert portrait(twin) == [AT_WORK]


def test_a_private_exchange_writes_no_portrait(twin, ids):
    window = twin.window()
    window.say("#private I am leaving the firm")
    assert "private" in window.tool("twin_propose", portrait=[{"text": "Is leaving.", "cites": [ids[2]]}])
    assert portrait(twin) == [AT_HOME, AT_WORK]


def test_an_import_that_prunes_claims_leaves_the_portrait(twin, ids):
    twin.import_rows([{"speaker": OWNER, "text": "the kiln is lit"}])
    twin.cli("refresh")
    assert json.dumps(portrait(twin)) == json.dumps([AT_HOME, AT_WORK])


def test_a_line_outlasts_the_merging_of_two_claims_that_it_cites(twin, ids):
    twin.cli("merge", ids[0], ids[1])
    assert portrait(twin) == [AT_HOME, AT_WORK]
