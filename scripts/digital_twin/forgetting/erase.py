"""Erase in steps that can each be repeated, so that an interrupted erasure is completed the next time."""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
from binascii import crc32
from pathlib import Path
from typing import Any

from digital_twin.forgetting import itemised, select
from digital_twin.forgetting.previews import ForgetPreview, describe, related
from digital_twin.forgetting.selection import SESSION_SUMMARIES, Selection
from digital_twin.learning import finalize, recording
from digital_twin.learning.derived import refresh_derived
from digital_twin.persona import publish, subjects
from digital_twin.recall import index, session_tags
from digital_twin.sessions import session_table, transcript, unfinished
from digital_twin.store import audit, files, ledger, meta, text_columns
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.store.ledger import Ledger
from digital_twin.today.report import refresh_tally

_READER_WAIT_MS = 3000


class ForgetReport(ForgetPreview):
    complete: bool


class ItemisedPreview(ForgetPreview):
    going: itemised.Itemised
    staying: itemised.Itemised


def preview(home: Home, kind: str, value: str) -> ForgetPreview:
    """Return what forgetting it would erase."""
    with connect(home) as db:
        selection = _choose(home, db, kind, value)
        return describe(home, db, selection, related(db, selection))


def itemised_preview(home: Home, kind: str, value: str, offset: int) -> ItemisedPreview:
    """Return the preview with a batch of each table's rows, from the offset on."""
    phrase = value if kind == "text" else ""
    with connect(home) as db:
        selection = _choose(home, db, kind, value)
        staying = related(db, selection)
        return {
            **describe(home, db, selection, staying),
            "going": itemised.going(db, selection, phrase, offset),
            "staying": itemised.staying(db, selection, staying, phrase, offset),
        }


def forget(home: Home, kind: str, value: str, *, rows_only: bool = False) -> ForgetReport:
    """Erase it everywhere, and return what went. `complete` is false if a reader kept the last step from finishing.

    With `rows_only` it is out of every reader's reach, and its traces in the files are left for `complete`.
    """
    home.require()
    with _lock(home), connect(home) as db:
        _apply_journal(home, db, rows_only=rows_only)
        selection = _choose(home, db, kind, value)
        report = describe(home, db, selection, related(db, selection))
        _write_journal(home, selection, kind)
        return {**report, "complete": _apply_journal(home, db, rows_only=rows_only)}


def complete(home: Home, *, rows_only: bool = False) -> bool:
    """Finish an erasure that was interrupted or blocked. False if it still is."""
    # The wait is long, since the holder may be finishing this very erasure in the background.
    with files.FileLock(home.erasure_lock, wait=20), connect(home) as db:
        return _apply_journal(home, db, rows_only=rows_only)


def enforce(home: Home) -> bool:
    """Erase whatever the ledger knows as forgotten, from a database that came from a backup or a dump."""
    if not Ledger(home):
        return True
    with _lock(home), connect(home) as db:
        with reading(db):
            selection = select.by_ledger(db, Ledger(home))
        _write_journal(home, selection, "again, after a restore")
        return _apply_journal(home, db)


def schedule_reapply(home: Home) -> None:
    """Have the next command do `enforce`, should this one be killed. Call it before the database is in place."""
    if Ledger(home):
        files.write_atomically(ledger.unfinished_path(home), b"")


def lift(home: Home) -> None:
    """Let forgotten things be learned again. Nothing comes back by itself."""
    with _lock(home), connect(home) as db:
        _apply_journal(home, db)
        with writing(db):
            audit.note(db, "owner", "forget", "lifted")
        shutil.rmtree(ledger.folder(home), ignore_errors=True)


def erase_from_transcripts(home: Home) -> None:
    """Take whatever the ledger knows as forgotten out of every fallback transcript."""
    banned = Ledger(home)
    for key in transcript.sizes(home):
        transcript.erase(home, key, lambda record: recording.is_forgotten(banned, record))


