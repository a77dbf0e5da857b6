"""Make one consistent archive of a home that is in use."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, TypedDict

from digital_twin import __version__
from digital_twin.backup import archive, contents, encryption, integrity, scratch, settings
from digital_twin.backup.encryption import Lock
from digital_twin.errors import TwinError
from digital_twin.store import audit, clock, files, ledger, meta, snapshots
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.text import whole_characters

_PREFIX = "twin-backup"
_ABANDONED_SECONDS = 3600


class Packed(TypedDict):
    messages: int
    files: int
    left_out: list[str]  # links and devices


class BackupReport(Packed):
    path: str
    bytes: int
    encrypted: str | None  # the tool that did it


def back_up(home: Home, to: str | None = None, lock: Lock | None = None, *, automatic: bool = False) -> BackupReport:
    """Make one archive at `to`, which is a folder or a new file.

    Without `to` the backup folder is used, with the encryption that was chosen for it.
    """
    home.require()
    chosen = settings.load(home)
    if not to and chosen.folder:
        if not os.path.isdir(chosen.folder):
            raise TwinError(f"The folder {chosen.folder} is not there. Connect its drive, or name another.")
        to = chosen.folder
        if lock is None and chosen.tool:
            lock = Lock(chosen.tool, chosen.recipients)
    path = _destination(home, to, lock, automatic)
    folder = os.path.dirname(path)
    started = clock.now()
    _remove_abandoned(folder)
    aside = files.write_aside(os.path.join(folder, _PREFIX), b"", sync=False)
    try:
        with open(aside, "wb") as output:
            report = _write(home, output, lock, started)
            output.flush()
            files.sync_file(output.fileno())
        with connect(home) as db, writing(db):
            audit.note(db, "twin" if automatic else "owner", "backup", whole_characters(path))
        os.replace(aside, path)
    finally:
        files.remove(aside)
    with suppress(OSError):  # Some network drives cannot sync a folder.
        files.sync_folder(folder)
    settings.note_archive(home, path, started, automatic=automatic)
    if folder == chosen.folder:
        with settings.editing(home) as chosen:
            chosen.failure = ""
    return {"path": path, "bytes": os.path.getsize(path), "encrypted": lock.tool if lock else None, **report}


def name_folder(home: Home, folder: str, lock: Lock | None = None) -> BackupReport:
    """Back up to a folder, and once that has worked, make it the folder for daily backups."""
    if lock and not lock.recipients:
        raise TwinError("Nobody is there to give a daily backup its passphrase. Encrypt to a key with --recipient.")
    folder = os.path.abspath(os.path.expanduser(folder))
    report = back_up(home, os.path.join(folder, ""), lock)
    with settings.editing(home) as chosen:
        chosen.folder = folder
        chosen.tried = chosen.failure = ""
        chosen.tool = lock.tool if lock else ""
        chosen.recipients = list(lock.recipients) if lock else []
    return report


def drop_folder(home: Home) -> None:
    """Stop the daily backups."""
    home.require()
    with settings.editing(home) as chosen:
        chosen.folder = chosen.failure = chosen.tool = ""
        chosen.recipients = []


def _write(home: Home, output: IO[bytes], lock: Lock | None, started: str) -> Packed:
    with scratch.exclusive(home) as staged:
        if ledger.is_unfinished(home):
            raise TwinError("An erasure is unfinished, and a backup would keep its traces. Run `twin doctor`.")
        # The database comes first: a message that reaches it later is in a transcript by then.
        with connect(home) as db:
            snapshots.save(db, staged.database)
        if not integrity.is_intact(staged):
            raise TwinError("The database is damaged, so no backup was made. Run `twin doctor --repair`.")
        with connect(staged) as db:
            installed = meta.get(db, MetaKey.AGENT_FILES, {})
            messages = db.execute("SELECT count(*) FROM messages").fetchone()[0]
        names, left_out = contents.listing(home, installed)
        facts: archive.Facts = {
            "created": started,
            "version": __version__,
            "backup_folder": settings.load(home).folder,
            "removed_skills": [name for name in installed if not Path(home.root, name).exists()],
        }
        members = [(archive.DATABASE, staged.database), *((name, os.path.join(home.root, name)) for name in names)]
        with encryption.encrypting(lock, output) as stream:
            packed = archive.pack(stream, members, facts)
    return {"messages": messages, "files": packed, "left_out": left_out}


def _destination(home: Home, to: str | None, lock: Lock | None, automatic: bool) -> str:
    if not to:
        to = os.getcwd()
        if files.is_within(to, home.root):
            to = os.path.dirname(home.root)
    to = os.path.expanduser(to)
    if os.path.isdir(to) or to.endswith(("/", os.sep)):
        suffix = "-daily.tar.gz" if automatic else ".tar.gz"
        if lock:
            suffix += f".{lock.tool}"
        to = os.path.join(to, f"{_PREFIX}-{snapshots.stamp()}{suffix}")
    path = os.path.abspath(to)
    if files.is_within(path, home.root):
        raise TwinError("A backup inside the home would be lost with it. Name a place outside.")
    if os.path.lexists(path):
        raise TwinError(f"{path} exists already. Name a new file, or a folder.")
    return path


def _remove_abandoned(folder: str) -> None:
    """The folder is the owner's, so only what a killed backup left there is touched."""
    for path in Path(folder).glob(f".{_PREFIX}.*.tmp"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                path.unlink()
