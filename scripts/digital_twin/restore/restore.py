"""Bring a backup back, into its own home or onto a new machine."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from digital_twin.backup import integrity, scratch, settings
from digital_twin.backup.archive import Manifest
from digital_twin.backup.encryption import Key
from digital_twin.errors import TwinError
from digital_twin.restore import missing_paths, owner_files, stage, swap
from digital_twin.sessions import state, transcript
from digital_twin.setup.init import refuse_user_folder
from digital_twin.store import files, ledger, meta, snapshots
from digital_twin.store.database import connect
from digital_twin.store.home import Home


class Restored(swap.MessageCounts):
    home: str
    created: str  # when the backup was made
    replaced: str | None  # the folder that keeps what was here before


class RestoreReport(Restored):
    reconnect: list[str]


def restore(home: Home, path: str, key: Key, confirm: Callable[[str], None]) -> RestoreReport:
    """Verify an archive, and put it in the home's place.

    `confirm` is asked once the archive has proved sound, if anything would be replaced. It raises to refuse.
    """
    path = os.path.abspath(os.path.expanduser(path))
    if not os.path.isfile(path):
        raise TwinError(f"There is no file {path}. Name an archive that `twin backup` made.")
    refuse_user_folder(home)
    made_here = [folder for folder in (home.db, home.root) if not os.path.exists(folder)]
    try:
        with scratch.exclusive(home) as staged:
            manifest = stage.verify(path, key, staged)
            if _is_occupied(home, manifest):
                confirm(f"Replace what is in {home.root} with {_described(staged, manifest)}?")
            report = _replace(home, staged, manifest, path)
    except BaseException:
        _leave_no_trace(home, made_here)
        raise
    return {**report, "reconnect": missing_paths.needed(home, manifest.backup_folder)}


def _replace(home: Home, staged: Home, manifest: Manifest, path: str) -> Restored:
    intact = integrity.is_intact(home)
    if intact and ledger.is_unfinished(home):
        raise TwinError("An erasure is unfinished. Close the other program that has the database open, and try again.")
    stage.prepare(home, staged)
    owner_files.prepare(home, staged, manifest, intact=intact)
    kept = Home(os.path.join(home.copies, f"before-restore-{snapshots.stamp()}"))
    with swap.changing(home, staged, "restore"):
        _add_states(home, staged)
        swap.replace_database(home, staged, kept, intact=intact)
        settings.note_archive(home, path, manifest.created)
        _replace_transcripts(home, staged, kept)
        owner_files.bring_back(home, staged, kept, owner_files.among(manifest.files))
        counts = swap.settle(home, "restore", f"backup of {manifest.created}")
    replaced = kept.root if os.path.exists(kept.root) else None
    return {"home": home.root, "created": manifest.created, **counts, "replaced": replaced}


def _add_states(home: Home, staged: Home) -> None:
    """A session's state here is the newer one, and may have gone off the record since."""
    for key in state.known_keys(staged):
        session = state.load(staged, key)
        session.revoke()
        with state.lock(home, key):
            if not state.exists(home, key):
                state.save(home, key, session)


def _replace_transcripts(home: Home, staged: Home, kept: Home) -> None:
    restored = transcript.sizes(staged)
    for key in sorted({*transcript.sizes(home), *restored}):
        path = transcript.path(home, key)
        with state.lock(home, key):
            if os.path.exists(path):
                swap.put(path, transcript.path(kept, key))
            if key in restored:
                swap.put(transcript.path(staged, key), path)
            else:
                files.remove(path)


def _is_occupied(home: Home, manifest: Manifest) -> bool:
    clashes = (Path(home.root, name).exists() for name in owner_files.among(manifest.files))
    return home.initialised or bool(transcript.sizes(home)) or any(clashes)


def _described(staged: Home, manifest: Manifest) -> str:
    with connect(staged) as db:
        owner = meta.owner_name(db)
    twin = f"the twin of {owner}" if owner else "the twin"
    return f"{twin} as it was on {manifest.created[:10]} at {manifest.created[11:16]} UTC"


def _leave_no_trace(home: Home, made_here: list[str]) -> None:
    with suppress(OSError):
        if made_here and os.listdir(home.db) == [os.path.basename(home.erasure_lock)]:
            os.unlink(home.erasure_lock)
            for folder in made_here:
                os.rmdir(folder)
