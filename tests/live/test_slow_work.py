"""No hook waits for an erasure or an index build."""

import subprocess

import pytest

from digital_twin.live import erasing
from digital_twin.recall import index, indexing
from digital_twin.store import background, files, ledger
from tests.support import context_of

SAID = "My neighbour Zebulon keeps bees"


@pytest.fixture
def handed_over(monkeypatch):
    """Every twin counts as large, and the processes that hooks would start are only listed."""
    commands = []
    monkeypatch.setattr(erasing, "_CLEARED_AT_ONCE_BYTES", 0)
    monkeypatch.setattr(indexing, "_LITTLE_MESSAGES", 2)
    real_start = background.start

    def start(task, home):
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "Popen", lambda command, **_: commands.append(command))
            real_start(task, home)

    monkeypatch.setattr(background, "start", start)
    return commands


def forget_at_the_prompt(twin):
    twin.learn(SAID, value="Lives next to Zebulon")
    index.catch_up(twin.home)
    window = twin.window()
    window.say("#forget Zebulon")
    return window.say("#forget Zebulon")


def test_the_rows_go_at_once_and_a_process_of_its_own_clears_the_traces(twin, handed_over):
    assert "in the background" in forget_at_the_prompt(twin)["stopReason"]
    assert ledger.is_unfinished(twin.home)
    assert twin.sql("SELECT 1 FROM messages UNION SELECT 1 FROM observations") == []
    assert twin.observations() == []

    [command] = handed_over
    subprocess.run(command, check=True)
    assert twin.files_holding("Zebulon") == []
    assert not ledger.is_unfinished(twin.home)


def test_the_next_session_replays_nothing_and_starts_a_killed_erasure_again(twin, handed_over):
    forget_at_the_prompt(twin)
    twin.sql("UPDATE sessions SET replayed_bytes = 0")
    twin.age_sessions(60)
    window = twin.window()
    assert "being finished" in window.started["systemMessage"]
    assert "Zebulon" not in str(window.started)
    assert twin.sql("SELECT 1 FROM messages") == []
    subprocess.run(handed_over[1], check=True)
    assert twin.files_holding("Zebulon") == []


def test_forgetting_does_not_queue_behind_another_erasure(twin):
    window = twin.window()
    window.exchange(SAID)
    window.say("#forget Zebulon")
    with files.FileLock(twin.home.erasure_lock):
        assert "still running" in window.say("#forget Zebulon")["reason"]


def test_a_prompt_has_an_index_that_is_far_behind_built_in_the_background(twin, handed_over, monkeypatch):
    monkeypatch.setattr("digital_twin.recall.glance._LITTLE_BEHIND", 1)
    twin.log(SAID)
    twin.log("I grow tomatoes")
    window = twin.window()
    assert "Zebulon" not in context_of(window.exchange("Who keeps bees?"))
    subprocess.run(handed_over[-1], check=True)
    assert "Zebulon" in context_of(window.say("Who keeps bees?"))
