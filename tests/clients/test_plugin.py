import json
import shutil
import subprocess
import sys

import pytest

from tests.clients.plugin_files import manifests
from tests.support import OWNER, ROOT, context_of, fact

AS_PLUGIN = ("--scope", "working", "--plugin")
TOOL = "mcp__plugin_twin_twin__twin_model"


def hook(twin, event, *flags, **fields):
    payload = {"session_id": "s9", "hook_event_name": event, "cwd": str(twin.scratch / "shop"), **fields}
    return json.loads(twin.run("hook", *(flags or AS_PLUGIN), stdin=json.dumps(payload), process=True) or "{}")


def decision(twin, tool, server=None, **tool_input):
    answer = hook(twin, "PreToolUse", tool_name=tool, tool_input=tool_input, mcp_server=server)
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


def cached(twin, version):
    """The plugin, where a client keeps it."""
    root = twin.scratch / "user" / ".claude" / "plugins" / "cache" / "digital-twin" / "twin" / version
    for name in ("bin", "scripts", ".claude"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("CLAUDE.md", ".mcp.json"):
        shutil.copy(ROOT / name, root)
    return root


@pytest.mark.parametrize(("name", "wanted"), manifests().items())
def test_a_manifest_follows_the_agent_files(name, wanted):
    assert json.loads((ROOT / name).read_bytes()) == wanted, "Run: python -m tests.clients.plugin_files"


def test_the_home_is_outside_the_plugin_and_follows_its_update(blank):
    env = {name: value for name, value in blank.env.items() if name != "TWIN_HOME"}

    def run(*argv, stdin=""):
        options = {"env": env, "cwd": blank.scratch, "text": True, "check": True, "capture_output": True}
        return subprocess.run([sys.executable, *map(str, argv)], input=stdin, **options).stdout

    old, new, home = cached(blank, "1.0"), cached(blank, "1.1"), blank.scratch / "user" / "digital-twin"
    run(old / "scripts" / "twin.py", "init", "--name", OWNER)
    assert ((home / "db").exists(), (old / "db").exists()) == (True, False)

    shutil.rmtree(old)
    shutil.copytree(home / "db", new / "db")
    started = {"session_id": "s1", "hook_event_name": "SessionStart", "source": "startup", "cwd": str(blank.scratch)}
    answer = json.loads(run(new / "scripts" / "hook.py", *AS_PLUGIN, stdin=json.dumps(started)))
    assert OWNER in context_of(answer)
    assert f"copied your data to {new}" in answer["systemMessage"]
    checks = json.loads(run(home / "twin.py", "doctor", "--json"))["checks"]
    assert {each["check"]: each["status"] for each in checks}["hooks"] == "ok"


def test_the_owner_is_asked_as_the_rules_of_connect_would_ask(twin):
    asked = [
        decision(twin, "Bash", command="cd /\ntwin\tforget --all"),
        decision(twin, "PowerShell", command=f"type '{twin.path}\\db\\twin.db'"),
        decision(twin, "Read", file_path="../twin home/model/../db/twin.db"),
        decision(twin, "Grep", path=str(twin.path)),
        decision(twin, "Write", file_path=str(twin.path / "workspace" / "identity.md")),
    ]
    left = [
        decision(twin, "Bash", command="ls db/ && python webhook.py"),
        decision(twin, "Read", file_path="db/schema.sql"),
        decision(twin, "Read", file_path=str(twin.path / "workspace" / "identity.md")),
        decision(twin, "Grep", pattern="twin"),
    ]
    assert (asked, left) == (["ask"] * 5, [None] * 4)


def test_only_the_plugins_own_tools_are_allowed_and_a_hold_outranks_that(twin):
    assert decision(twin, TOOL, {"source": "plugin"}) == "allow"
    assert decision(twin, TOOL, {"source": "project"}) is None
    twin.cli("hold", "mcp__twin__twin_model")
    assert decision(twin, TOOL, {"source": "plugin"}) == "deny"


def test_codex_obeys_no_directive_and_records_nothing(twin):
    (twin.scratch / "shop").mkdir()
    twin.cli("capture", "on", twin.scratch / "shop")
    flags = ("--scope", "working", "--client", "codex")
    assert OWNER in context_of(hook(twin, "SessionStart", *flags, source="startup"))
    assert "does nothing" in hook(twin, "UserPromptSubmit", *flags, prompt="#remember the ocelot")["systemMessage"]
    assert hook(twin, "UserPromptSubmit", *flags, prompt="I keep an ocelot") == {}
    assert hook(twin, "SessionEnd", *flags) == {}
    assert twin.files_holding("ocelot") == []


@pytest.mark.parametrize(("client", "in_reply"), [("claude-ai", True), ("gemini-cli-mcp-client", False)])
def test_the_brief_comes_once_and_leaves_a_tools_own_reply_alone(twin, client, in_reply):
    twin.know(fact("never floats for money", "money", "Avoids floats", share="work"))
    call = {"id": 3, "method": "tools/call", "params": {"name": "twin_tasks"}}
    hello = {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": client}}}
    replies = twin.mcp(hello, {"id": 2, "method": "tools/list"}, call, call, flags=("--scope", "working", "--brief"))
    greeted, listed, first, second = (reply["result"] for reply in replies)
    assert ["Avoids floats" in str(each) for each in (greeted, first, second)] == [not in_reply, in_reply, False]
    assert first["content"][:1] == second["content"]
    assert {tool["annotations"]["openWorldHint"] for tool in listed["tools"]} == {False}
