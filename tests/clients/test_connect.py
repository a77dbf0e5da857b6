import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from digital_twin.clients import toml_config
from digital_twin.clients.connect import connected
from tests.support import Twin, is_private, user_environment

SUPPORT = {"darwin": "Library/Application Support", "win32": "AppData/Roaming"}.get(sys.platform, ".config")
FILES = {
    "claude": ".claude.json",
    "claude-desktop": f"{SUPPORT}/Claude/claude_desktop_config.json",
    "codex": ".codex/config.toml",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/mcp.json",
}
SETTINGS = ".claude/settings.json"
JSON = '\ufeff{"theme":"café",\r\n\t"mcpServers": {"other": {"command": "x"}}}'
TOML = """# mine
notes = '''
[mcp_servers.twin]
'''
grid = [
  [1, 2], # ] "
  [{a.b = "}", c = 1979-05-27 07:32:00Z}],
]
[[skills]]
name = "a"
[[skills]]
name = "b"
[mcp_servers."other one"]
command = 'C:\\x'"""


def user(twin, name=""):
    return Path(twin.env["HOME"], name)


def put(twin, name, text):
    return twin.file(f"user/{name}", text)


def snapshot(twin):
    return {path: (path.read_bytes(), path.stat().st_mode) for path in user(twin).rglob("*") if path.is_file()}


def entry(twin, client):
    text = user(twin, FILES[client]).read_text("utf-8-sig")
    return toml_config.server(text) if client == "codex" else json.loads(text)["mcpServers"]["twin"]


def connect(twin, client, *flags, **options):
    return twin.report("connect", client, "--yes", *flags, **options)


@pytest.mark.parametrize("existing", [True, False])
@pytest.mark.parametrize("client", FILES)
def test_connecting_switching_and_disconnecting_leave_every_byte_as_it_was(twin, client, existing):
    if existing:
        put(twin, FILES[client], TOML if client == "codex" else JSON).chmod(0o640)
        put(twin, SETTINGS, '{"permissions": {"allow": ["mcp__twin"], "ask": []}}')
    before = snapshot(twin)
    change = connect(twin, client)["changes"][0]
    brief = [] if client == "claude" else ["--brief"]
    assert entry(twin, client)["args"][5:] == ["mcp", "--home", str(twin.path), "--scope", "working", *brief]
    if existing:
        backup, path = Path(change["backup"]), user(twin, FILES[client])
        assert (backup.read_bytes(), is_private(backup)) == (before[path][0], True)
        assert (path.stat().st_mode, "other" in path.read_text("utf-8")) == (before[path][1], True)
    once = snapshot(twin)
    assert connect(twin, client)["changes"] == []
    connect(twin, client, "--full")
    assert [(each["client"], each["scope"]) for each in twin.report("connect") if each["scope"]] == [(client, "full")]
    connect(twin, client)
    assert snapshot(twin) == once
    assert connected(twin.home) == [client]

    twin.cli("disconnect", client)
    assert "is not connected" in twin.cli("disconnect", client)
    assert snapshot(twin) == before
    assert connected(twin.home) == []
    assert twin.sql("SELECT action FROM audit WHERE action LIKE '%connect'") == [("connect",)] * 3 + [("disconnect",)]


def test_nothing_changes_without_consent(twin):
    shown = twin.cli("connect", "claude", "--dry-run")
    assert f"Create {user(twin, SETTINGS)}" in shown
    assert "--yes" in twin.refusal("connect", "claude")
    assert list(user(twin).iterdir()) == []


def test_claude_code_gets_hooks_and_rules_that_spare_other_projects(twin):
    connect(twin, "claude")
    settings = json.loads(user(twin, SETTINGS).read_bytes())
    at_home = json.loads((twin.path / SETTINGS).read_bytes())
    assert set(settings["hooks"]) == set(at_home["hooks"]) - {"MessageDisplay"}
    [hook] = settings["hooks"]["SessionEnd"][0]["hooks"]
    assert (hook["args"][-4:], hook["timeout"]) == (["--home", str(twin.path), "--scope", "working"], 30)
    ask = set(settings["permissions"]["ask"])
    from_root = re.sub(r"^(\w):", lambda drive: f"/{drive[1].lower()}", twin.path.as_posix())
    assert {f"Read(/{from_root}/db/**)", "Bash(*twin*home*/transcripts/*)", "Bash(*twin* approve*)"} <= ask
    assert not {"Read(/db/**)", "Bash(*db/*)", "Bash(*hook.py*)"} & ask


def test_powershell_is_asked_about_all_that_bash_is_with_either_slash(twin):
    connect(twin, "claude")
    for path in (user(twin, SETTINGS), twin.path / SETTINGS):
        ask = json.loads(path.read_bytes())["permissions"]["ask"]
        bash = {rule.removeprefix("Bash") for rule in ask if rule.startswith("Bash(")}
        powershell = {rule.removeprefix("PowerShell") for rule in ask if rule.startswith("PowerShell(")}
        assert "(*twin* forget*)" in powershell
        assert powershell == bash | {pattern.replace("/", r"\\\\") for pattern in bash}


