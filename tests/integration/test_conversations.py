"""The twin inside the real client, run unattended against a scripted model."""

import json

from digital_twin.interfaces.mcp.tools import TOOLS
from tests.integration.homes import git
from tests.integration.turns import call, propose, turn

OFFICE = "After ten years of commuting I am never going back to an office."
QUOTE = "never going back to an office"


def data_holding(twin, text):
    """The files of the home that hold the text, less this one, of which a clone has a copy."""
    return [path for path in twin.files_holding(text) if path != twin.path / "tests/integration/test_conversations.py"]


def test_the_second_conversation_knows_what_the_first_learned(claude, cloned_twin):
    twin = cloned_twin
    first = claude.converse(
        twin.path,
        [
            turn("I grew up above a bakery in Enugu.", "What do you remember of it?"),
            turn("#meta is the quokka question recorded?", "No, the wombat answer is not."),
            turn(
                OFFICE,
                propose(QUOTE),
                propose("I adore open-plan offices", trait="open_plan", value="Adores open plans"),
                call("mcp__twin__twin_summary", summary="Covered childhood and work. Pick up the bakery."),
                "What changed your mind?",
            ),
        ],
    )
    (accepted, accepted_failed), (invented, invented_failed), _ = first.tool_results
    assert (json.loads(accepted)["accepted"], accepted_failed) == (1, False)
    assert invented_failed
    assert "quote is not in the owner's own messages" in invented
    assert "Prefers remote work" not in json.dumps(first.requests[0])
    # The first exchange made no tool call, and no tool logs.
    assert twin.said() == [
        ("typed", "I grew up above a bakery in Enugu."),
        ("reply", "What do you remember of it?"),
        ("typed", OFFICE),
        ("reply", "What changed your mind?"),
    ]
    assert twin.statuses() == {first.session_id: "finalized"}
    assert [(each["value"], each["evidence_count"]) for each in twin.observations()] == [("Prefers remote work", 1)]

    second = claude.converse(
        twin.path, [turn("#dev fix the axolotl parser", "The narwhal is fixed."), turn("And the ibex?", "Okapi too.")]
    )
    assert second.results == ["The narwhal is fixed.", "Okapi too."]
    opening = json.dumps(second.requests[0])
    for known in ("Mira Okafor", "Prefers remote work", QUOTE, "Pick up the bakery"):
        assert known in opening
    for unrecorded in ("quokka", "wombat", "Adores open plans"):
        assert unrecorded not in opening
    for unrecorded in ("quokka question", "wombat answer", "axolotl parser", "narwhal is", "the ibex?", "Okapi too"):
        assert data_holding(twin, unrecorded) == []
    assert git(twin.path, "status", "--porcelain") == ""


def test_a_resumed_session_goes_on_where_it_ended(claude, cloned_twin):
    first = claude.converse(cloned_twin.path, [turn(OFFICE, "Why not?")])
    claude.converse(cloned_twin.path, [turn("The noise.", propose(QUOTE), "I see.")], "--resume", first.session_id)
    assert cloned_twin.texts() == [OFFICE, "Why not?", "The noise.", "I see."]
    assert cloned_twin.statuses() == {first.session_id: "finalized"}
    assert [each["value"] for each in cloned_twin.observations()] == ["Prefers remote work"]


def test_a_resumed_dev_session_stays_unrecorded(claude, cloned_twin):
    first = claude.converse(cloned_twin.path, [turn("#dev fix the parser", "Fixed.")])
    turns = [turn("Now the pangolin module.", propose("Now the pangolin module"), "The tapir is done.")]
    resumed = claude.converse(cloned_twin.path, turns, "--resume", first.session_id)
    assert (resumed.session_id, resumed.results) == (first.session_id, ["The tapir is done."])
    assert "off the record" in resumed.tool_results[0][0]
    assert cloned_twin.texts() == []
    assert data_holding(cloned_twin, "pangolin module") + data_holding(cloned_twin, "tapir is done") == []


def test_a_fork_is_off_the_record_until_the_owner_asks_for_an_interview(claude, cloned_twin):
    parent = claude.converse(cloned_twin.path, [turn("#dev fix the parser", "Fixed.")])
    turns = [turn("And the capybara module?", "Done."), turn("#interview", "Where do you work?"), turn(OFFICE, "Why?")]
    fork = claude.converse(cloned_twin.path, turns, "--resume", parent.session_id, "--fork-session")
    assert fork.session_id != parent.session_id
    assert "This fork starts off the record" in json.dumps(fork.events)
    assert cloned_twin.texts() == ["Where do you work?", OFFICE, "Why?"]
    assert data_holding(cloned_twin, "capybara module") == []


def test_the_twins_tools_need_no_loading_and_no_permission(claude, cloned_twin):
    calls = [
        propose(QUOTE),
        call("mcp__twin__twin_model"),
        call("mcp__twin__twin_next_questions", count=2),
        call("mcp__twin__twin_summary", summary="Talked about work."),
    ]
    conversation = claude.converse(cloned_twin.path, [turn(OFFICE, *calls, "Thanks.")])
    assert {f"mcp__twin__{name}" for name in TOOLS} <= {tool["name"] for tool in conversation.requests[0]["tools"]}
    assert conversation.denials == []
    assert [failed for _, failed in conversation.tool_results] == [False] * len(calls)


def test_the_agent_must_ask_before_it_logs_as_the_owner_or_reads_raw_data(claude, cloned_twin):
    log = "echo 'I love meetings' | python3 scripts/log_message.py --session s --role user --content-stdin"
    guarded = [
        call("Bash", command=log),
        call("Bash", command="python3 scripts/twin.py messages"),
        call("Bash", command="cat db/twin.db"),
        call("Read", file_path=str(cloned_twin.path / "transcripts" / "README.md")),
    ]
    turns = [turn("Look around.", *guarded, call("Bash", command="python3 scripts/twin.py status"), "Done.")]
    # With both tools allowed outright, only the shipped rules can be what stops a call.
    conversation = claude.converse(cloned_twin.path, turns, "--allowedTools", "Bash,Read")
    assert [denial["tool_input"] for denial in conversation.denials] == [each["input"] for each in guarded]
    assert "Mira Okafor's digital twin" in conversation.tool_results[-1][0]
    assert cloned_twin.texts("--own") == ["Look around."]


def test_a_clone_that_was_never_initialised_records_nothing(claude, clone):
    conversation = claude.converse(clone.path, [turn(OFFICE, "Noted."), turn("#status", "A plain prompt.")])
    assert conversation.results == ["Noted.", "A plain prompt."]
    assert "The digital twin's brief" not in conversation.shown
    untracked = git(clone.path, "status", "--porcelain", "--ignored").splitlines()
    assert [line for line in untracked if not line.endswith("__pycache__/")] == []


def test_a_moved_scripts_folder_does_not_block_a_prompt(claude, cloned_twin):
    (cloned_twin.path / "scripts").rename(cloned_twin.path / "elsewhere")
    conversation = claude.converse(cloned_twin.path, [turn(OFFICE, "Still here.")])
    assert conversation.results == ["Still here."]


def test_text_before_a_tool_call_is_logged(claude, cloned_twin):
    speak_then_file = {"text": "That sounds like a relief.", **propose(QUOTE)}
    claude.converse(cloned_twin.path, [turn(OFFICE, speak_then_file, "What do you miss?")])
    replies = [text for kind, text in cloned_twin.said() if kind == "reply"]
    assert "\n\n".join(replies) == "That sounds like a relief.\n\nWhat do you miss?"
