"""Find and erase text wherever the database can hold it. A test checks this map against the schema."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterator
from typing import Any

from digital_twin.store import meta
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
# The place of the owner's aliases and of merged people. A name goes alone, and is its own key.
NAMES = "names"
_JSON_COLUMNS = frozenset({"receipts", "options", "details", "recipients", "tags"})


def matching_places(db: sqlite3.Connection, matches: Matcher) -> dict[str, set[Any]]:
    """Return the keys of what matches, by place: a table for whole rows, "table.column" for one field, or NAMES."""
    found = {table: set(_matching(db, table, columns, matches)) for table, columns in ROWS.items()}
    for table, fields in FIELDS.items():
        for column in fields:
            found[f"{table}.{column}"] = set(_matching(db, table, (column,), matches))
    settings = db.execute("SELECT key, value FROM meta")
    found["meta"] = {key for key, value in settings if key in MetaKey.HOLDING_TEXT and matches(strings_in(value))}
    found[NAMES] = set(filter(matches, stored_names(db)))
    return found


def stored_names(db: sqlite3.Connection) -> list[str]:
    """Return the owner's aliases, and every name in a group of merged people."""
    groups = [meta.get(db, MetaKey.OWNER_ALIASES, []), *meta.get(db, MetaKey.PEOPLE, [])]
    return [name for group in groups for name in group]


def erase(db: sqlite3.Connection, place: str, keys: list[Any]) -> None:
    """Delete the rows or names, or blank the fields, that `matching_places` found."""
    table, _, column = place.partition(".")
    if place == NAMES:
        _erase_names(db, set(keys))
    elif column:
        blank = FIELDS[table][column]
        db.executemany(f"UPDATE {table} SET {column} = {blank} WHERE {_key(table)} = ?", zip(keys))
    else:
        db.executemany(f"DELETE FROM {table} WHERE {_key(table)} = ?", zip(keys))


def strings_in(serialised: str) -> str:
    """Return the strings of a JSON value, whose escapes would hide a phrase. Other text is returned as it is."""
    if not serialised.startswith(("[", "{")):
        return serialised
    try:
        return "\n".join(_strings(json.loads(serialised)))
    except (ValueError, RecursionError):
        return serialised


def _erase_names(db: sqlite3.Connection, names: set[str]) -> None:
    if aliases := meta.get(db, MetaKey.OWNER_ALIASES):
        meta.put(db, MetaKey.OWNER_ALIASES, [alias for alias in aliases if alias not in names])
    if groups := meta.get(db, MetaKey.PEOPLE):
        remaining = [[name for name in group if name not in names] for group in groups]
        meta.put(db, MetaKey.PEOPLE, [group for group in remaining if len(group) > 1])


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _matching(db: sqlite3.Connection, table: str, columns: tuple[str, ...], matches: Matcher) -> Iterator[Any]:
    # Labels repeat a great deal, so each is judged once. That the owner or the agent spoke is no mention of them.
    judged_labels = dict.fromkeys(["owner", "assistant", "guest", "unknown"], False)

    def holds_match(column: str, value: str) -> bool:
        if column not in ("speaker", "recipients"):
            return _value_matches(column, value, matches)
        if value not in judged_labels:
            judged_labels[value] = _value_matches(column, value, matches)
        return judged_labels[value]

    selected = ["CASE WHEN NOT own THEN speaker END" if column == "speaker" else column for column in columns]
    for key, *values in db.execute(f"SELECT {_key(table)}, {', '.join(selected)} FROM {table}"):
        if any(holds_match(column, value) for column, value in zip(columns, values) if value):
            yield key


def _value_matches(column: str, value: str, matches: Matcher) -> bool:
    if column in _JSON_COLUMNS:
        return matches(strings_in(value))
    if column == "body":  # A held call's body is JSON, and other tasks' is prose.
        return matches(strings_in(value)) or matches(value)
    return matches(value)


def _key(table: str) -> str:
    return "key" if table in ("gaps", "meta") else "id"