@pytest.mark.parametrize("switch", [True, False])
def test_what_the_owner_changed_meanwhile_stays(twin, switch):
    path = put(twin, SETTINGS, '{"permissions": {"allow": ["mcp__twin"]}}')
    connect(twin, "claude")
    settings, theirs = json.loads(path.read_bytes()), {"type": "command", "command": "say done"}
    settings["hooks"]["Stop"][0]["hooks"].append(theirs)
    settings["permissions"]["ask"].append("Bash(rm *)")
    path.write_text(json.dumps(settings))
    if switch:
        connect(twin, "claude", "--full")
    twin.cli("disconnect", "claude")
    assert json.loads(path.read_bytes()) == {
        "permissions": {"allow": ["mcp__twin"], "ask": ["Bash(rm *)"]},
        "hooks": {"Stop": [{"hooks": [theirs]}]},
    }


def test_toml_is_edited_line_by_line(twin):
    path = put(twin, FILES["codex"], TOML + "\n")
    connect(twin, "codex")
    later = '\n# later\n[projects."/a"]\ntrust_level = "trusted"\n'
    path.write_text(f'{path.read_text()}tool_timeout_sec = 9\n[mcp_servers.twin.env]\nA = "b"\n{later}')
    connect(twin, "codex", "--full")
    assert entry(twin, "codex")["tool_timeout_sec"] == "9"
    twin.cli("disconnect", "codex")
    assert path.read_text() == f"{TOML}\n{later}"


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        *(("cursor", None, text) for text in ("{", "[]", "{} // mine", '{"a":1,"a":2}', '{"mcpServers":[]}', b"\xff")),
        *(("codex", None, text) for text in ("a = ", "a = b", 'a = "b', "[a", "a = [1 2]", "a = 1\na = 2")),
        ("codex", None, "mcp_servers = {}"),
        *(("claude", SETTINGS, text) for text in ('{"hooks": {"Stop": [1]}}', '{"permissions": {"ask": "x"}}')),
    ],
)
def test_a_config_that_cannot_be_parsed_is_refused(twin, client, name, text):
    path = put(twin, name or FILES[client], text)
    before = snapshot(twin)
    assert f"{path} cannot be edited safely" in twin.refusal("connect", client, "--yes")
    assert snapshot(twin) == before


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("cursor", '{"mcpServers": {"twin": {"command": "x"}}}'),
        ("codex", "[ mcp_servers . 'twin' ]\ncommand = 'x'"),
        ("codex", "[mcp_servers]\ntwin = {command = 'x'}"),
        ("codex", "mcp_servers.twin.command = 'x'"),
    ],
)
def test_somebody_elses_server_is_left_alone(twin, client, text):
    path = put(twin, FILES[client], text)
    assert "did not add" in twin.refusal("connect", client, "--yes")
    twin.cli("disconnect", client)
    assert path.read_text() == text


def test_another_twin_takes_over_only_from_a_home_that_is_gone(twin):
    other = Twin(twin.scratch / "other")
    other.env.update(user_environment(user(twin)))
    other.cli("init")
    connect(other, "claude")
    for command in ("connect", "disconnect"):
        assert str(other.path) in twin.refusal(command, "claude", "--yes")
    shutil.rmtree(other.path)
    connect(twin, "claude")
    assert str(other.path) not in user(twin, SETTINGS).read_text()
    shutil.rmtree(twin.path)
    twin.cli("disconnect", "claude")
    assert snapshot(twin) == {}


@pytest.mark.posix("symbolic links")
def test_a_link_stays_a_link_and_a_read_only_file_is_refused(twin):
    target = twin.file("dotfiles/claude.json", "{}")
    user(twin, ".claude.json").symlink_to(target)
    target.chmod(0o444)
    assert "read-only" in twin.refusal("connect", "claude", "--yes")
    target.chmod(0o644)
    connect(twin, "claude")
    assert "twin" in target.read_text()
    twin.cli("disconnect", "claude")
    assert (user(twin, ".claude.json").is_symlink(), target.read_text()) == (True, "{}")


@pytest.mark.parametrize(
    ("client", "variable", "name"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ],
)
def test_a_relocated_config_is_found(twin, client, variable, name):
    connect(twin, client, env={variable: str(twin.scratch / "elsewhere")})
    assert (twin.scratch / "elsewhere" / name).exists()
    assert snapshot(twin) == {}
    assert {each["client"]: each["status"] for each in twin.report("connect")}[client] == "needs reconnecting"


@pytest.mark.posix("a shell script")
def test_a_client_that_refuses_is_reported_and_nothing_is_left_half_done(twin):
    put(twin, FILES["codex"], TOML)
    program = twin.file("bin/codex", '#!/bin/sh\necho x > "$HOME/.codex/config.toml"; echo not allowed >&2; exit 1')
    program.chmod(0o755)
    before = snapshot(twin)
    assert "not allowed" in twin.refusal("connect", "codex", "--yes", env={"PATH": str(program.parent)})
    assert snapshot(twin) == before
    assert connected(twin.home) == []
