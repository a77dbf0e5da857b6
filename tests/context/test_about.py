import json

import pytest

from tests.support import fact, mail

DOG = fact("my beagle Pepper snores", "pets", "Has a beagle, Pepper", also=["dog"])
LYON = fact("I live in Lyon", "home", "Lives in Lyon")
PILLS = fact("I take insulin daily", "routines", "Takes insulin daily")
CHAT = [
    ("Tomas Reyes", "2024-03-01T10:00:00", "Is the kayak still in your garage?"),
    ("Mira", "2024-03-02T10:00:00", "The kayak is yours whenever you want it"),
]


def import_chat(twin, *flags):
    path = twin.scratch / "chat.jsonl"
    rows = [{"conversation": "c", "speaker": who, "timestamp": when, "text": text} for who, when, text in CHAT]
    path.write_text("\n".join(map(json.dumps, rows)))
    twin.cli("import", path, "--me", "Mira", *flags)


def test_the_portrait_comes_with_its_ids_and_the_subjects(twin):
    dog, _ = twin.know(DOG, LYON)
    assert "- Pets: Has a beagle, Pepper." in twin.cli("about")
    twin.window().tool("twin_propose", portrait=[{"text": "Loves her dog.", "cites": [dog]}])
    [line] = twin.report("about")["portrait"]
    assert f"#{line['id']}  Loves her dog.\n\nSubjects\n  home (1), pets (1)" in twin.cli("about")


@pytest.mark.parametrize("name", ["pets", "PETS", "pet", "dogs", "my dog"])
def test_a_page_is_found_by_any_word_for_it(twin, name):
    dog, _ = twin.know(DOG, LYON)
    assert [each["id"] for each in twin.report("about", *name.split())["claims"]] == [dog]


@pytest.mark.parametrize(("name", "hint"), [("petz", "nearest: pets"), ("beagle", "nearest: pets"), ("%", "lists")])
def test_an_unknown_subject_gets_the_near_ones(twin, name, hint):
    twin.know(DOG)
    assert hint in twin.refusal("about", name)


@pytest.mark.parametrize("name", ["me", "mira", "Mira Okafor"])
def test_asking_about_oneself_points_to_the_portrait(twin, name):
    twin.know(fact("Mira is short for Miranda", "names", "Mira is short for Miranda"))
    assert "`twin about` alone" in twin.refusal("about", name)


def test_a_page_tells_each_change(twin):
    [latest] = twin.know(LYON)
    for town in ("Porto", "Ghent"):
        moved = fact(f"I moved to {town}", "home", f"Lives in {town}", action="supersede", observation_id=latest)
        [latest] = twin.know(moved, session=town)
    [claim] = twin.report("about", "home")["claims"]
    assert [each["value"] for each in claim["before"]] == ["Lives in Porto", "Lives in Lyon"]
    assert f"until {claim['last_seen']}: Lives in Porto" in twin.cli("about", "home")


def test_a_correspondent_has_a_page_without_any_claim(twin):
    import_chat(twin)
    person = twin.report("about", "reyes")["correspondent"]
    assert (person["last_sent"]["on"], person["topics"]) == ("2024-03-02", ["kayak"])


def test_a_correspondent_s_page_joins_their_names(twin):
    import_chat(twin)
    twin.cli("people", "--merge", "Tomas Reyes", "Tommo")
    cousin, trip = twin.know(
        fact("he is my cousin", "Tomas", "Her cousin"),
        fact("we paddled all day", "trips", "Paddled the Douro with Tomas"),
    )
    page = twin.report("about", "tommo")
    assert [[each["id"] for each in page[part]] for part in ("claims", "mentions")] == [[cousin], [trip]]
    assert page == twin.report("about", "Tomas")


@pytest.mark.parametrize("subject", ["Tomas", "Tomas Reyes"])
@pytest.mark.parametrize("address", ["tomas.reyes@kiln.example", "tomas_reyes@kiln.example", "tomas.reyes@a.b.example"])
def test_a_name_joins_someone_who_is_known_only_by_address(twin, address, subject):
    box = twin.file("sent.mbox", mail("mira@home.example", "The kayak is yours", "a", to=address))
    twin.cli("import", box, "--me", "mira@home.example")
    assert twin.report("about", "tomas reyes")["correspondent"]["name"] == address
    [cousin] = twin.know(fact("he is my cousin", subject, "Her cousin"))
    for name in (subject, address):
        page = twin.report("about", name)
        assert ([each["id"] for each in page["claims"]], page["correspondent"]["sent"]) == ([cousin], 1)


def test_what_is_private_needs_the_flag(twin):
    import_chat(twin, "--private")
    assert "Reyes" not in twin.refusal("about", "tomas")
    assert "kayak" in twin.cli("about", "tomas", "--private")


def test_what_is_sensitive_is_listed_with_its_reason(twin):
    twin.know(DOG, PILLS, {**LYON, "share": "sensitive"})
    reasons = [each["why"] for each in twin.report("about", "--sensitive")["sensitive"]]
    assert reasons == ["the agent marked it", 'it or its quote has "insulin"']
    assert "because the agent marked it" in twin.cli("about", "--sensitive")


def test_stored_text_cannot_steer_the_terminal(twin):
    twin.know(DOG)
    twin.sql("UPDATE observations SET value = 'a' || char(27) || '[2J', subject = 'pets' || char(27)")
    assert "\x1b" not in twin.cli("about") + twin.cli("about", "dog")
