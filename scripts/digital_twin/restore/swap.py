"""Put a staged database in a home's place. Restore and repair share these steps, and each can be repeated."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict

from digital_twin.backup import scratch
from digital_twin.forgetting import erase
from digital_twin.learning import finalize
from digital_twin.recall import index
from digital_twin.restore import stage
from digital_twin.sessions import state, unfinished
from digital_twin.setup import init
from digital_twin.store import audit, files, ledger, snapshots
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home

_JOURNALS = ("-wal", "-shm", "-journal")


class MessageCounts(TypedDict):
    messages: int
    replayed: int  # how many of them came from the transcripts


@contextmanager
def changing(home: Home, staged: Home, action: str) -> Iterator[None]:
    """Mark the home as being restored or repaired until the block ends well, and take in the staged ledger."""
    files.write_atomically(scratch.unfinished_path(home), action.encode())
    ledger.Ledger(home).absorb(ledger.folder(staged))
    yield
    files.remove(scratch.unfinished_path(home))


def replace_database(home: Home, staged: Home, kept: Home, *, intact: bool) -> bool:
    """Put the staged database in place, and return whether the old one was kept.

    A damaged database that an erasure did not finish with is not kept.
    """
    erasing = ledger.is_unfinished(home)
    keep = home.initialised and not erasing
    if erasing:
        _take_over_erasure(home, staged)
    if keep:
        scratch.make_folders(kept.db)
    _revoke_grants(home)
    index.discard(home)
    if intact:
        _overwrite(home, staged, kept)
    else:
        if keep:
            _copy_database_files(home, kept)
        for suffix in _JOURNALS:
            files.remove(home.database + suffix)
        put(staged.database, home.database)
    index.discard(home)
    return keep


def settle(home: Home, action: str, subject: str) -> MessageCounts:
    """Point the agent's files here, and replay the transcripts. Returns how many messages there then are."""
    with connect(home) as db:
        with writing(db):
            audit.note(db, "owner", action, subject)
        scratch.make_folders(*home.data_folders)
        results = finalize.finalize_each(home, db, unfinished.stale(home, db, idle_minutes=0))
        messages = db.execute("SELECT count(*) FROM messages").fetchone()[0]
    init.initialise(home)
    files.remove(ledger.unfinished_path(home))
    return {"messages": messages, "replayed": sum(each["replayed"] for each in results)}


def put(source: str, target: str) -> None:
    """Copy a file into place, whole or not at all."""
    scratch.make_folders(os.path.dirname(target))
    with files.building(target) as aside:
        shutil.copyfile(source, aside)
        status = os.stat(source)
        os.chmod(aside, files.PRIVATE_FILE | status.st_mode & 0o100)
        os.utime(aside, (status.st_atime, status.st_mtime))
    files.sync_folder(os.path.dirname(target))


def _copy_database_files(home: Home, kept: Home) -> None:
    for suffix in ("", *_JOURNALS):
        if os.path.exists(home.database + suffix):
            put(home.database + suffix, kept.database + suffix)


def _overwrite(home: Home, staged: Home, kept: Home) -> None:
    """Copy through SQLite, since replacing the file under another process's connection would corrupt it."""
    with connect(home) as db:
        snapshots.save(db, kept.database)
        stage.carry_counters(home, staged)
        with connect(staged) as restored:
            snapshots.transfer(restored, db)


def _take_over_erasure(home: Home, staged: Home) -> None:
    """Do what it had left to do outside the database. Its row ids mean nothing in the new one."""
    files.write_atomically(ledger.unfinished_path(home), json.dumps({"kind": "", "places": None}).encode())
    erase.erase_from_transcripts(home)
    for entry in os.scandir(home.copies):
        if entry.is_file():
            files.remove(entry.path)
        elif entry.path != staged.root:
            shutil.rmtree(entry.path)
    for folder in filter(os.path.isdir, (home.db, home.model, home.transcripts)):
        files.remove_abandoned(folder, older_than_seconds=0)


def _revoke_grants(home: Home) -> None:
    for key in state.known_keys(home):
        with state.Editing(home, key) as session:
            session.revoke()
