"""The entries that a client is given, and how to know them again."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from digital_twin.clients.agent_files import launcher, shipped
from digital_twin.clients.known import Client
from digital_twin.foreign_json import Json
from digital_twin.store.home import Home

_BACKSLASH = "\\" * 4  # The client unescapes a rule twice: as a rule, and then as a pattern.


def server(home: Home, client: Client, scope: str) -> Json:
    """Return the entry for the client's list of MCP servers."""
    python, *arguments = launcher("cli")
    arguments += ["mcp", "--home", home.root, "--scope", scope]
    if not client.has_hooks:
        arguments.append("--brief")
    return {"command": python, "args": arguments, **client.extras}


def hooks(home: Home, scope: str) -> dict[str, Json]:
    """Return a home's own hooks, less MessageDisplay, which would start a process for every piece of a reply."""
    python, *arguments = launcher("hooks")
    launch = {"command": python, "args": [*arguments, "--home", home.root, "--scope", scope]}
    return {
        event: {**group, "hooks": [{**hook, **launch}]}
        for event, groups in _shipped()["hooks"].items()
        for group in groups
        for hook in group["hooks"]
        if event != "MessageDisplay" and _runs_twin(hook)
    }


def rules(home: Home) -> dict[str, list[str]]:
    ask = [_from_anywhere(rule, home) for rule in _shipped()["permissions"]["ask"] if _BACKSLASH not in rule]
    ask += [rule.replace("/", _BACKSLASH) for rule in ask if rule.startswith("PowerShell(") and "/" in rule]
    return {"allow": ["mcp__twin"], "ask": ask}


def option(entry: Any, name: str) -> str | None:
    """Return an option of a server or hook that `connect` wrote, or None for anybody else's."""
    if not _runs_twin(entry) or "--scope" not in entry["args"]:
        return None
    words = [str(word) for word in entry["args"]]
    return dict(zip(words, words[1:])).get(name)


def _runs_twin(entry: Any) -> bool:
    arguments = entry.get("args") if isinstance(entry, dict) else None
    return isinstance(arguments, list) and any("from digital_twin.interfaces." in str(each) for each in arguments)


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
