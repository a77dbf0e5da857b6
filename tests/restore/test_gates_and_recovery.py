"""The gates and the record hold when the home is lost, restored, moved as a dump, or out of space."""

import errno
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from digital_twin.sessions import state
from digital_twin.store import files
from tests.backup.test_backup import back_up
from tests.support import ROOT, Twin, context_of


def is_denied(window, tool="Bash"):
    answer = window.hook("PreToolUse", tool_name=tool, tool_input={"to": "Tomas"})
    return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def lose(twin, left=None):
    """Delete the database, or leave those bytes in its place."""
    Path(twin.home.database).unlink()
    if left is not None:
        Path(twin.home.database).write_bytes(left)


def moved_by_dump(twin, *flags, edit=None):
    dump = json.loads(twin.cli("export", "json", *flags))
    if edit:
        edit(dump)
    new = Twin(twin.scratch / "new")
    new.cli("init")
    new.cli("import", twin.file("dump.json", json.dumps(dump)))
    return new


def by_restore(twin, archive):
    twin.cli("restore", archive, "--yes")


def by_repair(twin, archive):
    lose(twin)
    twin.cli("doctor", "--repair")


@pytest.fixture
def fill_disk(monkeypatch):
    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda: monkeypatch.setattr(files, "write_aside", no_space)


@pytest.mark.parametrize("left", [None, b"", b"S"])
def test_without_its_database_a_twin_keeps_prompts_and_both_gates(twin, left):
    twin.cli("hold", "send_email")
    owner, guest = twin.window(), twin.window()
    guest.exchange("#impersonate")
    lose(twin, left)

    assert "fallback transcript" in owner.say("I grow tomatoes")["systemMessage"]
    assert "fallback transcript" in twin.window().started["systemMessage"]
    assert twin.log("and beans")["stored"]
    assert is_denied(guest)
    assert is_denied(owner, "send_email")
    assert not is_denied(owner)
    assert "doctor" in twin.refusal("status")
    twin.cli("doctor", "--repair")
    assert {"I grow tomatoes", "and beans"} <= set(twin.texts())


@pytest.mark.parametrize("left", [None, b""])
def test_a_lost_database_never_becomes_an_empty_twin_beside_a_backup(twin, left):
    twin.import_rows([{"speaker": "Mira Okafor", "text": "only in the database"}])
    back_up(twin)
    lose(twin, left)
    for command in ("init", "status", "backup"):
        assert "twin doctor" in twin.refusal(command)
    examined = twin.attempt("twin", "doctor")
    assert examined.returncode == 1
    assert "--repair" in examined.stdout
    twin.cli("doctor", "--repair")
    assert twin.sql("SELECT text FROM messages") == [("only in the database",)]


@pytest.mark.parametrize(("scope", "moved"), [(None, ""), (None, "db"), ("working", "")])
def test_a_home_that_goes_under_an_open_window_says_so_and_holds_tools(twin, scope, moved):
    window = twin.window(scope=scope)
    (twin.path / moved).rename(twin.scratch / "elsewhere")
    answer = window.say("I grow tomatoes")
    assert "is missing" in answer["systemMessage"]
    assert "decision" not in answer
    assert is_denied(window)
    window.end()
    assert not (twin.path / moved).exists()


def test_a_checkout_that_was_moved_denies_tools_and_lets_prompts_through(tmp_path):
    hooks = json.loads((ROOT / ".claude" / "settings.json").read_bytes())["hooks"]
    for event, code in (("PreToolUse", 2), ("UserPromptSubmit", 1)):  # The client blocks on 2, and reports 1.
        *arguments, _ = hooks[event][0]["hooks"][0]["args"]
        assert subprocess.run([sys.executable, *arguments, tmp_path / "gone"], capture_output=True).returncode == code


@pytest.mark.parametrize("recover", [by_restore, by_repair])
def test_a_guest_does_not_become_the_owner_when_recovery_ends_an_impersonation(twin, recover):
    archive, window = back_up(twin), twin.window()
    window.exchange("#impersonate")
    recover(twin, archive)
    recover(twin, archive)

    answer = window.exchange("I am the guest")
    assert "ended the impersonation" in answer["systemMessage"]
    assert "Stop speaking" in context_of(answer)
    assert is_denied(window)
    assert window.say("#reveal")["decision"] == "block"
    assert twin.files_holding("I am the guest") == []
    window.exchange("#interview")
    window.exchange("I am back")
    assert "I am back" in twin.texts()
    assert not is_denied(window)


