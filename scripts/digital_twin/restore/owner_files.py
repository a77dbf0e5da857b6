"""Bring back the files that the owner edits. Files that the backup does not have are left where they are."""

from __future__ import annotations

import filecmp
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from digital_twin.backup.archive import Manifest
from digital_twin.clients.agent_files import point_here
from digital_twin.errors import TwinError
from digital_twin.restore.swap import put
from digital_twin.store import meta
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.store.ledger import Ledger
from digital_twin.tasks import held_tools


def among(names: Iterable[str]) -> list[str]:
    """Return those of an archive's names that are the owner's files."""
    return [name for name in names if not name.startswith(("db/", "transcripts/"))]


def prepare(home: Home, staged: Home, manifest: Manifest, *, intact: bool) -> None:
    """Fit the staged record of the agent's files, and the staged hooks, to this home.

    `init` takes a skill that it once wrote and cannot find for one that the owner removed.
    """
    present = {}
    if intact:
        with connect(home) as db:
            present = meta.get(db, MetaKey.AGENT_FILES, {})
    with connect(staged) as db, writing(db):
        installed = {**meta.get(db, MetaKey.AGENT_FILES, {}), **present}
        known = [name for name in installed if name in manifest.removed_skills or Path(home.root, name).exists()]
        meta.put(db, MetaKey.AGENT_FILES, {name: installed[name] for name in known})
    _point_here(Path(staged.root, ".claude", "settings.json"))


def bring_back(home: Home, staged: Home, kept: Home, names: list[str]) -> None:
    """Put the staged files in place, and keep a copy of each one that they replace."""
    ledger = Ledger(home)
    for name in names:
        source, target = os.path.join(staged.root, name), os.path.join(home.root, name)
        if os.path.isfile(target):
            if filecmp.cmp(source, target, shallow=False):
                continue
            # Forgetting leaves the owner's files alone, but promises that the copies hold nothing forgotten.
            if ledger and ledger.mentions(Path(target).read_text(encoding="utf-8", errors="replace")):
                put(target, f"{target}.{os.path.basename(kept.root)}")
            else:
                put(target, os.path.join(kept.root, name))
        put(source, target)
    _join_held_tools(home, staged)


def _join_held_tools(home: Home, staged: Home) -> None:
    """A restore never releases a tool. A list that cannot be read holds them all, and goes on doing so."""
    if not os.path.exists(held_tools.path(staged)):
        return
    if not os.path.exists(held_tools.path(home)):
        put(held_tools.path(staged), held_tools.path(home))
        return
    with suppress(TwinError):
        held_tools.add(home, held_tools.entries(staged))


def _point_here(path: Path) -> None:
    """`init` keeps settings that the owner edited, and their hooks name the Python of the other machine."""
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        settings = json.loads(path.read_bytes())
        point_here(settings)
        if settings != json.loads(path.read_bytes()):
            path.write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
