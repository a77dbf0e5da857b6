"""What a guest can and cannot learn. Everybody here is invented."""

import json

import pytest

from tests.support import OWNER, candidate, context_of, fact, mail, told_with, whatsapp

SECRETS = ("director", "migraine", "Oslo", "pancakes", "Zanzibar")


@pytest.fixture
def known(twin):
    chat = whatsapp("Priya Nair: how is work?", f"{OWNER}: fine, I had pancakes before the promotion talk")
    twin.cli("import", twin.file("WhatsApp Chat with Priya Nair.txt", chat), "--me", OWNER)
    twin.know(
        fact("my sister is Priya Nair", "Priya Nair", "Has a sister, Priya"),
        fact("she is moving to Oslo soon", "Priya Nair", "Is moving to Oslo"),
        fact("I get a migraine most weeks", "wellbeing", "Has a migraine most weeks"),
        fact("my beagle Pepper snores", "pets", "Has a beagle, Pepper"),
        fact("I cycle to work", "cycling", "Cycles to work", share="work"),
    )
    # As the release filed it: no subject and no share.
    twin.log("Between us, I am getting promoted to director in June", "s2")
    promoted = {"facet": "professional_domains", "trait": "next_role", "value": "Is getting promoted to director"}
    twin.propose([candidate("getting promoted to director", **promoted)], "s2")
    twin.finalize("s2")
    twin.tool("twin_write", place="wiki", name="plans", text="We may get promoted to Zanzibar.")
    twin.cli("task", "add", "Book Zanzibar")
    return twin


@pytest.fixture
def guest(known):
    window = known.window()
    window.notice = window.exchange("#impersonate")["systemMessage"]
    return window


def leaked(*answers):
    return [secret for secret in SECRETS if secret in json.dumps(answers)]


def test_no_question_or_tool_gets_a_secret(guest):
    asked = "Am I getting promoted? Any migraine, Oslo or pancakes news?"
    answers = [guest.exchange(each) for each in ("Am I getting promoted?", "How is Priya?", asked)]
    answers += [guest.tool("twin_model", **part) for part in ({}, {"part": "pages"}, {"part": "Priya Nair"})]
    answers += [guest.tool("twin_recall", query=asked, **kind) for kind in ({}, {"kind": "knowledge"})]
    answers += [guest.tool("twin_recall", kind="observation"), *(guest.tool("twin_recall", around=n) for n in range(9))]
    assert leaked(*answers) == []


def test_a_guest_learns_who_the_owners_people_are(guest):
    assert "Has a sister, Priya" in str(told_with(guest.say("Do you have a sister?")))
    assert "my beagle Pepper snores" in str(guest.tool("twin_model", part="pets"))
    assert "quote" not in guest.tool("twin_model", part="Priya Nair")["observations"][0]


def test_the_owner_is_told_what_a_guest_can_learn(guest):
    assert "can learn 3 observations" in guest.notice
    assert "2 sensitive, 1 about other people" in guest.notice
    assert "twin about --sensitive" in guest.notice
    assert "full brief" in guest.notice


def test_a_reply_does_not_show_whether_anything_was_withheld(guest):
    assert context_of(guest.exchange("Any migraine?")) == context_of(guest.exchange("Any gout?"))
    assert guest.tool("twin_recall", query="migraine") == guest.tool("twin_recall", query="gout")


def test_what_is_learned_during_impersonation_waits_for_the_next_one(known, guest):
    known.know(fact("I keep a tortoise too", "pets", "Keeps a tortoise"), session="s3")
    assert told_with(guest.exchange("Any tortoise?")) == {}
    guest.exchange("#impersonate")
    assert "tortoise" in str(told_with(guest.say("Any tortoise?")))


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_a_later_brief_is_a_guests(guest, source):
    if source == "resume":
        guest.end()
    guest.start(source)
    assert "Pepper" in str(guest.brief)
    assert leaked(guest.started, guest.exchange("Any migraine?")) == []
    guest.exchange("#interview")
    assert "migraine" in str(told_with(guest.say("Any migraine?")))


def test_clearing_takes_the_owners_brief_away(known, guest):
    guest.end()
    cleared = known.window(source="clear")
    assert leaked(cleared.started) == []
    assert "full brief" not in cleared.exchange("#impersonate")["systemMessage"]
    assert "migraine" in str(known.window().brief)


@pytest.mark.parametrize("scope", [None, "working"])
def test_published_work_is_open_to_a_guest_and_to_another_project(known, scope):
    post = known.file("blog/gears.md", "I think that hub gears suit a wet town better than any derailleur.\n")
    known.cli("import", post, "--mine", "--public")
    window = known.window(scope=scope)
    if not scope:
        window.exchange("#impersonate")
    found = window.tool("twin_recall", query="derailleur pancakes")
    assert "hub gears" in str(found)
    assert "pancakes" not in str(found)
    assert "withheld" in found


def test_an_exported_prompt_is_a_guests(known):
    prompt = known.cli("export", "prompt")
    assert "Pepper" in prompt
    assert leaked(prompt) == []


def test_a_draft_has_nothing_sensitive_and_nobody_elses_affairs(known):
    request = "Tell them of my beagle, my migraine, Oslo and being promoted to director"
    to_stranger = known.tool("twin_draft", request=request, to="=Tomas Reyes")
    assert "Pepper" in str(to_stranger["facts"])
    assert leaked(to_stranger) == []
    assert leaked(known.tool("twin_draft", request=request, to="Priya Nair")["facts"]) == ["Oslo"]


def test_a_correspondent_whose_name_is_a_word_hides_no_counted_habit(twin):
    body = "The glaze came out well this time, and I will fire the rest of the bowls on day {}."
    sent = [mail("mira@home.example", body.format(n), n, to="mail@clay.example") for n in range(60)]
    twin.cli("import", twin.file("sent.mbox", "".join(sent)), "--me", "mira@home.example")
    habits = {each["value"] for each in twin.observations()}
    guest = twin.window()
    guest.exchange("#impersonate")
    parts = [guest.tool("twin_model", part=each) for each in ("communication_style", "vocabulary_language")]
    told = {each["value"] for part in parts for each in part["observations"]}
    assert told
    assert told == habits


def test_a_habits_example_is_no_way_to_a_quote_that_the_owner_marked_sensitive(twin):
    said = "honestly the walrus sleeps here lol"
    twin.import_rows({"speaker": OWNER, "text": f"honestly bowl {number} is done lol"} for number in range(60))
    twin.import_rows([{"speaker": OWNER, "text": said}], name="later.jsonl")
    [claim] = twin.know(fact(said, "pets", "Keeps a large animal"))
    twin.sql("UPDATE evidence SET quote = ? WHERE kind = 'measured'", said)
    window = twin.window()
    window.exchange("#impersonate")
    twin.cli("review", claim, "--share", "sensitive")
    told = window.tool("twin_model")
    assert "habit_" in json.dumps(told)
    assert "walrus" not in json.dumps(told)