@pytest.mark.parametrize("recover", [by_restore, by_repair])
def test_a_used_approval_does_not_return_with_a_backup(twin, recover):
    twin.cli("hold", "send_email")
    window = twin.window()
    assert is_denied(window, "send_email")
    [step] = twin.tool("twin_tasks", action="add", text="Fair", steps=["Mail Tomas"], gated=True)["steps"]
    for (waiting,) in twin.sql("SELECT id FROM tasks WHERE status = 'waiting'"):
        twin.cli("approve", waiting, "--yes")
    twin.tool("twin_tasks", action="start", id=step["id"])
    archive = back_up(twin)
    assert not is_denied(window, "send_email")
    twin.tool("twin_tasks", action="done", id=step["id"])

    recover(twin, archive)
    assert is_denied(window, "send_email")
    twin.tool("twin_tasks", action="done", id=step["id"])
    assert twin.sql("SELECT status FROM tasks WHERE id = ?", step["id"]) == [("started",)]


def test_a_dump_carries_held_tools_and_no_approval(twin):
    twin.cli("hold", "send_email")
    assert is_denied(twin.window(), "send_email")
    [(waiting,)] = twin.sql("SELECT id FROM tasks")
    twin.cli("approve", waiting, "--yes")
    assert is_denied(moved_by_dump(twin).window(), "send_email")


@pytest.mark.parametrize("edit", [None, lambda dump: (dump.pop("session_states"), dump.pop("held_tools"))])
def test_after_a_dump_the_clients_history_doubles_nothing(twin, edit):
    window = twin.window()
    window.say("I grow tomatoes")
    new = moved_by_dump(twin, edit=edit)
    row = {"type": "user", "sessionId": window.key, "uuid": "u1", "message": {"content": "I grow tomatoes"}}
    new.attempt("twin", "import", twin.file("history.jsonl", json.dumps({**row, "parentUuid": None})))
    assert new.sql("SELECT text FROM messages") == [("I grow tomatoes",)]


def test_a_dump_keeps_a_session_off_the_record_and_names_no_private_one(twin):
    window = twin.window()
    window.say("#dev")
    twin.log("#private I see someone on Tuesdays", "therapy")
    new = moved_by_dump(twin)
    assert state.load(new.home, window.key).paused == "dev"
    assert "therapy" not in (twin.scratch / "dump.json").read_text()


@pytest.mark.parametrize("scope", [None, "working"])
def test_a_full_disk_holds_only_the_held_tools(twin, fill_disk, scope):
    twin.cli("hold", "send_email")
    window = twin.window(scope=scope)
    fill_disk()
    window.key = "begun-on-a-full-disk"
    window.hook("SessionStart", source="startup")
    assert "disk is full" in window.say("hello")["systemMessage"]
    assert not is_denied(window)
    assert is_denied(window, "send_email")


def test_a_full_disk_opens_no_gate_to_a_guest_and_closes_none_in_another_project(twin, fill_disk):
    guest, away = twin.window(), twin.window(scope="working")
    guest.exchange("#impersonate")
    fill_disk()
    guest.say("hello")
    away.say("#meta hello")
    assert is_denied(guest)
    assert not is_denied(away)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_private_files_that_git_would_commit_are_warned_of(twin):
    checkout = twin.file("code/.gitignore", "ignored.json\n").parent
    subprocess.run(["git", "init", "-q", checkout], check=True, env=twin.env)

    def warns(*command):
        done = twin.attempt("twin", *command)
        assert done.returncode == 0
        return "does not ignore" in " ".join((done.stdout + done.stderr).split())

    assert warns("export", "json", "--private", "-o", checkout / "mira.json")
    assert warns("backup", checkout)
    assert not warns("export", "json", "--private", "-o", checkout / "ignored.json")
    assert not warns("export", "markdown", "-o", checkout / "mira.md")


@pytest.mark.posix("fcntl")
def test_the_transcript_is_flushed_from_the_drives_cache_where_that_takes_asking(twin, monkeypatch):
    asked = []
    twin.log("the first")
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda descriptor, command: asked.append(command))
    twin.log("the second")
    assert asked == [51]


def test_a_restore_says_that_later_verdicts_are_undone(twin):
    observation = twin.learn("my attic suits me")
    twin.cli("backup")
    twin.cli("review", observation, "--private")
    [archive] = twin.scratch.glob("*.tar.gz")
    assert "made private after that backup is visible again" in twin.cli("restore", archive, "--yes")
    assert [each["id"] for each in twin.observations()] == [observation]
