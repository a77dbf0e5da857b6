"""The twin as a person at a terminal meets it. Opening the client is slow, so each test is a whole sitting."""

import os

from tests.integration.homes import git
from tests.integration.turns import call, propose, turn
from tests.support import OWNER, whatsapp

OFFICE = "I am never going back to an office."
QUOTE = "never going back to an office"
RECORDING = "twin | interview | ● recording"


def lines(subject):
    return "\n".join(f"Line {number} of {subject}." for number in range(1, 7))


def question(text):
    options = [{"label": label, "description": label} for label in ("Early in the morning", "Late at night")]
    return {"question": text, "header": "Habits", "options": options, "multiSelect": False}


def wait_for_status(terminal, text):
    terminal.wait_until(lambda: terminal.status_line.startswith(text), f"the status line {text!r}")


def test_one_command_takes_a_fresh_clone_to_its_first_interview(claude, clone):
    turns = [
        turn("#interview", "What do you want a twin for?"),
        turn(OFFICE, propose(QUOTE), "What changed?"),
        turn("#meta", "Nothing of this is kept."),
    ]
    start = ["python3", "digital-twin/scripts/twin.py", "start"]
    with claude.terminal(clone.path.parent, turns, command=start, trusted=False) as terminal:
        terminal.wait_for("What should your twin call you?")
        terminal.ask(OWNER, "Look now?")
        terminal.ask("n", "No, exit")
        for advice in (f"Your twin lives in {clone.path}", "`git clean -x` would erase it", "say yes"):
            assert advice in terminal.screen
        terminal.press("Down", "Enter")
        terminal.wait_for("What do you want a twin for?")
        assert f"{OWNER}'s digital twin" in terminal.screen
        assert "Recording this conversation" in terminal.screen
        wait_for_status(terminal, RECORDING)

        terminal.ask(OFFICE, "What changed?")
        terminal.ask("#meta who sees this?", "Nothing of this is kept.")
        wait_for_status(terminal, "twin | interview | ○ off the record")

        model_calls = len(terminal.requests)
        terminal.ask("#commands", "Start a message with one of these")
        terminal.ask("#status", "1 candidate waiting")
        terminal.ask("#end", "is saved. Learned:")
        assert "Prefers remote work" in terminal.screen.partition("Learned:")[2]
        assert len(terminal.requests) == model_calls
        terminal.exit()
    assert clone.texts() == ["What do you want a twin for?", OFFICE, "What changed?"]
    assert list(clone.statuses().values()) == ["finalized"]
    assert git(clone.path, "status", "--porcelain") == ""


def test_a_guided_start_opens_the_client_with_a_short_study_begun(claude, clone):
    chat = whatsapp("Tomas: Coming back?", f"{OWNER}: {OFFICE}") + whatsapp(f"{OWNER}: {'and so on ' * 50}") * 400
    (claude.home / "Downloads").mkdir()
    (claude.home / "Downloads" / "WhatsApp Chat with Tomas.txt").write_text(chat)
    turns = [turn("#study all", call("mcp__twin__twin_study", all=True), propose(QUOTE), "I read the first batch.")]
    start = ["python3", "digital-twin/scripts/twin.py", "start", "--name", OWNER]
    with claude.terminal(clone.path.parent, turns, command=start, trusted=False) as terminal:
        terminal.wait_for("Look now?")
        terminal.ask("", "WhatsApp Chat with Tomas.txt")
        terminal.ask("1", "Begin the study?")
        assert "about 30,000 tokens" in " ".join(terminal.screen.split())
        terminal.ask("", "No, exit")
        terminal.press("Down", "Enter")
        terminal.wait_for("I read the first batch.")
        assert "of your 401 unread messages" in terminal.shown
        assert "Coming back?" in terminal.shown
        terminal.exit()


def test_only_what_the_owner_types_or_vouches_for_is_their_own(claude, cloned_twin):
    article, letter = "#dev\n" + lines("an article"), lines("my letter")
    ask = call("AskUserQuestion", questions=[question("When do you think best?")])
    ask_again = call("AskUserQuestion", questions=[question("When do you write?")])
    turns = [turn("an article", "Interesting."), turn("my letter", "Lovely."), turn("Ask me", ask, ask_again, "Noted.")]
    with claude.terminal(cloned_twin.path, turns) as terminal:
        terminal.paste(article)
        terminal.ask("", "Interesting.")
        terminal.paste("#mine ")
        terminal.paste(letter)
        terminal.ask("", "Lovely.")
        terminal.ask("Ask me something.", "When do you think best?")
        terminal.ask("", "When do you write?")
        terminal.press("Down", "Down")
        terminal.ask("On the train, mostly.", "Noted.")
        terminal.exit()
    assert cloned_twin.said() == [
        ("pasted", article),
        ("reply", "Interesting."),
        ("sample", letter),
        ("reply", "Lovely."),
        ("typed", "Ask me something."),
        ("reply", "When do you think best?"),
        ("choice", "Early in the morning"),
        ("reply", "When do you write?"),
        ("typed", "On the train, mostly."),
        ("reply", "Noted."),
    ]
    assert cloned_twin.texts("--own") == [letter, "Ask me something.", "On the train, mostly."]


