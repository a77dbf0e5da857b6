"""The `sources` table: what was imported and how, and what the owner keeps out of the voice."""

from __future__ import annotations

import json
import sqlite3
from typing import Any

from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import MetaKey


def find(db: sqlite3.Connection, path: str, kind: str = "import") -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute("SELECT * FROM sources WHERE kind = ? AND path = ?", (kind, path)).fetchone()
    return row


def remember(db: sqlite3.Connection, path: str, formats: str, options: dict[str, Any], kind: str = "import") -> int:
    """Its fingerprint stays empty until `mark_read`, so that an interrupted import is read again."""
    row = find(db, path, kind)
    source_id = meta.new_id(db, "sources") if row is None else int(row["id"])
    db.execute(
        "INSERT INTO sources (id, kind, path, format, options, added_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
        " ON CONFLICT (id) DO UPDATE SET format = ?4, options = ?5, fingerprint = NULL",
        (source_id, kind, path, formats, json.dumps(options, ensure_ascii=False), clock.now()),
    )
    return source_id


def mark_read(db: sqlite3.Connection, source_id: int, fingerprint: str | None) -> None:
    db.execute("UPDATE sources SET fingerprint = ?, read_at = ? WHERE id = ?", (fingerprint, clock.now(), source_id))


def imported(db: sqlite3.Connection) -> list[sqlite3.Row]:
    return db.execute("SELECT * FROM sources WHERE kind = 'import' ORDER BY id").fetchall()


def listing(db: sqlite3.Connection) -> list[dict[str, Any]]:
    counts = db.execute(
        f"SELECT source_id, count(*), sum(own), sum({in_voice(db)}) FROM messages WHERE source_id GROUP BY 1"
    )
    by_source = {source_id: numbers for source_id, *numbers in counts}
    return [
        {
            **{name: row[name] for name in ("id", "path", "format", "read_at")},
            **dict(zip(("messages", "own", "in_voice"), by_source.get(row["id"], (0, 0, 0)))),
        }
        for row in imported(db)
    ]


def voice_exclusions(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """Each has a `source`, `since` and `until`; None stands for any."""
    exclusions: list[dict[str, Any]] = meta.get(db, MetaKey.VOICE_EXCLUSIONS, [])
    return exclusions


def set_voice(db: sqlite3.Connection, source_id: int | None, since: str | None, until: str | None, on: bool) -> None:
    """Switching on lifts the exclusions that agree with every part named."""
    rule = {"source": source_id, "since": since, "until": until}
    named = {key: value for key, value in rule.items() if value is not None or not on}
    others = [each for each in voice_exclusions(db) if not named.items() <= each.items()]
    meta.put(db, MetaKey.VOICE_EXCLUSIONS, others if on else [*others, rule])
    meta.count_up(db, MetaKey.REWRITES)


def in_voice(db: sqlite3.Connection) -> str:
    """An SQL condition on `messages`. Only whole numbers are written into it."""
    day = "CAST(replace(substr(written_at, 1, 10), '-', '') AS INTEGER)"
    conditions = ["voice", PUBLIC.sql()]
    for rule in voice_exclusions(db):
        parts = [f"source_id IS {int(rule['source'])}"] if rule["source"] else []
        for bound, operator in ((rule["since"], ">="), (rule["until"], "<=")):
            parts += [f"coalesce({day} {operator} {int(bound.replace('-', ''))}, 0)"] if bound else []
        conditions.append(f"NOT ({' AND '.join(parts)})")
    return f"({' AND '.join(conditions)})"
