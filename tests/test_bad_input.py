"""Bad input and a failing home: a clear message, nothing lost, nothing written outside the home.

`Twin.attempt` fails any run that ends in a traceback.
"""

import ctypes
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from digital_twin.interfaces.hooks import MAX_PAYLOAD_BYTES
from digital_twin.sessions.live_message import MAX_MESSAGE_CHARS
from tests.support import candidate

LOG = ("log_message", "--session", "s1", "--role", "user", "--content-stdin")
PROPOSE = ("log_message", "--session", "s1", "--observation-candidate", "--content-stdin")
END = ("session_end", "--session", "s1")


@pytest.fixture(autouse=True)
def _nothing_is_written_outside_the_home(twin):
    yield
    assert {path.name for path in twin.scratch.iterdir()} == {"user", twin.path.name}
    assert not list((twin.scratch / "user").iterdir())


def payload(**fields):
    return json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "hello there", **fields})


def notice(answer):
    """What the hook told the owner, having let the prompt through."""
    answer = json.loads(answer) if isinstance(answer, str) else answer
    assert not {"decision", "continue"} & set(answer)
    return answer["systemMessage"]


def refusal(twin, *command, **options):
    done = twin.attempt(*command, **options)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    return done.stderr


def on_a_full_disk(twin, *command, stdin="", room=0):
    """Run a script that cannot write past byte `room` of any file."""
    import resource

    done = subprocess.run(
        twin.command(*command),
        input=stdin,
        env={**twin.env, "PYTHONDONTWRITEBYTECODE": "1"},
        cwd=twin.scratch,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


@contextmanager
def locked(twin):
    with closing(sqlite3.connect(twin.home.database)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield "is locked"


@contextmanager
def spoiled(twin, spoil, cause):
    """The database's bytes are changed for a while. Nothing may write to it meanwhile."""
    path = Path(twin.home.database)
    sound = path.read_bytes()
    path.write_bytes(spoil(sound))
    yield cause
    assert path.read_bytes() == spoil(sound)
    path.write_bytes(sound)


def overwritten(data):
    return b"not a database " * 500


def cut_short(data):
    return data[: len(data) // 2]


def zeroed_after_the_first_page(data):
    return data[:4096].ljust(len(data), b"\0")


def damaged(twin):
    return spoiled(twin, overwritten, "is damaged")


def newer(twin):
    return spoiled(twin, lambda data: data[:60] + (999).to_bytes(4, "big") + data[64:], "newer version")


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"[]", b"null", b"\xff\xfe\x00", b"[" * 100_000, payload().encode()[:-5], b"{}"],
    ids=["empty", "unclosed", "list", "null", "binary", "deep", "cut", "no fields"],
)
def test_the_hook_names_a_malformed_payload(twin, data):
    assert "The hook's input" in notice(twin.run("hook", stdin=data))


@pytest.mark.parametrize("fields", [{"prompt": None}, {"prompt": ["a"]}, {"hook_event_name": {}}, {"session_id": 7}])
def test_the_hook_names_a_field_of_the_wrong_type(twin, fields):
    told = notice(twin.run("hook", stdin=payload(**fields)))
    assert "could not record" in told
    assert "unexpected" not in told
    assert twin.sql("SELECT * FROM messages") == []


def test_an_empty_prompt_and_an_unknown_event_store_nothing(twin):
    assert twin.run("hook", stdin=payload(prompt=" \n")) == ""
    assert twin.run("hook", stdin=payload(hook_event_name="Invented")) == ""
    assert twin.texts() == []


def test_the_longest_message_is_stored_and_a_longer_one_is_refused_with_the_limit(twin):
    longest = ("word " * MAX_MESSAGE_CHARS)[: MAX_MESSAGE_CHARS - 1] + "."
    twin.run("hook", stdin=payload(prompt=longest))
    assert f"{MAX_MESSAGE_CHARS:,}" in notice(twin.run("hook", stdin=payload(prompt=longest + ".")))
    assert f"{MAX_MESSAGE_CHARS:,}" in refusal(twin, *LOG, stdin=longest + ".")
    assert twin.sql("SELECT length(text) FROM messages") == [(MAX_MESSAGE_CHARS,)]


def test_a_huge_payload_is_refused_with_the_limit(twin):
    huge = payload(prompt="x" * MAX_PAYLOAD_BYTES)
    assert "32 MiB" in notice(twin.run("hook", stdin=huge))
    assert refusal(twin, *LOG, stdin=huge)
    assert twin.texts() == []


def test_the_hook_keeps_what_it_can_of_broken_characters(twin):
    assert "not UTF-8" in notice(twin.run("hook", stdin=payload().encode().replace(b"hello", b"caf\xe9")))
    twin.run("hook", stdin=payload(prompt="half \ud83c and \0 here"))
    assert twin.texts() == ["caf\ufffd there", "half \ufffd and \ufffd here"]


@pytest.mark.parametrize(
    ("command", "data", "cause"),
    [
        (LOG, b"", "empty"),
        (LOG, b"caf\xe9", "UTF-8"),
        (PROPOSE, b"", "empty"),
        (PROPOSE, b'{"action": ', "not JSON"),
        (PROPOSE, b"[" * 100_000, "not JSON"),
        (PROPOSE, b"[]", "between 1 and"),
        ((*LOG, "--uuid", ""), b"hello", "--uuid"),
    ],
    ids=["empty", "latin-1", "no candidate", "cut", "deep", "empty list", "empty uuid"],
)
def test_log_message_names_what_is_wrong_with_its_content(twin, command, data, cause):
    assert cause in refusal(twin, *command, stdin=data)
    assert twin.sql("SELECT * FROM messages") == []


@pytest.mark.parametrize("key", ["../x", "../../../x", "{scratch}/x", "a\\b", "", "x" * 300])
def test_a_session_id_cannot_be_a_path(twin, key):
    key, before = key.format(scratch=twin.scratch), set(twin.path.rglob("*"))
    for event in ("SessionStart", "UserPromptSubmit"):
        assert "not a session id" in notice(twin.run("hook", stdin=payload(session_id=key, hook_event_name=event)))
    assert "not a session id" in refusal(twin, "log_message", "--session", key, *LOG[3:], stdin="hello")
    assert "not a session id" in refusal(twin, "session_end", "--session", key)
    assert set(twin.path.rglob("*")) == before


@pytest.mark.parametrize(
    "command",
    [
        ("session_end",),
        ("session_end", "--all-stale", "--max-age", "nan"),
        ("session_end", "--all-stale", "--claim-timeout", "1e99"),
        ("log_message", "--session", "s1", "--role", "owner", "--content-stdin"),
        ("export_model", "--as-of", "2026-02-30"),
        ("twin", "stauts"),
    ],
    ids=" ".join,
)
def test_bad_usage_exits_2_and_says_why(twin, command):
    done = twin.attempt(*command)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


@pytest.mark.parametrize(
    "command",
    [END, ("twin", "why", "9" * 30), ("twin", "why", "\udcff"), ("twin", "messages", "--session", "\udcff")],
    ids=["unknown session", "huge id", "undecodable id", "undecodable session"],
)
def test_an_id_that_names_nothing_is_refused(twin, command):
    done = twin.attempt(*command)
    assert done.returncode in (1, 2)
    assert done.stderr


@pytest.mark.posix("resource limits")
def test_a_full_disk_is_named_and_spoils_nothing(twin):
    twin.learn("I am never going back to an office")
    twin.log("said before the disk filled")
    exported = twin.exported()
    hook = on_a_full_disk(twin, "hook", stdin=payload())
    assert hook.returncode == 0
    assert "could not record this. The disk is full" in notice(hook.stdout)
    for command in (LOG, END, ("export_model",), ("twin", "init", "--name", "Mira")):
        done = on_a_full_disk(twin, *command, stdin="hello there")
        assert (done.returncode, "disk is full" in done.stderr) == (1, True), done.stderr
    assert twin.exported() == exported
    assert twin.texts() == ["I am never going back to an office", "said before the disk filled"]
    assert not list(twin.path.rglob("*.tmp"))
    assert twin.report("doctor")["healthy"]


@pytest.mark.posix("resource limits")
def test_a_disk_with_room_only_for_the_transcript_loses_nothing(twin):
    assert "fallback transcript" in notice(on_a_full_disk(twin, "hook", stdin=payload(), room=2000).stdout)
    assert twin.finalize()["replayed"] == 1
    assert twin.texts() == ["hello there"]


@pytest.mark.posix("resource limits")
def test_a_record_torn_by_a_full_disk_is_not_acknowledged_and_spoils_no_other(twin):
    twin.log("before")
    assert on_a_full_disk(twin, *LOG, stdin="too long " * 500, room=2000).returncode == 1
    with damaged(twin):
        twin.log("after")
    assert twin.finalize()["torn"] == 1
    assert twin.texts() == ["before", "after"]


@pytest.mark.parametrize("directive", ["#meta", "#dev"])
@pytest.mark.posix("resource limits")
def test_going_off_the_record_on_a_full_disk_still_covers_the_reply(twin, directive):
    window = twin.window(key="s1")
    assert notice(on_a_full_disk(twin, "hook", stdin=payload(prompt=f"{directive} quince")).stdout)
    window.reply("About the quince.")
    assert twin.files_holding("quince") == []


@pytest.mark.parametrize("failing", [locked, damaged, newer])
def test_without_the_database_privacy_holds_and_replay_restores_the_rest(twin, impatient, failing):
    with failing(twin) as cause:
        window, developer = twin.window(), twin.window()
        assert cause in notice(window.say("I grow tomatoes"))
        window.exchange("#meta about the quince", "The quince is off the record.")
        developer.exchange("#dev fix the quince", "Fixed the quince.")
        developer.exchange("more on the quince", "More quince.")
        logged = twin.log("and beans", window.key)
        assert (logged["stored"], logged["message_id"]) == (True, None)
    assert twin.finalize(window.key)["replayed"] == 2
    developer.end()
    assert twin.texts() == ["I grow tomatoes", "and beans"]
    assert twin.files_holding("quince") == []


@pytest.mark.parametrize("failing", [damaged, newer])
def test_every_command_names_an_unusable_database_and_leaves_it_alone(twin, failing):
    twin.log("I grow tomatoes")
    reports = [("twin", name) for name in ("status", "show", "messages", "sessions", "init")]
    with failing(twin) as cause:
        for command in (*reports, ("twin", "why", "1"), ("export_model",), END, PROPOSE):
            assert cause in refusal(twin, *command, stdin=json.dumps(candidate("I grow tomatoes"))), command
        assert cause in notice(twin.window().started)


def test_a_locked_database_can_be_read_and_writers_name_the_lock(twin, impatient):
    twin.log("I grow tomatoes")
    writers = [END, PROPOSE, ("twin", "init", "--name", "Mira")]
    stdin = json.dumps(candidate("I grow tomatoes"))
    with locked(twin) as cause:
        refusals = [refusal(twin, *command, stdin=stdin) for command in writers]
        assert twin.texts() == ["I grow tomatoes"]
        assert twin.report("status")
        assert all(cause in each for each in refusals)
    assert twin.finalize()["status"] == "finalized"


@pytest.mark.parametrize("spoil", [overwritten, cut_short, zeroed_after_the_first_page])
def test_the_way_back_that_doctor_names_works(twin, spoil):
    window, database = twin.window(), Path(twin.home.database)
    window.exchange("#remember No calls before ten", "Noted.")
    window.say("#private I fear geese")
    window.end()
    database.write_bytes(spoil(database.read_bytes()))
    assert "twin doctor" in notice(window.say("said while it was damaged"))

    doctor = twin.attempt("twin", "doctor", "--json")
    [fault] = [each["detail"] for each in json.loads(doctor.stdout)["checks"] if each["status"] == "fault"]
    assert doctor.returncode == 1
    assert "twin doctor --repair" in fault
    twin.cli("doctor", "--repair")

    assert twin.report("doctor")["healthy"]
    assert twin.sql("SELECT text, private FROM messages ORDER BY id") == [
        ("No calls before ten", 0),
        ("Noted.", 0),
        ("I fear geese", 1),
        ("said while it was damaged", 0),
    ]
    assert [rule["text"] for rule in twin.window().brief["rules"]] == ["No calls before ten"]


def in_a_read_only_home(twin, *command, stdin=""):
    """Root ignores permissions, unless it gives up the capability to (Linux only)."""
    drop_capability, override_permissions = 24, 1
    if os.geteuid() == 0 and sys.platform != "linux":
        pytest.skip("root cannot be kept from writing here")
    prctl = ctypes.CDLL(None).prctl if os.geteuid() == 0 else None
    modes = {path: path.stat().st_mode for path in twin.path.rglob("*")}
    for path, mode in modes.items():
        path.chmod(mode & 0o555)
    try:
        return subprocess.run(
            twin.command(*command),
            input=stdin,
            env=twin.env,
            cwd=twin.scratch,
            capture_output=True,
            text=True,
            preexec_fn=prctl and (lambda: prctl(drop_capability, override_permissions, 0, 0, 0)),
        )
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.posix("file modes")
def test_a_read_only_home_can_be_read_and_refuses_changes(twin):
    observation = twin.learn("I am never going back to an office")
    for command in (["status"], ["show"], ["why", observation], ["messages"], ["sessions"]):
        assert in_a_read_only_home(twin, "twin", *command, "--json").stdout == twin.cli(*command, "--json")
    for command in (["review", observation, "--reject"], ["remember", "Tea first"], ["recall", "office"], ["backup"]):
        done = in_a_read_only_home(twin, "twin", *command)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        assert "permissions" in done.stderr or "read-only" in done.stderr
    prompt = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s2", "prompt": "hello there"})
    done = in_a_read_only_home(twin, "hook", stdin=prompt)
    assert (done.returncode, list(json.loads(done.stdout))) == (0, ["systemMessage"])
    assert twin.texts() == ["I am never going back to an office"]
