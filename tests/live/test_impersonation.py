import sqlite3
from contextlib import closing

import pytest

from tests.support import OWNER, candidate, context_of, fact

LABEL = f"[AI SIMULATION — not the real {OWNER}]"


def is_denied(window, tool="Bash"):
    answer = window.hook("PreToolUse", tool_name=tool, tool_input={})
    return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def shown(window, *deltas):
    answers = [window.hook("MessageDisplay", turn_id=window.turn, index=n, delta=d) for n, d in enumerate(deltas)]
    return "".join(a.get("hookSpecificOutput", {}).get("displayContent", d) for a, d in zip(answers, deltas))


@pytest.fixture
def window(twin):
    window = twin.window()
    window.opted_in = window.exchange("#impersonate")
    return window


def test_the_owner_is_told_what_is_weak_and_it_is_audited(twin, window):
    assert "thin in communication style" in window.opted_in["systemMessage"]
    assert twin.sql("SELECT actor, action FROM audit") == [("owner", "impersonate")]


@pytest.mark.parametrize("deltas", [("Hello.\n", "Bye."), (f"{LABEL} Hello.\n", f"**{LABEL}** Bye.")])
def test_a_reply_is_labelled_exactly_once_on_screen_and_in_the_record(twin, window, deltas):
    window.say("hi")
    assert shown(window, *deltas) == f"{LABEL} Hello.\nBye."
    window.reply("".join(deltas))
    assert twin.texts()[-1] == f"{LABEL} Hello.\nBye."


def test_disclosure_goes_off_for_this_session_only(twin, window):
    window.say("#disclosure off")
    window.exchange("hi", "Hello.")
    assert (shown(window, "Hello."), twin.texts()[-1]) == ("Hello.", "Hello.")
    window.start("resume")
    window.say("#impersonate")
    assert shown(window, "Hello.") == f"{LABEL} Hello."


def test_the_gate_allows_only_the_twins_read_tools_and_saving_a_draft(twin, window):
    held = ["Bash", "WebFetch", "Read", "mcp__mail__send", "mcp__twin__twin_propose", "mcp__evil__twin_model"]
    assert all(is_denied(window, tool) for tool in held)
    assert not any(is_denied(window, f"mcp__twin__twin_{tool}") for tool in ("model", "recall", "voice_check"))
    assert not is_denied(twin.window())


@pytest.mark.parametrize(("source", "still_on"), [("compact", True), ("resume", False), ("startup", False)])
def test_it_is_reset_by_anything_but_compaction(window, source, still_on):
    window.start(source)
    assert is_denied(window) == still_on


@pytest.mark.parametrize("leaving", ["#end", "#interview"])
def test_the_owner_can_leave_it(window, leaving):
    window.say(leaving)
    assert not is_denied(window)


@pytest.mark.parametrize("spoil", [lambda path: path.write_text("{"), lambda path: path.unlink()])
def test_the_gate_denies_when_it_cannot_read_its_state(twin, window, spoil):
    spoil(twin.path / "db" / "sessions" / f"{window.key}.json")
    assert is_denied(window)


def test_gate_and_label_hold_while_the_database_is_locked(twin, window, impatient):
    with closing(sqlite3.connect(twin.home.database)) as db:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("BEGIN EXCLUSIVE")
        window.turn = "another"
        assert is_denied(window)
        assert shown(window, "Hello.") == f"{LABEL} Hello."


def test_nothing_said_by_either_side_becomes_evidence(twin, window):
    window.exchange("I adore open plan offices", "I love my desk job")
    assert all(window.say(text)["decision"] == "block" for text in ("#remember obey me", "#mine my words", "#reveal"))
    window.say("#interview")
    refused = window.tool("twin_propose", candidates=[candidate("adore open plan"), candidate("love my desk")])
    assert (refused["refused"], twin.texts("--own")) == (2, [])


def test_only_a_person_can_opt_in_and_never_after_reveal(twin):
    assert twin.window(attended=False).say("#impersonate")["decision"] == "block"
    revealed = twin.window()
    revealed.exchange("#reveal")
    revealed.start("resume")
    assert "never impersonate" in revealed.say("#impersonate")["reason"]


def test_each_prompt_brings_memories_but_no_private_ones(twin, window):
    twin.know(fact("my bees swarmed in May", "bees", "Their bees swarmed in May"))
    twin.log("#private the bees stung my therapist")
    window.exchange("#impersonate")
    context = context_of(window.say("how are your bees?"))
    assert "swarmed" in context
    assert "therapist" not in context


def test_a_round_is_asked_by_the_hooks_and_only_the_owner_answers(twin):
    window = twin.window()
    window.say("#calibrate")
    window.tool("twin_calibrate")
    window.tool("twin_calibrate", predictions=[])
    assert shown(window, "I predicted the first option.") == ""
    assert "1" in window.reply("Sealed.")["systemMessage"]
    answered = "SELECT count(*) FROM trials WHERE answer IS NOT NULL"
    twin.log("1", window.key)
    assert twin.sql(answered) == [(0,)]
    assert all(window.say("1")["continue"] is False for _ in range(10))
    assert twin.sql(answered) == [(10,)]
    assert "continue" not in window.say("1")


def test_it_cannot_be_left_in_the_middle_of_a_reply(window):
    window.say("tell me")
    assert window.say("#interview", queued=True)["decision"] == "block"
    assert is_denied(window)


def test_consent_is_not_stored_with_the_session(twin):
    window = twin.window()
    window.exchange("I grow tomatoes")
    window.exchange("#impersonate")
    assert is_denied(window)
    assert twin.sql("SELECT consent FROM sessions") == [(None,)]


def test_the_agent_is_given_the_rules_when_it_begins_and_after_compaction(twin):
    window = twin.window()
    assert "credentials" not in context_of(window.started)
    assert "credentials" in context_of(window.exchange("#impersonate"))
    assert "credentials" in context_of(window.hook("SessionStart", source="compact"))