def _choose(home: Home, db: sqlite3.Connection, kind: str, value: str) -> Selection:
    for key in unfinished.unfinished(home, db):
        recording.catch_up(home, db, key)
    with reading(db):
        return select.choose(db, kind, value)


def _write_journal(home: Home, selection: Selection, kind: str) -> None:
    """Commit to the erasure, which will now be completed whatever happens. The journal holds keys, and no text."""
    places = {place: sorted(keys) for place, keys in selection.places.items() if keys}
    # A list's entry is text, and a gap's key can be a declined topic, so these are noted by their checksums.
    for place in ("gaps", *text_columns.LISTS):
        places[place] = [_checksum(key) for key in selection[place]]
    Ledger(home).add(selection.banned_phrases, selection.banned_items)
    files.write_atomically(ledger.unfinished_path(home), json.dumps({"kind": kind, "places": places}).encode())


def _apply_journal(home: Home, db: sqlite3.Connection, *, rows_only: bool = False) -> bool:
    """Do what the journal still lists, and return whether the erasure is complete."""
    if not ledger.is_unfinished(home):
        return True
    try:
        journal = json.loads(Path(ledger.unfinished_path(home)).read_bytes())
    except ValueError:  # It names no rows, so they are found by their fingerprints.
        with reading(db):
            _write_journal(home, select.by_ledger(db, Ledger(home)), "again, from the fingerprints")
        return _apply_journal(home, db, rows_only=rows_only)
    if journal["places"] is not None:
        _erase_rows(db, journal["kind"], journal["places"])
        files.write_atomically(ledger.unfinished_path(home), json.dumps({**journal, "places": None}).encode())
    if rows_only:
        index.discard(home)
        publish.refresh(home, db)
        return False
    erase_from_transcripts(home)
    index.discard(home)
    shutil.rmtree(home.copies, ignore_errors=True)
    refresh_derived(home, db)
    refresh_tally(home)
    try:
        for folder in (home.db, home.model, home.transcripts):
            files.remove_abandoned(folder, older_than_seconds=0)
    except PermissionError:  # Windows cannot delete the scratch file of a running import.
        return False
    if not _scrub(db) or os.path.exists(home.copies):
        return False
    files.remove(ledger.unfinished_path(home))
    return True


def _erase_rows(db: sqlite3.Connection, kind: str, places: dict[str, list[Any]]) -> None:
    session_ids = places.get(SESSION_SUMMARIES, [])
    with writing(db):
        gap_keys = [key for (key,) in db.execute("SELECT key FROM gaps")]
        named = {"gaps": _with_checksums(gap_keys, places["gaps"])}
        for place in text_columns.LISTS:
            named[place] = _with_checksums(text_columns.entries(db, place), places.get(place, []))
        subjects.withdraw_page_words(db, places.get("observations", []))
        for place, keys in {**places, **named}.items():
            text_columns.erase(db, place, keys)
        for session_id in session_ids:
            session_table.rewrite(db, session_id, finalize.summary_of(db, session_id))
        session_tags.store(db, session_tags.of_sessions(db, session_ids))
        meta.put(db, MetaKey.TODAY, {})  # It holds the ids of messages, which new ones may be given.
        meta.count_up(db, MetaKey.REWRITES)
        meta.touch_model(db)
        audit.note(db, "owner", "forget", f"{kind}: {len(places.get('messages', []))} messages")


def _checksum(key: str) -> int:
    return crc32(key.encode(errors="replace"))


def _with_checksums(keys: list[str], checksums: list[int]) -> list[str]:
    wanted = set(checksums)
    return [key for key in keys if _checksum(key) in wanted]


def _scrub(db: sqlite3.Connection) -> bool:
    """Rewrite the file and empty its write-ahead log, where deleted text lingers. False if a reader prevents it."""
    db.execute(f"PRAGMA busy_timeout = {_READER_WAIT_MS}")
    try:
        db.execute("VACUUM")
    except sqlite3.OperationalError as error:
        if "locked" not in str(error):
            raise
        return False
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _lock(home: Home) -> files.FileLock:
    return files.FileLock(home.erasure_lock)
