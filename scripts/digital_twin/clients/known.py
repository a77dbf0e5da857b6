"""The clients that can be connected, and where each keeps its user-level settings."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from digital_twin.foreign_json import Json

SERVER = "twin"


class Client(NamedTuple):
    title: str
    folder: Callable[[], Path]
    file: str  # holds its MCP servers
    extras: Json  # what a server's entry has besides its command
    add: Callable[[Json], list[str]] | None = None  # its own command for adding that entry
    hooks_file: str = ""  # holds its hooks, if the twin has any for it

    def servers_path(self) -> Path:
        beside_folder = self.file == ".claude.json" and not os.environ.get("CLAUDE_CONFIG_DIR")
        return (Path.home() if beside_folder else self.folder()) / self.file


def _folder(variable: str, default: str = "") -> Path:
    return Path(os.path.abspath(os.environ.get(variable) or Path.home() / default))


def _desktop_folder() -> Path:
    if sys.platform == "darwin":
        folder = Path.home() / "Library/Application Support/Claude"
    elif sys.platform == "win32":
        # The packaged app reads a copy of its own, where there is one.
        packaged = _folder("LOCALAPPDATA", "AppData/Local").glob("Packages/Claude_*/LocalCache/Roaming/Claude")
        folder = min(packaged, default=_folder("APPDATA", "AppData/Roaming") / "Claude")
    else:
        folder = _folder("XDG_CONFIG_HOME", ".config") / "Claude"
    return folder


CLIENTS = {
    "claude": Client(
        "Claude Code",
        lambda: _folder("CLAUDE_CONFIG_DIR", ".claude"),
        ".claude.json",
        {"type": "stdio", "alwaysLoad": True},
        lambda entry: ["claude", "mcp", "add-json", "--scope", "user", SERVER, json.dumps(entry)],
        hooks_file="settings.json",
    ),
    "claude-desktop": Client("Claude Desktop", _desktop_folder, "claude_desktop_config.json", {}),
    "codex": Client(
        "Codex",
        lambda: _folder("CODEX_HOME", ".codex"),
        "config.toml",
        {},
        lambda entry: ["codex", "mcp", "add", SERVER, "--", entry["command"], *entry["args"]],
        hooks_file="hooks.json",
    ),
    "gemini": Client(
        "Gemini CLI",
        lambda: _folder("GEMINI_CLI_HOME") / ".gemini",
        "settings.json",
        {},
        lambda entry: ["gemini", "mcp", "add", "--scope", "user", SERVER, entry["command"], "--", *entry["args"]],
    ),
    "cursor": Client("Cursor", lambda: Path.home() / ".cursor", "mcp.json", {"type": "stdio"}),
}
