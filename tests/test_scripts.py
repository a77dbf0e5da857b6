"""Other tests run the scripts inside their own process. Here each one starts as its users start it."""

import os
import sys

import pytest

from digital_twin.interfaces import cli
from tests.support import OWNER, ProcessTwin


def test_a_twin_is_made_taught_and_read_by_real_processes(tmp_path):
    twin = ProcessTwin(tmp_path)
    twin.run("init_db", "--name", OWNER)
    twin.learn("never going back to an office")
    window = twin.window()
    window.exchange("Ich töpfere gern 😀", "Go on.")
    assert "never going back" in str(window.tool("twin_model"))
    assert twin.texts("--own") == ["never going back to an office", "Ich töpfere gern 😀"]
    assert "twin show" in twin.refusal("why", 99)

    (twin.path / "model" / "personality.json").unlink()
    twin.run("export_model")
    assert twin.exported()["owner"] == OWNER


def test_the_suite_hands_its_arguments_to_pytest_and_returns_its_exit_code(blank):
    done = blank.attempt("test_suite", "--no-such-flag", env=os.environ, process=True)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "--no-such-flag" in done.stderr


def test_a_crash_in_process_reaches_the_test_and_leaves_its_surroundings_alone(twin, monkeypatch):
    def surroundings():
        return dict(os.environ), os.getcwd(), list(sys.argv), sys.stdin, sys.stdout, sys.stderr

    monkeypatch.setattr(cli, "main", lambda: 1 / 0)
    before = surroundings()
    with pytest.raises(ZeroDivisionError):
        twin.attempt("twin", "status")
    assert surroundings() == before
