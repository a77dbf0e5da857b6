"""Make a backup fit to go into a home, before any of it does. A kill therefore cannot let a forgotten thing in."""

from __future__ import annotations

import os
import sqlite3
from contextlib import suppress

from digital_twin.backup import archive, encryption, integrity, settings
from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.forgetting import erase
from digital_twin.store import ledger, meta
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey
from digital_twin.store.sqlite_file import open_file
from digital_twin.tasks import one_time_approvals

ID_GAP = 10_000
_COUNTERS = (
    "SELECT key, CAST(value AS INTEGER) FROM meta"
    " WHERE key GLOB 'last_id:*' OR key GLOB 'last_session:*' OR key IN ('revision', 'rewrites')"
)


def verify(path: str, key: encryption.Key, staged: Home) -> archive.Manifest:
    """Unpack the archive into `staged`, in this release's format, and return its manifest."""
    if tool := encryption.tool_of(path):
        plain = os.path.join(staged.root, "decrypted")
        encryption.decrypt(tool, path, key, plain)
        path = plain
    manifest = archive.unpack(path, staged.root)
    try:
        is_intact = os.path.getsize(staged.database) > 0 and integrity.is_intact(staged)
    except StoreUnavailable as error:
        raise TwinError(f"This backup cannot be opened, and nothing was changed. {error}") from error
    if not is_intact:
        raise archive.Unusable("its database is damaged")
    return manifest


def prepare(home: Home, staged: Home) -> bool:
    """Give the staged twin this home's counters and erasures. Return whether the counters could be read."""
    counted = carry_counters(home, staged)
    with connect(staged) as db, writing(db):
        if not counted:
            _skip_ids(home, db)
        db.execute("UPDATE sessions SET claim_token = NULL")
        one_time_approvals.void_given(db)
    ledger.Ledger(staged).absorb(ledger.folder(home))
    if not erase.enforce(staged):
        raise TwinError(f"Another program has opened {staged.database}. Close it and try again.")
    return counted


def carry_counters(home: Home, staged: Home) -> bool:
    """Raise the staged counters to the home's, and return whether those could be read.

    Then no id is given out twice, and nothing takes an older export or index for the present one.
    """
    counters = _counters(home)
    with connect(staged) as db, writing(db):
        for name, value in (counters or {}).items():
            meta.put(db, name, max(value, meta.get(db, name, 0)))
        meta.count_up(db, MetaKey.REWRITES)
        meta.touch_model(db)
    return counters is not None


def _counters(home: Home) -> dict[str, int] | None:
    if not home.initialised:
        return None if home.has_history else {}
    with suppress(StoreUnavailable, sqlite3.Error, UnicodeDecodeError, TypeError), open_file(home.database) as db:
        return {str(name): int(value) for name, value in db.execute(_COUNTERS)}
    return None


def _skip_ids(home: Home, db: sqlite3.Connection) -> None:
    """Jump every id counter ahead: further each time, since two repairs may start from the same backup."""
    with settings.editing(home) as chosen:
        chosen.id_skips += 1
    numbered = (
        "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND c.name = 'id'"
    )
    for (table,) in db.execute(numbered).fetchall():
        meta.new_id(db, table, count=ID_GAP * chosen.id_skips)
