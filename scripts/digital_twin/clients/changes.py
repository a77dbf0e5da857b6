"""Work out what connecting or disconnecting does to each of a client's files, without touching any."""

from __future__ import annotations

import os
import shlex
import shutil
from typing import NamedTuple

from digital_twin.clients import entries, json_config, toml_config
from digital_twin.clients.config_file import ConfigFile
from digital_twin.clients.known import CLIENTS, SERVER, Client
from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.store.home import Home


class Change(NamedTuple):
    file: ConfigFile
    lines: list[str]  # for the owner to read
    without_twin: bytes | None
    wanted: bytes | None
    rules: dict[str, list[str]]
    command: list[str] | None = None  # the client's own way to make this change


class Servers:
    """The file that lists a client's MCP servers."""

    def __init__(self, home: Home, client: Client) -> None:
        self._home = home
        self._client = client
        self.file = ConfigFile(client.servers_path(), client.folder())
        is_toml = client.file.endswith(".toml")
        self._read = toml_config.server if is_toml else json_config.server
        self._add = toml_config.with_server if is_toml else json_config.with_server
        self._remove = toml_config.without_server if is_toml else json_config.without_server
        with self.file.parsing() as text:
            self._present = self._read(text)

    @property
    def scope(self) -> str | None:
        """Return the scope that this very twin is connected with, or None."""
        named = entries.option(self._present, "--home")
        return entries.option(self._present, "--scope") if named and _is_at(self._home, named) else None

    def connecting(self, scope: str) -> Change | None:
        if self._present is not None and not _is_ours(self._home, self._present):
            raise TwinError(
                f'{self.file.path} has a server named "{SERVER}" that `twin connect` did not add. Rename it first.'
            )
        entry = entries.server(self._home, self._client, scope)
        if self._present and all(self._present.get(key) == value for key, value in entry.items()):
            return None
        line = f'{"update" if self._present else "add"} the MCP server "{SERVER}": {_command_line(entry)}'
        wanted = self.file.edited(lambda text: self._add(text, entry))
        return Change(self.file, [line], self.file.undone(self._remove), wanted, {}, self._own_command(entry))

    def disconnecting(self) -> Change | None:
        if not _is_ours(self._home, self._present):
            return None
        undone = self.file.undone(self._remove)
        return Change(self.file, [f'remove the MCP server "{SERVER}"'], undone, undone, {})

    def _own_command(self, entry: Json) -> list[str] | None:
        """Return the client's command for adding the entry, unless it could lose the owner's additions or a link."""
        if self._client.add is None or self._present or self.file.path.is_symlink():
            return None
        name, *arguments = self._client.add(entry)
        program = shutil.which(name)
        # Windows runs a batch file through a shell, which would reinterpret the arguments.
        if program is None or program.lower().endswith((".cmd", ".bat")):
            return None
        return [os.path.abspath(program), *arguments]


class Hooks:
    """The file that holds a client's hooks, and Claude Code's permission rules."""

    def __init__(self, home: Home, client: Client) -> None:
        self._home = home
        self._client = client
        self._wanted_rules = entries.rules(home) if client is CLIENTS["claude"] else {}
        self.file = ConfigFile(client.folder() / client.hooks_file, client.folder())
        with self.file.parsing() as text:
            self._present = [hook for hook in json_config.hooks(text) if _is_ours(home, hook)]
        self._rules = self.file.receipt.get("rules", self._wanted_rules if self._present else {})

    def connecting(self, scope: str) -> Change | None:
        groups, rules = entries.hooks(self._home, self._client, scope), self._wanted_rules
        with self.file.parsing() as text:
            if json_config.has_hooks(text, groups, rules):
                return None
            added = json_config.missing_rules(self._remove(text), rules)
        lines = [f"run the twin's hook (scope {scope}) on {', '.join(groups)}"]
        lines += [f"{kind}: {', '.join(listed)}" for kind, listed in added.items() if listed]
        wanted = self.file.edited(lambda text: json_config.with_hooks(self._remove(text), groups, added))
        return Change(self.file, lines, self.file.undone(self._remove), wanted, added)

    def disconnecting(self) -> Change | None:
        if self.file.edited(self._remove) == (self.file.found or b""):
            return None
        undone = self.file.undone(self._remove)
        line = "remove the twin's hooks" + (" and permission rules" if self._wanted_rules else "")
        return Change(self.file, [line], undone, undone, {})

    def _remove(self, text: str) -> str:
        return json_config.without_hooks(text, self._rules)


def _is_ours(home: Home, entry: object) -> bool:
    """Return whether `connect` wrote it, for this home or one that is gone. Another living twin's is refused."""
    named = entries.option(entry, "--home")
    if named and not _is_at(home, named) and Home(named).initialised:
        raise TwinError(f"The twin in {named} is connected there. Run `twin disconnect` with that --home first.")
    return bool(named)


def _is_at(home: Home, path: str) -> bool:
    return os.path.realpath(path) == os.path.realpath(home.root)


def _command_line(entry: Json) -> str:
    return shlex.join([entry["command"], *entry["args"]])
