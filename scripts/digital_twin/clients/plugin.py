"""Where the plugin stands back, and how a home keeps up with it. A prompt's hook asks, so this imports little."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from digital_twin.store.home import PACKAGE, Home, is_clients_copy

# For each client: the variable that moves its folder, that folder, and the file in which `connect` puts hooks.
_SETTINGS = {
    "claude": ("CLAUDE_CONFIG_DIR", ".claude", "settings.json"),
    "codex": ("CODEX_HOME", ".codex", "hooks.json"),
}


def has_twin(home: Home) -> bool:
    return home.initialised or home.has_history


def is_needless(client: str, project: str) -> bool:
    """Whether the client has a twin's hooks here already, from `twin connect` or from a home."""
    if client == "claude" and Home(project).initialised:
        return True
    settings = _read(os.path.join(_folder(client), _SETTINGS[client][2]))
    return b"from digital_twin.interfaces.hooks" in settings and b"--scope" in settings


def should_serve(home: Home, client: str) -> bool:
    return has_twin(home) and not is_needless(client, os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd())


def follow_update(home: Home) -> None:
    """Each version of the plugin has a folder of its own. Point a home that runs an earlier one at this one."""
    ours = os.path.dirname(PACKAGE)
    try:
        words = json.loads(_read(os.path.join(home.root, ".mcp.json")))["mcpServers"]["twin"]["args"]
        theirs = str(words[words.index("mcp") - 1])
    except (ValueError, LookupError, TypeError, AttributeError):
        return
    if home.initialised and is_clients_copy() and theirs != ours and _versions(theirs) == _versions(ours):
        from digital_twin.clients import agent_files
        from digital_twin.store.database import connect

        with connect(home) as db:
            agent_files.install(home, db)


def copied_homes(client: str) -> list[str]:
    """A client copies all of the folder that it installs from, and so the twin of a clone that is a home."""
    store = os.path.join(_folder(client), "plugins", "cache", "digital-twin", "twin")
    versions = [os.path.join(store, name) for name in sorted(os.listdir(store))] if os.path.isdir(store) else []
    return [folder for folder in versions if Home(folder).initialised]


def _folder(client: str) -> str:
    variable, default, _ = _SETTINGS[client]
    return os.environ.get(variable) or os.path.join(os.path.expanduser("~"), default)


def _versions(scripts: str) -> str:
    return os.path.dirname(os.path.dirname(scripts))


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""
