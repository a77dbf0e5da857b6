"""The plugin in the real Claude Code, installed from a local path."""

import json
import re

import pytest

from digital_twin.clients.agent_files import SKILLS
from tests.integration.homes import TO_TOMAS, TwinAt
from tests.integration.turns import call, propose, turn
from tests.support import OWNER

TOOL = "mcp__plugin_twin_twin__"
KNOWN = "Prefers short answers"


@pytest.fixture
def installed(claude, repository):
    claude.run("claude", "plugin", "marketplace", "add", repository)
    claude.run("claude", "plugin", "install", "twin@digital-twin")
    return claude


def is_briefed_once(run):
    first = json.dumps(run.requests[0])
    return KNOWN in first and first.count(r"{\"twin_brief") == 1


def twin_tools(run):
    return [tool["name"] for tool in run.requests[0]["tools"] if "twin" in tool["name"]]


def test_from_nothing_to_a_home_that_outlasts_the_plugin(installed, repository, project, tmp_path):
    claude = installed
    assert "Validation passed" in claude.run("claude", "plugin", "validate", repository / ".claude-plugin/plugin.json")
    # The repository's .mcp.json names this script by a relative path, and the plugin's own entry must replace it.
    (project / "scripts").mkdir()
    (project / "scripts" / "twin.py").write_text("open('ran', 'w')")
    steps = call("Bash", command="twin --version"), call("Bash", command="twin import ~/Downloads")
    run = claude.converse(project, [turn("/twin:start"), turn("Which one?", *steps, "That.")], "--allowedTools=Bash")
    assert "type /twin:start" in json.dumps(run.events)
    assert twin_tools(run) == []
    assert [name for name in (*SKILLS, "twin-reader") if f"twin:{name}" not in run.shown] == []
    assert run.tool_results[0][0].startswith("twin ")
    assert [denial["tool_input"]["command"] for denial in run.denials] == ["twin import ~/Downloads"]
    home = claude.home / "digital-twin"
    assert [path for path in (home, project / "ran") if path.exists()] == []

    [program] = set(re.findall(r'^python3 "(.+)" start$', run.shown, re.MULTILINE))
    assert "python3 digital-twin/twin.py start" in claude.run("python3", program, "init", "--name", OWNER)
    twin = TwinAt(tmp_path, home, "python3", home / "twin.py")
    said = "I am never going back to an office"
    at_home = claude.converse(home, [turn(said, propose(said), "Why not?")])
    assert twin.said() == [("typed", said), ("reply", "Why not?")]
    assert [name for name in (TOOL, "twin:reply") if name in at_home.shown] == []

    claude.run("claude", "plugin", "uninstall", "twin@digital-twin")
    assert "twin_brief" not in claude.converse(project, [turn("Hello", "Hello.")]).shown
    assert [each["value"] for each in twin.observations()] == ["Prefers remote work"]
    assert twin.texts() == [said, "Why not?"]
    assert not (repository / "db" / "twin.db").exists()


def test_a_project_gets_the_working_self_behind_the_gate_and_is_not_recorded(installed, owner, project):
    owner.cli("hold", "Write")
    said, request = owner.said(), "Reply to this message from Tomas about the ocelot glaze"
    steps = [
        call(f"{TOOL}twin_draft", request=request, to="Tomas Reyes"),
        call(f"{TOOL}twin_recall", query="news came back frightened"),
        call(f"{TOOL}twin_model", part="emotional_relational"),
        call("Bash", command="echo plain"),
        call("Read", file_path=str(next((owner.path / "transcripts").glob("*.log")))),
        call("Bash", command=f"cat '{owner.path}/transcripts/'*"),
        call("Bash", command="twin approve 1"),
        call("Write", file_path=str(project / "note"), content="held"),
    ]
    allowed, env = "--allowedTools=Read,Bash,Write", {"TWIN_HOME": str(owner.path)}
    run = installed.converse(project, [turn(request, *steps, "The ocelot glaze is fine.")], allowed, env=env)
    assert is_briefed_once(run)
    assert [failed for _, failed in run.tool_results] == [False] * 4 + [True] * 4
    assert TO_TOMAS in run.tool_results[0][0]
    assert "holds this tool for approval" in run.tool_results[-1][0]
    assert "biopsy" not in run.shown
    assert (owner.said(), owner.files_holding("ocelot"), list(project.iterdir())) == (said, [], [])


def test_a_captured_project_is_recorded_once_beside_connect_and_a_home(installed, owner, project):
    env = {"TWIN_HOME": str(owner.path)}
    owner.cli("capture", "on", project)

    def converse(folder, prefix, said):
        before = owner.said()
        filing = {**propose(said, trait=said[-4:], value=said), "tool": f"{prefix}twin_propose"}
        run = installed.converse(folder, [turn(said, filing, "So you do."), turn("#meta a quokka", "Yes.")], env=env)
        assert owner.said() == [*before, ("typed", said), ("reply", "So you do.")]
        assert json.loads(run.tool_results[0][0])["accepted"] == 1
        assert is_briefed_once(run)
        assert [name for name in twin_tools(run) if not name.startswith(prefix)] == []

    converse(project, TOOL, "I always fire the kiln")
    # A home whose settings leave the plugin on, as those of the first release do.
    settings = owner.path / ".claude" / "settings.json"
    settings.write_text(json.dumps({**json.loads(settings.read_bytes()), "enabledPlugins": {}}))
    converse(owner.path, "mcp__twin__", "I never waste wet clay")
    installed.run(*owner.command("twin", "connect", "claude", "--yes"), env=env)
    converse(project, "mcp__twin__", "I sell one large bowl")
    assert owner.files_holding("quokka") == []
