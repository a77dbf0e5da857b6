"""The prompt hook runs before every message, and imports are most of its cost."""

import json
import subprocess
import sys

import pytest

from digital_twin.clients.agent_files import launcher

SLOW = {"typing", "pathlib", "dataclasses", "argparse", "hashlib", "uuid"}
LOCKING = "msvcrt" if sys.platform == "win32" else "fcntl"
# What any hook that parses JSON and stores a row would load, then the little that this one adds.
ALLOWED = f"import json, sqlite3, __future__, binascii, contextlib, {LOCKING}, gc, math, os, unicodedata"


def imported(twin, command, stdin=""):
    python, *arguments = command
    done = subprocess.run(
        [python, "-X", "importtime", *arguments], input=stdin, env=twin.env, capture_output=True, text=True, check=True
    )
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    "fields",
    [
        {"hook_event_name": "UserPromptSubmit", "prompt": "I grow tomatoes"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "#private my password is hunter2, café"},
        {"hook_event_name": "Stop", "last_assistant_message": "Which kinds?"},
    ],
    ids=["prompt", "directive", "reply"],
)
def test_recording_imports_only_the_pinned_standard_modules(twin, fields):
    loaded = imported(twin, launcher("hooks"), json.dumps({"session_id": "s1", **fields}))
    assert len(twin.texts()) == 1
    assert not loaded & SLOW
    assert loaded - imported(twin, [sys.executable, "-I", "-S", "-c", ALLOWED]) == {"digital_twin"}


def test_a_start_with_nothing_new_imports_nothing_slow(twin):
    twin.learn("I am never going back to an office")
    payload = {"session_id": "s2", "hook_event_name": "SessionStart", "source": "startup"}
    assert not imported(twin, launcher("hooks"), json.dumps(payload)) & SLOW
