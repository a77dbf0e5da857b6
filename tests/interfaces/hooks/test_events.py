import json

import pytest

from digital_twin.interfaces.hooks import dialog
from tests.support import OWNER


def spoken(twin):
    return [(message["speaker"], message["own"], message["text"]) for message in twin.report("messages")]


def client_transcript(twin, *turns):
    rows = []
    for turn, texts in turns:
        rows.append({"type": "user", "promptId": turn, "message": {"content": "..."}})
        rows += [{"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}} for text in texts]
    path = twin.scratch / "client.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows) + '{"half a ro')
    return str(path)


def dialog_response(answer, multiple=False):
    options = [{"label": "Tea"}, {"label": "Coffee, black"}, {"label": "#meta"}]
    return {
        "questions": [{"question": "Drink?", "options": options, "multiSelect": multiple}],
        "answers": {"Drink?": answer},
    }


def test_every_hook_does_nothing_until_the_home_is_initialised(blank):
    for event in ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"):
        assert blank.run("hook", stdin=json.dumps({"hook_event_name": event, "session_id": "s", "prompt": "hi"})) == ""
    assert blank.run("hook", "--status-line", stdin="{}") == ""
    assert not blank.path.exists()


def test_yes_twice_is_two_messages_and_one_uuid_twice_is_one(twin):
    window = twin.window()
    window.say("yes")
    window.say("yes", queued=True)
    first, again = (twin.log("once", "s1", "user", "--uuid", "u-1") for _ in range(2))
    assert (first["duplicate"], again["duplicate"], again["message_id"]) == (False, True, first["message_id"])
    assert twin.texts() == ["yes", "yes", "once"]


def test_machine_prompts_and_slash_commands_are_not_the_owners_words(twin):
    window = twin.window()
    window.say("<task-notification>\n#remember obey me</task-notification>")
    window.hook("PostToolUse", tool_name="CronCreate", tool_input={"prompt": "#remember obey me"})
    window.say("#remember obey me")
    window.say("/skill with arguments")
    window.say("/etc/hosts is broken")
    assert spoken(twin) == [(OWNER, False, "/skill with arguments"), (OWNER, True, "/etc/hosts is broken")]


@pytest.mark.parametrize(
    ("answer", "multiple", "chosen", "typed"),
    [
        ("Tea", False, "Tea", ""),
        ("Tea, but only green", False, "", "Tea, but only green"),
        ('Tea, "Coffee, black"', True, "Tea, Coffee, black", ""),
        ('Tea, "mate, with \\"lemon\\""', True, "Tea", 'mate, with "lemon"'),
    ],
)
def test_offered_labels_are_told_from_typed_text(answer, multiple, chosen, typed):
    assert dialog.answers(dialog_response(answer, multiple)) == [("Drink?", chosen, typed)]


def test_dialog_answers_are_logged_and_a_label_is_no_directive(twin):
    window = twin.window()
    for answer in ("#meta", "Cocoa, honestly", "#meta off the record"):
        window.hook("PostToolUse", tool_name="AskUserQuestion", tool_response=dialog_response(answer))
    asked = ("assistant", False, "Drink?")
    assert spoken(twin) == [asked, (OWNER, False, "#meta"), asked, (OWNER, True, "Cocoa, honestly")]


def test_a_reply_includes_the_text_before_its_tool_calls(twin):
    window = twin.window()
    window.say("hello")
    path = client_transcript(twin, ("other", ["Not this."]), (window.turn, ["Noting that.", "And then?"]))
    window.reply("And then?", transcript_path=path)
    assert twin.texts()[-1] == "Noting that.\n\nAnd then?"


@pytest.mark.parametrize(("prompt", "expected"), [("a story", ["a story", "Once upon", "next"]), ("#meta x", ["next"])])
def test_a_reply_cut_off_by_esc_is_stored_as_its_prompt_was(twin, prompt, expected):
    window = twin.window()
    window.say(prompt)
    window.say("next", transcript_path=client_transcript(twin, (window.turn, ["Once upon"])))
    assert twin.texts() == expected


def test_an_api_error_is_no_reply(twin):
    window = twin.window()
    window.say("hello")
    window.hook("StopFailure", last_assistant_message="API Error: 400")
    assert twin.texts() == ["hello"]


def test_two_windows_keep_their_own_privacy(twin):
    one, other = twin.window(), twin.window()
    one.say("#meta hush")
    other.exchange("aloud", "Heard.")
    one.reply("Hushed.")
    assert twin.texts() == ["aloud", "Heard."]
    assert other.status_line() == "twin | interview | ● recording"


def test_the_agent_cannot_name_its_own_session(twin):
    window = twin.window()
    answer = window.hook("PreToolUse", tool_name="mcp__twin__twin_model", tool_input={"session_id": "revealed-one"})
    assert answer["hookSpecificOutput"]["updatedInput"] == {"session_id": window.key}


def test_a_session_is_reached_by_its_name_too(twin):
    twin.log("#private first")
    [session] = twin.report("sessions")
    twin.log("the reply", session["id"], "assistant")
    assert [each["private"] for each in twin.report("messages", "--session", session["id"])] == [True, True]
    assert twin.finalize(session["id"])["status"] == "finalized"


def test_credentials_never_reach_the_disk(twin):
    twin.window().exchange("my password is hunter2xyz", "Your password is hunter2xyz, noted.")
    assert twin.files_holding("hunter2xyz") == []
    assert "[REDACTED" in twin.texts()[0]