def test_interrupting_and_typing_ahead_lose_nothing_and_leak_nothing(claude, cloned_twin):
    turns = [
        turn("First thing", {"text": "I was about to say\n", "delay": 60}),
        turn("Second thing", {"text": "A slow reply.\n", "delay": 3}),
        turn("Typed ahead", "Got that too."),
        turn("Third thing", {"text": "Another slow one.\n", "delay": 3}),
        turn("#meta", "An unrecorded reply."),
        turn("Last thing", "Goodbye."),
    ]
    with claude.terminal(cloned_twin.path, turns) as terminal:
        terminal.ask("First thing.", "I was about to say")
        terminal.press("Escape")
        terminal.wait_for("Interrupted")
        terminal.ask("Second thing.", "A slow reply.")
        terminal.ask("Typed ahead.", "Got that too.")
        terminal.ask("Third thing.", "Another slow one.")
        terminal.ask("#meta an aside", "An unrecorded reply.")
        terminal.ask("Last thing.", "Goodbye.")
        terminal.exit()
    assert cloned_twin.texts("--own") == [
        "First thing.",
        "Second thing.",
        "Typed ahead.",
        "Third thing.",
        "Last thing.",
    ]
    replies = [text.strip() for kind, text in cloned_twin.said() if kind == "reply"]
    # A reply that #meta was typed into may be dropped with it.
    assert [text for text in replies if text != "Another slow one."] == [
        "I was about to say",
        "A slow reply.",
        "Got that too.",
        "Goodbye.",
    ]


def test_clear_starts_a_new_session_and_compact_keeps_it(claude, cloned_twin):
    turns = [turn("#dev", "Developing."), turn(OFFICE, propose(QUOTE), "Filed."), turn("Still me", "Still here.")]
    with claude.terminal(cloned_twin.path, turns) as terminal:
        terminal.ask("#dev", "Developing.")
        wait_for_status(terminal, "twin | dev | ○ not recording")
        terminal.type("/clear")
        wait_for_status(terminal, RECORDING)
        # The server was started for the #dev session, in which this call would be refused.
        terminal.ask(OFFICE, "Filed.")
        terminal.ask("/compact", "Compacted")
        terminal.ask("Still me.", "Still here.")
        assert "twin_brief" in str(terminal.requests[-1]["messages"])
        terminal.exit()
    [(session, status)] = cloned_twin.statuses().items()
    assert status == "finalized"
    assert [text for _, text in cloned_twin.said(session)] == [OFFICE, "Filed.", "Still me.", "Still here."]
    assert [each["value"] for each in cloned_twin.observations()] == ["Prefers remote work"]


def test_two_windows_keep_apart_and_a_killed_one_loses_nothing(claude, cloned_twin):
    twin, bees = cloned_twin, "I have kept bees since I was twelve."
    turns = [
        turn(OFFICE, propose(QUOTE), "Filed work."),
        turn(bees, propose("kept bees since", facet="hobbies", trait="bees", value="Keeps bees"), "Filed bees."),
        turn("#meta", "Unrecorded."),
    ]
    with claude.terminal(twin.path, turns) as killed, claude.terminal(twin.path, turns) as other:
        other.ask("#meta an aside", "Unrecorded.")
        killed.ask(OFFICE, "Filed work.")
        other.ask(bees, "Filed bees.")
        killed.wait_until(lambda: "Filed work." in twin.texts(), "the reply to be logged")
        killed.kill()
        other.exit()
    (orphan, orphan_status), (closed, closed_status) = twin.statuses().items()
    assert (orphan_status, closed_status) == ("open", "finalized")
    assert twin.said(orphan) == [("typed", OFFICE), ("reply", "Filed work.")]
    assert twin.said(closed) == [("typed", bees), ("reply", "Filed bees.")]
    assert [each["value"] for each in twin.observations()] == ["Keeps bees"]

    twin.sql("UPDATE sessions SET active_at = '2020-01-01T00:00:00Z' WHERE key = ?", orphan)
    for path in (*twin.path.glob(f"transcripts/{orphan}*"), *twin.path.glob(f"db/sessions/{orphan}*")):
        os.utime(path, (0, 0))
    later = claude.converse(twin.path, [turn("Hello again.")])
    assert "Prefers remote work" in later.shown
    assert twin.statuses()[orphan] == "finalized"


def test_the_terminal_interview_takes_a_paste_as_one_answer(claude, cloned_twin):
    story = lines("my story")
    with claude.terminal(cloned_twin.path, [], command=cloned_twin.command("twin", "interview")) as terminal:
        terminal.wait_for("What would you like a twin for?")
        terminal.ask("To answer my mail.", "Its number")
        terminal.ask("1", "Tell the story of your life")
        terminal.paste(story)
        terminal.ask("", "Filed under life history")
        terminal.ask("stop", "is saved.")
        assert "Skipped" not in terminal.screen
    assert cloned_twin.texts("--own") == ["To answer my mail.", story]
