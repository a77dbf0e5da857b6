"""The tools that the owner holds for approval. It is asked before every tool call, so it needs no database."""

from __future__ import annotations

import json
import os

from digital_twin.errors import TwinError
from digital_twin.store.files import write_atomically
from digital_twin.store.home import Home

TWIN_TOOLS = "mcp__twin__"
PLUGIN_TOOLS = "mcp__plugin_twin_twin__"


def twin_tool(tool: str) -> str | None:
    """Return the server's own name for one of the twin's tools, or None for anybody else's."""
    return next((tool[len(prefix) :] for prefix in (TWIN_TOOLS, PLUGIN_TOOLS) if tool.startswith(prefix)), None)


def path(home: Home) -> str:
    return os.path.join(home.db, "held.json")


def entries(home: Home) -> list[str]:
    """Return the names and patterns that are held."""
    try:
        with open(path(home), "rb") as file:
            listed = json.load(file)
    except FileNotFoundError:
        return []
    except (OSError, ValueError, RecursionError):
        listed = None
    if not isinstance(listed, list) or not all(isinstance(entry, str) for entry in listed):
        raise TwinError(f"{path(home)} cannot be read, so every tool is held. Delete it, then hold your tools again.")
    return listed


def add(home: Home, more: list[str]) -> None:
    """Hold these too. A list that cannot be read holds every tool, and goes on doing so."""
    try:
        joined = dict.fromkeys([*entries(home), *more])
    except TwinError:
        return
    if more:
        write_atomically(path(home), json.dumps(list(joined)).encode())


def is_held(home: Home, tool: str) -> bool:
    """Return whether a call needs approval. If the list is unreadable, all but the twin's own tools do."""
    try:
        listed = entries(home)
    except TwinError:
        return twin_tool(tool) is None
    # A server's name may itself hold two underscores, so every reading of the bare name is tried.
    parts = tool.split("__") if tool.startswith("mcp__") else []
    names = [tool, *("__".join(parts[at:]) for at in range(2, len(parts)))]
    if own := twin_tool(tool):
        names.append(TWIN_TOOLS + own)
    return any(_matches(entry.lower(), name.lower()) for entry in listed for name in names)


def _matches(pattern: str, name: str) -> bool:
    if "*" not in pattern:
        return pattern == name
    first, *middle, last = pattern.split("*")
    if not name.startswith(first):
        return False
    rest = name[len(first) :]
    for piece in filter(None, middle):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return rest.endswith(last)
