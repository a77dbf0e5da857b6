"""Settings and counters, kept in the `meta` table."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.store.kinds import MetaKey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def get(db: sqlite3.Connection, key: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    try:
        return default if row is None else json.loads(str(row[0]))
    except ValueError as error:
        raise sqlite3.DatabaseError(f"malformed setting {key}") from error


def put(db: sqlite3.Connection, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, json.dumps(value, ensure_ascii=False)))


def count_up(db: sqlite3.Connection, key: str) -> int:
    number = int(get(db, key, 0)) + 1
    put(db, key, number)
    return number


def new_id(db: sqlite3.Connection, table: str, *, count: int = 1) -> int:
    """The first of `count` ids that no row has ever had. SQLite alone would reuse those of deleted rows."""
    highest = db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0]
    last = int(max(highest, get(db, f"last_id:{table}", 0)))
    put(db, f"last_id:{table}", last + count)
    return last + 1


def owner_name(db: sqlite3.Connection) -> str | None:
    name: str | None = get(db, MetaKey.OWNER_NAME)
    return name


def revision(db: sqlite3.Connection) -> int:
    """Rises whenever the exported model may have changed, so that an unchanged one need not be scored again."""
    return int(get(db, MetaKey.REVISION, 0))


def touch_model(db: sqlite3.Connection) -> None:
    count_up(db, MetaKey.REVISION)
