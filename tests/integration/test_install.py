"""A copy installed outside the checkout works in the real client. Building it needs a package index, for hatchling."""

import shutil
import subprocess
import sys

import pytest

from tests.integration.homes import TwinAt, git
from tests.integration.turns import propose, turn
from tests.support import OWNER

OFFICE = "I am never going back to an office."


def python(*args):
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module", params=["wheel", "git URL"])
def program(request, repository, tmp_path_factory):
    """The installed `twin` command. What it was installed from is gone."""
    scratch = tmp_path_factory.mktemp("install")
    source, environment = scratch / "source", scratch / "my tools"
    git(scratch, "clone", repository, source)
    if request.param == "wheel":
        python("-m", "build", source)  # By way of the source distribution, so that is tested too.
        [package] = source.glob("dist/*.whl")
    else:
        package = f"git+{source.as_uri()}"
    python("-m", "venv", "--without-pip", environment)
    python("-m", "pip", "--python", environment / "bin" / "python", "install", "--no-cache-dir", package)
    shutil.rmtree(source)
    return environment / "bin" / "twin"


def test_an_installed_copy_records_learns_and_remembers(claude, program, tmp_path):
    twin = TwinAt(tmp_path, tmp_path / "Mira's twin home", program)
    set_up = twin.cli("init", "--name", OWNER)
    assert f"Your twin lives in {twin.path}" in set_up
    assert "say yes" in set_up
    assert "git clean" not in set_up

    first = claude.converse(twin.path, [turn(OFFICE, propose("never going back to an office"), "Why not?")])
    assert first.denials == []
    assert twin.texts() == [OFFICE, "Why not?"]
    assert [each["value"] for each in twin.observations()] == ["Prefers remote work"]
    for instructions in (twin.path / "CLAUDE.md", twin.path / ".claude" / "rules" / "interviewing.md"):
        assert instructions.read_text(encoding="utf-8").strip().splitlines()[-1] in first.shown

    turns = [turn("#interview", "Welcome back.")]
    with claude.terminal(tmp_path, turns, command=[program, "start", "--home", twin.path]) as terminal:
        terminal.wait_for("Welcome back.")
        terminal.wait_for("twin | interview | ● recording")
        assert f"{OWNER}'s digital twin" in terminal.screen
        assert "Prefers remote work" in terminal.shown
