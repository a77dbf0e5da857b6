"""Give a client the twin in every project, and take it away again."""

from __future__ import annotations

import subprocess
import tempfile
from contextlib import ExitStack
from typing import TypedDict

from digital_twin.clients.changes import Change, Hooks, Servers
from digital_twin.clients.known import CLIENTS, Client
from digital_twin.errors import TwinError
from digital_twin.store import audit, meta
from digital_twin.store.database import connect as open_database
from digital_twin.store.database import writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey

_COMMAND_SECONDS = 60


class FileChange(TypedDict):
    path: str
    action: str  # create, edit or delete
    lines: list[str]
    through: str | None  # the client's program, if that makes the change
    backup: str | None


class ChangeReport(TypedDict):
    client: str
    dry_run: bool
    changes: list[FileChange]


class ConnectReport(ChangeReport):
    scope: str


class ClientStatus(TypedDict):
    client: str
    status: str
    scope: str | None
    path: str


def connect(home: Home, name: str, *, full: bool = False, dry_run: bool = False) -> ConnectReport:
    """Add the twin to a client's settings. Every file is changed, or none."""
    client = CLIENTS[name]
    scope = "full" if full else "working"
    known = connected(home)
    changes = _checked([part.connecting(scope) for part in _parts(home, client)])
    if not dry_run:
        with ExitStack() as undo:
            for change in changes:
                undo.callback(change.file.restore)
                change.file.keep_backup(change.without_twin)
                if change.command:
                    _run(change, home, client)
                else:
                    change.file.write(change.wanted)
                change.file.keep_receipt(change.rules)
            if changes or name not in known:
                _note(home, name, scope)
            undo.pop_all()
    return {
        "client": name,
        "scope": scope,
        "dry_run": dry_run,
        "changes": [_shown(each, backed_up=True) for each in changes],
    }


def disconnect(home: Home, name: str, *, dry_run: bool = False) -> ChangeReport:
    """Take the twin out of a client's settings. It works after the home has been deleted, too."""
    parts = _parts(home, CLIENTS[name])
    changes = _checked([part.disconnecting() for part in parts])
    if not dry_run:
        for change in changes:
            change.file.write(change.wanted)
        for part in parts:
            part.file.drop_backup()
        if home.initialised and (changes or name in connected(home)):
            _note(home, name, None)
    return {"client": name, "dry_run": dry_run, "changes": [_shown(each, backed_up=False) for each in changes]}


def connected(home: Home) -> list[str]:
    """Return the clients that the owner connected, on whichever machine. The list travels with a backup."""
    with open_database(home) as db:
        return list(meta.get(db, MetaKey.CONNECTED, []))


def survey(home: Home) -> list[ClientStatus]:
    """Return what each client's own settings say now."""
    known = connected(home)
    found: list[ClientStatus] = []
    for name, client in CLIENTS.items():
        try:
            scope = Servers(home, client).scope
        except (TwinError, OSError):
            scope = None
            status = "unreadable"
        else:
            if scope:
                status = "connected"
            elif name in known:
                status = "needs reconnecting"
            else:
                status = "not connected"
        found.append({"client": name, "status": status, "scope": scope, "path": str(client.servers_path())})
    return found


def _parts(home: Home, client: Client) -> list[Servers | Hooks]:
    return [Servers(home, client), Hooks(home, client)] if client.hooks_file else [Servers(home, client)]


def _checked(planned: list[Change | None]) -> list[Change]:
    changes = [change for change in planned if change]
    for change in changes:
        change.file.require_writable()
    return changes


def _run(change: Change, home: Home, client: Client) -> None:
    assert change.command
    change.file.path.parent.mkdir(0o700, parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory() as no_project:
            done = subprocess.run(
                change.command, cwd=no_project, input=b"", capture_output=True, timeout=_COMMAND_SECONDS
            )
    except subprocess.TimeoutExpired:
        raise TwinError(f"{client.title} did not answer. Check that it starts, then try again.") from None
    if done.returncode or not Servers(home, client).scope:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()[-400:] or "nothing"
        raise TwinError(f"{client.title} did not add the server to {change.file.path}. It said: {said}")


def _note(home: Home, name: str, scope: str | None) -> None:
    with open_database(home) as db, writing(db):
        others = set(meta.get(db, MetaKey.CONNECTED, [])) - {name}
        meta.put(db, MetaKey.CONNECTED, sorted(others | {name} if scope else others))
        audit.note(db, "owner", "connect" if scope else "disconnect", f"{name} ({scope})" if scope else name)


def _shown(change: Change, *, backed_up: bool) -> FileChange:
    return {
        "path": str(change.file.path),
        "action": _action(change),
        "lines": change.lines,
        "through": change.command[0] if change.command else None,
        "backup": str(change.file.backup) if backed_up and change.without_twin is not None else None,
    }


def _action(change: Change) -> str:
    if change.wanted is None:
        return "delete"
    return "create" if change.file.found is None else "edit"
