"""What programs keep in places of their own: agents' sessions, and Apple's Messages."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from digital_twin.clients.known import CLIENTS
from digital_twin.discovery.looking import Find, measure, size_of

# Only these folders are named, and not the ones above them, which hold each client's login.
_SESSION_FOLDERS = {"claude": "projects", "codex": "sessions", "cursor": "projects"}
_NEEDS_ACCESS = "first give your terminal Full Disk Access, in System Settings"


def find(user_folder: Path) -> Iterator[Find]:
    for name, subfolder in _SESSION_FOLDERS.items():
        client = CLIENTS[name]
        path = str(client.folder() / subfolder)
        size, is_larger = measure(path, (".jsonl", ".json", ".txt"))
        if size:
            yield Find(path, f"{client.title} sessions", size, is_larger)
    messages = user_folder / "Library" / "Messages" / "chat.db"
    try:
        messages.open("rb").close()
    except PermissionError:
        yield Find(str(messages), "Messages", size_of(str(messages)), note=_NEEDS_ACCESS)
    except OSError:
        return
    else:
        yield Find(str(messages), "Messages", size_of(str(messages)))
