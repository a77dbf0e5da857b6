"""The twin's entries in a client's JSON files. What cannot be rewritten faithfully raises ValueError."""

from __future__ import annotations

import json
import re
from typing import Any, NoReturn

from digital_twin.clients import entries
from digital_twin.clients.known import SERVER
from digital_twin.foreign_json import Json


def server(text: str) -> Any:
    return _part(_parse(text), "mcpServers", dict).get(SERVER)


def with_server(text: str, entry: Json) -> str:
    """Return the text with the twin's server. What the owner added to its entry stays."""
    config = _parse(text)
    _part(_part(config, "mcpServers", dict), SERVER, dict).update(entry)
    return _render(config, text)


def without_server(text: str) -> str:
    config = _parse(text)
    if SERVER in config.get("mcpServers", {}):
        del config["mcpServers"][SERVER]
        _drop_if_empty(config, "mcpServers")
    return _render(config, text)


def hooks(text: str) -> list[Json]:
    """Return the hooks that `connect` wrote."""
    events = _part(_parse(text), "hooks", dict)
    groups = [group for event in events for group in _part(events, event, list)]
    return [hook for group in groups for hook in _part(group, "hooks", list) if entries.option(hook, "--home")]


def missing_rules(text: str, rules: dict[str, list[str]]) -> dict[str, list[str]]:
    permissions = _part(_parse(text), "permissions", dict)
    return {kind: [rule for rule in rules[kind] if rule not in _part(permissions, kind, list)] for kind in rules}


def with_hooks(text: str, groups: dict[str, Json], rules: dict[str, list[str]]) -> str:
    config = _parse(text)
    for event, group in groups.items():
        _part(_part(config, "hooks", dict), event, list).append(group)
    for kind, listed in rules.items():
        _part(_part(config, "permissions", dict), kind, list).extend(listed)
    return _render(config, text)


def without_hooks(text: str, rules: dict[str, list[str]]) -> str:
    config = _parse(text)
    ours = hooks(text)
    for event, groups in list(config.get("hooks", {}).items()):
        for group in [group for group in groups if any(hook in ours for hook in group.get("hooks", []))]:
            group["hooks"] = [hook for hook in group["hooks"] if hook not in ours]
            if not group["hooks"]:
                groups.remove(group)
            _drop_if_empty(config["hooks"], event)
            _drop_if_empty(config, "hooks")
    for kind, listed in rules.items():
        present = _part(_part(_parse(text), "permissions", dict), kind, list)
        if any(rule in listed for rule in present):
            config["permissions"][kind] = [rule for rule in present if rule not in listed]
            _drop_if_empty(config["permissions"], kind)
            _drop_if_empty(config, "permissions")
    return _render(config, text)


def has_hooks(text: str, groups: dict[str, Json], rules: dict[str, list[str]]) -> bool:
    present = hooks(text)
    wanted = [hook for group in groups.values() for hook in group["hooks"]]
    events = _parse(text).get("hooks", {})
    complete = len(present) == len(wanted) and all(group in events.get(event, []) for event, group in groups.items())
    return complete and not any(missing_rules(text, rules).values())


def _part(parent: Any, key: str, kind: type) -> Any:
    if not isinstance(parent, dict) or not isinstance(parent.setdefault(key, kind()), kind):
        raise ValueError(f'"{key}" is not {"an object" if kind is dict else "a list"}')
    return parent[key]


def _drop_if_empty(parent: Json, key: str) -> None:
    if not parent[key]:
        del parent[key]


def _parse(text: str) -> Json:
    config = json.loads(text if text.strip() else "{}", object_pairs_hook=_unique, parse_constant=_refuse)
    if not isinstance(config, dict):
        raise ValueError("it is not a JSON object")
    return config


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return dict(pairs)


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def _render(config: Json, like: str) -> str:
    if config == _parse(like):
        return like
    indent = re.search(r'^[ \t]+(?=")', like, re.MULTILINE)
    text = json.dumps(config, ensure_ascii=False, allow_nan=False, indent=indent[0] if indent else 2) + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in like else text
