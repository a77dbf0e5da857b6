from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from digital_twin.tasks import approvals, held_calls, held_tools

SEND = "mcp__mail__send_email"
MAIL = {"to": "tomas@reyes.example", "body": "The kiln is free on Friday."}


def call(window, tool_input):
    return window.hook("PreToolUse", tool_name=SEND, tool_input=tool_input)


def is_denied(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


@pytest.mark.parametrize(
    ("entry", "tool", "expected"),
    [
        (SEND, SEND, True),
        ("send_email", SEND, True),
        ("send_email", "mcp__my__mail__send_email", True),
        ("send_email", "mcp__mail__resend_email", False),
        ("mcp__mail__*", SEND, True),
        ("send_*", SEND, True),
        ("*mail*send*", SEND, True),
        ("Ba*ash", "Bash", False),
        ("Bash", "Read", False),
    ],
)
def test_an_entry_is_a_full_name_a_bare_name_or_a_pattern(twin, entry, tool, expected):
    held_calls.set_held(twin.home, entry, release=False)
    assert held_tools.is_held(twin.home, tool) is expected


@pytest.mark.parametrize("content", [b"", b"{}", b"[1]", b"\xff"])
def test_an_unreadable_list_holds_all_but_the_twins_tools(twin, content):
    Path(held_tools.path(twin.home)).write_bytes(content)
    assert held_tools.is_held(twin.home, "Read")
    assert not held_tools.is_held(twin.home, "mcp__twin__twin_tasks")


def test_a_tool_is_held_and_released_by_command(twin):
    assert twin.report("hold", "send_email") == ["send_email"]
    assert twin.report("hold", "send_email", "--release") == []
    assert "not on the list" in twin.refusal("hold", "send_email", "--release")


def test_a_held_call_passes_once_and_only_with_the_approved_text(twin):
    twin.cli("hold", "send_email")
    window = twin.window()
    window.say("Tell Tomas about the kiln")
    first = call(window, MAIL)
    assert is_denied(first)
    assert MAIL["body"] in first["systemMessage"]
    assert call(window, MAIL) == first
    [waiting] = twin.report("approve")
    window.reply("It is held.")
    window.say(f"#approve {waiting['id']}")
    assert is_denied(call(window, {**MAIL, "body": "The kiln is yours to keep."}))
    assert not is_denied(call(window, dict(reversed(MAIL.items()))))
    assert is_denied(call(window, MAIL))


def test_racing_calls_use_one_approval_once(twin):
    def attempt(_):
        return held_calls.hold(twin.home, SEND, MAIL, keep_text=True)

    attempt(0)
    approvals.decide(twin.home, approvals.list_pending(twin.home)[0]["id"], approve=True)
    with ThreadPoolExecutor(6) as pool:
        assert [outcome.refusal for outcome in pool.map(attempt, range(6))].count("") == 1
    assert len(approvals.list_pending(twin.home)) == 1


def test_a_call_off_the_record_is_shown_but_not_stored(twin):
    assert MAIL["body"] in held_calls.hold(twin.home, SEND, MAIL, keep_text=False).notices[0]
    assert twin.files_holding(MAIL["body"]) == []


def test_a_credential_in_a_call_is_not_stored(twin):
    token = "ghp_" + "a1B2c3" * 6
    held_calls.hold(twin.home, SEND, {"body": f"Here:\n{token}"}, keep_text=True)
    assert twin.files_holding(token) == []
