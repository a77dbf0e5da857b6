"""The twin in projects outside its home, through the real clients."""

import json
import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.integration.homes import SECRET, TO_TOMAS
from tests.integration.sandbox import SYSTEM_PATH, Sandbox
from tests.integration.turns import call, turn
from tests.support import fact

CODEX_VERSION = "0.177.3"
GEMINI_VERSION = "0.72.0"


def isolated(*argv, env, cwd):
    with closing(Sandbox()) as sandbox:
        child = sandbox.start(*argv, env=env, cwd=cwd, stderr=subprocess.STDOUT)
        output = child.communicate(timeout=90)[0]
    assert child.returncode == 0, output
    return output


def in_terminal(claude, twin, *args):
    """Run `twin` where it finds the isolated client on PATH."""
    env = {**twin.env, "PATH": f"{claude.home.parent / 'bin'}:{SYSTEM_PATH}", "HOME": str(claude.home)}
    env |= {"CLAUDE_CONFIG_DIR": str(claude.home / ".claude"), "ANTHROPIC_API_KEY": "dummy-key"}
    return json.loads(isolated(*twin.command("twin", *args, "--json"), env=env, cwd=claude.home))


def tools_of(run):
    return [tool["name"] for tool in run.requests[0]["tools"]]


def settings_of(claude):
    return {name: (claude.home / ".claude" / name).read_bytes() for name in ("settings.json", ".claude.json")}


def test_an_unrelated_project_gets_the_working_self_and_is_not_recorded(claude, owner, project):
    before, said, sessions = settings_of(claude), owner.said(), owner.statuses()
    assert in_terminal(claude, owner, "connect", "claude", "--yes")["changes"][0]["through"]
    in_terminal(claude, owner, "disconnect", "claude")
    assert settings_of(claude) == before

    in_terminal(claude, owner, "connect", "claude", "--yes")
    request = "Reply to this message from Tomas about the ocelot glaze"
    steps = [
        call("mcp__twin__twin_prepare", request=request),
        call("mcp__twin__twin_draft", request=request, to="Tomas Reyes"),
        call("mcp__twin__twin_recall", query="news came back frightened"),
        call("mcp__twin__twin_model"),
        call("mcp__twin__twin_model", part="emotional_relational"),
        call("mcp__twin__twin_model", part="preferences"),
        call("Read", file_path=str(next((owner.path / "db" / "sessions").glob("*.json")))),
        call("Bash", command=f"ls '{owner.path}/transcripts/'"),
    ]
    run = claude.converse(project, [turn(request, *steps, "The ocelot glaze is fine.")], "--allowedTools=Read,Bash")
    assert "Prefers short answers" in json.dumps(run.requests[0])
    assert "mcp__twin__twin_prepare" in tools_of(run)
    (prepared, _), (bundle, _), *_ = run.tool_results
    assert [failed for _, failed in run.tool_results[:6]] == [False] * 6
    assert json.loads(prepared)["skill"]["name"] == "reply"
    assert TO_TOMAS in bundle
    assert "biopsy" not in run.shown
    assert [denial["tool_name"] for denial in run.denials] == ["Read", "Bash"]
    assert (owner.said(), owner.statuses(), owner.files_holding("ocelot")) == (said, sessions, [])
    assert list(project.iterdir()) == []

    in_terminal(claude, owner, "disconnect", "claude")
    after = settings_of(claude)
    assert after["settings.json"] == before["settings.json"]
    assert "mcpServers" not in json.loads(after[".claude.json"])  # The client keeps its own state in this file.
    assert "mcp__twin" not in claude.converse(project, [turn("Hello", "Hello.")]).shown


