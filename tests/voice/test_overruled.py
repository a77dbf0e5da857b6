import pytest

from tests.support import candidate
from tests.voice.writers import CASUAL, STIFF, chat, german_mail

LOWER = "a message in lower case"
EDIT = "I open with a small letter only when rushed"
VERDICTS = {
    "reject": lambda habit: ["review", habit, "--reject"],
    "edit": lambda habit: ["review", habit, "--edit", EDIT],
    "private": lambda habit: ["review", habit, "--private"],
    "forget": lambda habit: ["forget", "--observation", habit, "--yes"],
    "forget its text": lambda habit: ["forget", "--text", f"starts {LOWER}", "--yes"],
}


def habit(twin, key="lower_start"):
    return twin.sql("SELECT id FROM observations WHERE trait GLOB ? ORDER BY id", f"habit_{key}*")[0][0]


def readers_that_tell(twin, words):
    told = {
        "voice": twin.report("voice"),
        "chat voice": twin.report("voice", "--register", "chat"),
        "check": twin.report("voice", "check", STIFF),
        "check tool": twin.tool("twin_voice_check", draft=STIFF),
        "draft": twin.tool("twin_draft", request="say hello"),
        "mail draft": twin.tool("twin_draft", request="say hello", register="mail"),
        "prompt": twin.cli("export", "prompt"),
        "model": twin.exported(),
    }
    return {name for name, reply in told.items() if words in str(reply)}


@pytest.mark.parametrize("verdict", VERDICTS)
def test_an_overruled_habit_reaches_no_reader_even_after_more_writing(twin, verdict):
    chat(twin)
    assert len(readers_that_tell(twin, LOWER)) == 8
    twin.cli(*VERDICTS[verdict](habit(twin)))
    assert readers_that_tell(twin, LOWER) == set()
    chat(twin, [f"{text} again" for text in CASUAL], name="later.jsonl")
    assert readers_that_tell(twin, LOWER) == set()
    assert len(readers_that_tell(twin, "with a full stop")) == 8


@pytest.mark.parametrize("verdict", VERDICTS)
def test_a_verdict_from_when_the_twin_was_small_still_holds(twin, verdict):
    chat(twin, CASUAL[:15])
    twin.import_rows([{"speaker": "me", "text": f"我今天想去吃火锅{'啦' * n}"} for n in range(6)], "--me", "me")
    assert twin.sql("SELECT trait FROM observations WHERE id = ?", habit(twin)) == [("habit_lower_start",)]
    twin.cli(*VERDICTS[verdict](habit(twin)))
    chat(twin, CASUAL[15:], name="later.jsonl")
    assert readers_that_tell(twin, LOWER) == set()


@pytest.mark.parametrize("verdict", ["reject", "private"])
def test_a_verdict_outlasts_the_habits_examples(twin, verdict):
    chat(twin)
    examples = twin.sql("SELECT message_id FROM evidence WHERE observation_id = ?", habit(twin))
    twin.cli(*VERDICTS[verdict](habit(twin)))
    for (message_id,) in examples:
        twin.cli("forget", "--message", message_id, "--yes")
    assert readers_that_tell(twin, LOWER) == set()


def test_a_verdict_on_chat_leaves_the_same_habit_in_mail(twin):
    chat(twin)
    in_chat = habit(twin)
    german_mail(twin)
    twin.cli("review", in_chat, "--reject")
    voices = twin.report("voice")["voices"]
    assert [each["register"] for each in voices if "lower_start" in str(each)] == ["mail"]


def test_an_edited_habit_is_told_in_the_owners_words(twin):
    chat(twin)
    twin.cli("review", habit(twin), "--edit", EDIT)
    assert readers_that_tell(twin, EDIT) == {"voice", "chat voice", "draft", "mail draft", "prompt", "model"}
    assert LOWER in twin.report("why", habit(twin))["earlier_wordings"][0]["value"]


def test_a_confirmed_habit_is_told_as_before(twin):
    chat(twin)
    before = twin.report("voice"), twin.report("voice", "check", STIFF)
    twin.cli("review", habit(twin), "--confirm")
    assert (twin.report("voice"), twin.report("voice", "check", STIFF)) == before


@pytest.mark.parametrize(("act", "undo"), [("--reject", "--restore"), ("--private", "--public")])
def test_a_habit_comes_back_as_it_is_counted_now(twin, act, undo):
    chat(twin)
    twin.cli("review", habit(twin), act)
    chat(twin, [f"{text.capitalize()}." for text in CASUAL], name="later.jsonl")
    twin.cli("review", habit(twin), undo)
    assert twin.report("why", habit(twin))["value"] == f"Sometimes starts {LOWER}"
    assert f"You sometimes start {LOWER}." in twin.cli("voice")


def test_hiding_a_habit_says_that_its_examples_stay(twin):
    chat(twin)
    done = twin.report("review", habit(twin), "--private")
    assert done["result"] == "It is private now. The messages that are examples of the habit stay as they are."
    assert not any(each["private"] for each in twin.report("messages"))


def test_a_rejected_rule_is_no_example_of_a_habit(twin):
    chat(twin)
    twin.cli("remember", "never use semicolons")
    before = twin.report("voice")["messages"]
    twin.cli("review", twin.sql("SELECT id FROM observations WHERE origin = 'owner'")[0][0], "--reject")
    assert twin.report("voice")["messages"] == before - 1


@pytest.mark.parametrize("act", ["--seen", "--confirm", "--reject"])
def test_an_agents_claim_against_a_habit_is_no_verdict_on_it(twin, act):
    chat(twin)
    twin.log("I use capitals with clients")
    against = candidate("capitals with clients", action="contradict", facet=None, trait=None, value="Uses capitals")
    [result] = twin.propose({**against, "observation_id": habit(twin)})
    twin.finalize()
    twin.cli("review", result["observation_id"], act)
    assert LOWER in twin.cli("voice")
    assert LOWER in str(twin.exported())
