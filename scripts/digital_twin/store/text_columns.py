"""Find and erase text wherever the database can hold it. A test checks this map against the schema."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterator
from typing import Any

from digital_twin.store.kinds import MetaKey

Matcher = Callable[[str], bool]

# A row goes when any of these columns matches.
ROWS = {
    "messages": ("text", "heading", "speaker", "external_id"),
    "observations": ("trait", "value", "context"),
    "candidates": ("trait", "value", "context", "receipts"),
    "gaps": ("key", "trait", "text"),
    "trials": ("item", "question", "options", "baseline", "prediction", "answer", "predictor"),
    "tasks": ("title", "body", "details"),
}
# Here the row stays, since others rest on it, and only the column is blanked to this SQL value.
FIELDS = {
    "messages": {"recipients": "NULL"},
    "sessions": {
        "title": "NULL",
        "summary": "NULL",
        "agent_summary": "NULL",
        "tags": "'[]'",
        "key": "'forgotten:' || id",
    },
    "sources": {"path": "'(forgotten ' || id || ')'", "options": "'{}'"},
    "audit": {"subject": "'(forgotten)'"},
}
SETTINGS = MetaKey.HOLDING_TEXT
_ONLY_JSON = frozenset({"receipts", "options", "details", "recipients", "tags"})
_JSON_COLUMNS = _ONLY_JSON | {"body"}  # A held call's body is JSON, and other tasks' is prose.


def matching_rows(db: sqlite3.Connection, matches: Matcher) -> dict[str, set[Any]]:
    """Each table's matching rows, by primary key."""
    return {table: set(_matching(db, table, columns, matches)) for table, columns in ROWS.items()}


def matching_fields(db: sqlite3.Connection, matches: Matcher) -> dict[str, set[Any]]:
    """Matching rows by "table.column", and matching settings under "meta"."""
    found = {
        f"{table}.{column}": set(_matching(db, table, (column,), matches))
        for table, columns in FIELDS.items()
        for column in columns
    }
    settings = db.execute(f"SELECT key, value FROM meta WHERE key IN ({','.join('?' * len(SETTINGS))})", SETTINGS)
    return {**found, "meta": {key for key, value in settings if matches(strings_in(value))}}


def erase(db: sqlite3.Connection, place: str, keys: list[Any]) -> None:
    table, _, column = place.partition(".")
    action = f"UPDATE {table} SET {column} = {FIELDS[table][column]}" if column else f"DELETE FROM {table}"
    db.executemany(f"{action} WHERE {_key(table)} = ?", zip(keys))


def strings_in(serialised: str) -> str:
    """JSON escapes line breaks and quotation marks, which would hide a phrase."""

    def walk(value: object) -> Iterator[str]:
        if isinstance(value, (list, dict)):
            for item in value.values() if isinstance(value, dict) else value:
                yield from walk(item)
        elif isinstance(value, str):
            yield value

    try:
        return "\n".join(walk(json.loads(serialised))) if serialised.startswith(("[", "{")) else serialised
    except (ValueError, RecursionError):
        return serialised


def _matching(db: sqlite3.Connection, table: str, columns: tuple[str, ...], matches: Matcher) -> Iterator[Any]:
    # Speakers repeat a great deal. That the owner or the agent spoke is no mention of them.
    judged = dict.fromkeys(["owner", "assistant", "guest", "unknown"], False)
    selected = ["CASE WHEN NOT own THEN speaker END" if column == "speaker" else column for column in columns]
    for key, *values in db.execute(f"SELECT {_key(table)}, {', '.join(selected)} FROM {table}"):
        for column, value in zip(columns, values):
            is_label = column in ("speaker", "recipients")
            verdict = False if not value else judged.get(value) if is_label else None
            if verdict is None:
                verdict = (column in _JSON_COLUMNS and matches(strings_in(value))) or (
                    column not in _ONLY_JSON and matches(value)
                )
                if is_label:
                    judged[value] = verdict
            if verdict:
                yield key
                break


def _key(table: str) -> str:
    return "key" if table in ("gaps", "meta") else "id"