def test_a_stance_arrives_with_the_code_that_it_bears_on_and_nothing_personal_does(claude, owner, project):
    stance = "Never uses floats for money"
    # So much newer work is known that the brief has no room for the stance.
    others = [f"Fires kiln {number} slowly" + ", and lets it cool for an hour" * 4 for number in range(45)]
    owner.know(
        fact("never floats for money", "kilns", stance, share="work"),
        *(fact("fire them slowly", "kilns", each, share="work") for each in others),
        fact("Ada always haggles", "Ada", "Argued with Ada over the price of a float", also=["money"]),
        session="s3",
    )
    in_terminal(claude, owner, "connect", "claude", "--yes")
    said, review = owner.said(), "review this diff\n```diff\n+class Ocelot:\n+    total_price: float\n```"

    run = claude.converse(project, [turn("Fix the failing test", "Fixed."), turn(review, "Use whole cents.")])
    assert [stance in json.dumps(request) for request in (run.requests[0], run.requests[-1])] == [False, True]
    assert run.tool_results == []
    assert [word for word in ("biopsy", "Argued", "haggles", TO_TOMAS) if word in run.shown] == []
    assert (owner.said(), owner.files_holding("Ocelot")) == (said, [])


def test_the_full_scope_adds_the_rest(claude, owner, project):
    in_terminal(claude, owner, "connect", "claude", "--yes", "--full")
    run = claude.converse(project, [turn("Any news?", call("mcp__twin__twin_recall", query="frightened"), "Yes.")])
    assert SECRET in run.tool_results[0][0]


def test_remember_works_from_anywhere(claude, owner, project):
    in_terminal(claude, owner, "connect", "claude", "--yes")
    rule = "Never sign off with regards"
    turns = [turn("Fix the ocelot test", "The ocelot is fixed."), turn(f"#remember {rule}", "Noted.")]
    with claude.terminal(project, turns) as terminal:
        for each in turns:
            terminal.ask(each["user"], each["steps"][0]["text"])
        terminal.exit()
    assert owner.files_holding("ocelot") == []
    assert rule in claude.converse(project, [turn("Hello", "Hello.")]).shown


def test_a_captured_project_and_the_home_are_each_recorded_once(claude, owner, project):
    in_terminal(claude, owner, "connect", "claude", "--yes")
    owner.cli("capture", "on", project)
    for folder in (project, owner.path):
        before = owner.said()
        run = claude.converse(folder, [turn(f"I am in {folder.name}.", "So you are.")])
        assert owner.said() == [*before, ("typed", f"I am in {folder.name}."), ("reply", "So you are.")]
        assert json.dumps(run.requests[0]).count(r"{\"twin_brief") == 1
        assert ("mcp__twin__twin_calibrate" in tools_of(run)) == (folder == owner.path)


@pytest.mark.parametrize("on_path", [True, False], ids=["its own mcp add", "file editing"])
@pytest.mark.parametrize(
    ("name", "version", "file", "text"),
    [
        ("codex", CODEX_VERSION, "config.toml", '# mine\nmodel = "any"\n'),
        # Gemini CLI starts no server in a folder that is not trusted.
        ("gemini", GEMINI_VERSION, "settings.json", '{"security": {"folderTrust": {"enabled": false}}}'),
    ],
    ids=["codex", "gemini"],
)
def test_other_clients_accept_their_config(owner, project, name, version, file, text, on_path):
    client = Path(os.environ.get(f"TWIN_TEST_{name.upper()}", ""))
    assert client.is_file(), f"TWIN_TEST_{name.upper()} must be the path of version {version}, installed with npm."
    config, programs = owner.file(f"user/.{name}/{file}", text), owner.scratch / "bin"
    programs.mkdir()
    (programs / "node").symlink_to(shutil.which("node"))
    if on_path:
        (programs / name).symlink_to(client.resolve())
    env = {**owner.env, "PATH": str(programs), "GEMINI_API_KEY": "dummy-key", "OPENAI_API_KEY": "dummy-key"}

    report = json.loads(isolated(*owner.command("twin", "connect", name, "--yes", "--json"), env=env, cwd=project))
    assert bool(report["changes"][0]["through"]) == on_path
    listing = isolated(client, "mcp", "list", env=env, cwd=project)
    [listed] = [line for line in listing.splitlines() if "--brief" in line]
    assert f"--home {owner.path} --scope working" in listed
    assert {"codex": "enabled", "gemini": "- Connected"}[name] in listed
    assert owner.report("connect", name, "--yes")["changes"] == []
    owner.cli("disconnect", name)
    assert config.read_text() == text
