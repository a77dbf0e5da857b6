"""The entries that a client is given, and how to know them again."""

from __future__ import annotations

import json
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from digital_twin.clients.agent_files import launcher, shipped
from digital_twin.clients.known import CLIENTS, Client
from digital_twin.foreign_json import Json
from digital_twin.store.home import Home

_BACKSLASH = "\\" * 4  # The client unescapes a rule twice: as a rule, and then as a pattern.
_CODEX_CONTEXT_TOKENS = 9000  # Codex cuts what is longer. This fits the largest brief in any script.


def server(home: Home, client: Client, scope: str) -> Json:
    """Return the entry for the client's list of MCP servers."""
    python, *arguments = launcher("cli")
    arguments += ["mcp", "--home", home.root, "--scope", scope]
    if client is not CLIENTS["claude"]:  # Codex runs no hook until the owner trusts it.
        arguments.append("--brief")
    return {"command": python, "args": arguments, **client.extras}


def hooks(home: Home, client: Client, scope: str) -> dict[str, Json]:
    command = [*launcher("hooks"), "--home", home.root, "--scope", scope]
    return claude_hooks(command) if client is CLIENTS["claude"] else codex_hooks(shlex.join(command))


def claude_hooks(command: list[str]) -> dict[str, Json]:
    """Return a home's own hooks, less MessageDisplay, which would start a process for every piece of a reply."""
    return {
        event: {**group, "hooks": [{**hook, "command": command[0], "args": command[1:]}]}
        for event, groups in _shipped()["hooks"].items()
        for group in groups
        for hook in group["hooks"]
        if event != "MessageDisplay" and _runs_twin(hook)
    }


def codex_hooks(command: str) -> dict[str, Json]:
    """Codex drops a hook's `args`, so the command is one line for a shell."""
    hook = {"type": "command", "command": f"{command} --client codex"}
    telling = {"hooks": [{**hook, "additionalContextLimit": _CODEX_CONTEXT_TOKENS}]}
    return {"SessionStart": telling, "UserPromptSubmit": telling, "SessionEnd": {"hooks": [hook]}}


def home_rules() -> list[str]:
    """Return what the client asks about inside a home."""
    return list(_shipped()["permissions"]["ask"])


def rules(home: Home) -> dict[str, list[str]]:
    ask = [_from_anywhere(rule, home) for rule in home_rules() if _BACKSLASH not in rule]
    ask += [rule.replace("/", _BACKSLASH) for rule in ask if rule.startswith("PowerShell(") and "/" in rule]
    return {"allow": ["mcp__twin"], "ask": ask}


def option(entry: Any, name: str) -> str | None:
    """Return an option of a server or hook that `connect` wrote, or None for anybody else's."""
    words = _words(entry)
    return dict(zip(words, words[1:])).get(name) if _runs_twin(entry) and "--scope" in words else None


def _runs_twin(entry: Any) -> bool:
    return any("from digital_twin.interfaces." in word for word in _words(entry))


def _words(entry: Any) -> list[str]:
    if not isinstance(entry, dict):
        return []
    if isinstance(entry.get("args"), list):
        return [str(word) for word in entry["args"]]
    with suppress(ValueError):
        return shlex.split(str(entry.get("command")))
    return []


def _shipped() -> Any:
    return json.loads((shipped() / ".claude/settings.json").read_bytes())


def _from_anywhere(rule: str, home: Home) -> str:
    """A rule of the home, narrowed so that it leaves another project's db/ or webhook.py alone."""
    root = Path(home.root)
    tool, _, pattern = rule.partition("(")
    if tool in ("Read", "Edit") and re.match("/[^/]", pattern):
        # The client writes an absolute path as //path, and C:\ as //c/.
        absolute = re.sub("^([A-Za-z]):", lambda drive: f"/{drive[1].lower()}", root.as_posix())
        literal = re.sub(r"[*?\[\]]", r"\\\g<0>", absolute)
        return f"{tool}(/{literal}{pattern}"
    if re.fullmatch(r"\*\w+/\*\)", pattern):
        return f"{tool}(*{root.name.replace(' ', '*')}*/{pattern[1:]}"
    return rule.replace("(*hook.py", "(*/hook.py")
