"""Find and erase text wherever the database can hold it. A test checks this map against the schema."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from typing import Any

from digital_twin.store import meta
from digital_twin.store.kinds import MetaKey, Origin, TaskKind

Matcher = Callable[[str], bool]

# A row goes when any of these columns matches.
ROWS = {
    "messages": ("text", "heading", "speaker", "external_id"),
    "observations": ("trait", "value", "context", "subject", "scope"),
    "candidates": ("trait", "value", "context", "subject", "receipts"),
    "gaps": ("trait", "text"),
    "trials": ("question", "options", "baseline", "prediction", "answer"),
    "tasks": ("title", "body", "details"),
}
# Here the row stays, since others rest on it, and only the column is blanked to this SQL value.
FIELDS = {
    "observations": {"also": "NULL"},
    "candidates": {"also": "NULL"},
    "sessions": {
        "title": "NULL",
        "summary": "NULL",
        "agent_summary": "NULL",
        "tags": "'[]'",
        "key": "'forgotten:' || id",
    },
    "sources": {"path": "'(forgotten ' || id || ')'"},
    "audit": {"subject": "'(forgotten)'"},
}
# Lists, from which an entry goes alone. Each entry is its own key.
NAMES = "names"  # the owner's aliases, merged people, recipients, and the names given to an import with --me
PROJECTS = "projects"  # where capture is on
QUESTIONS = "questions"  # of a loaded questionnaire
LISTS = (NAMES, PROJECTS, QUESTIONS)
# An unfinished erasure of the first release may still ask for these to be blanked whole.
LIST_COLUMNS = {"messages.recipients": "NULL", "sources.options": "'{}'"}

# Ids and keys are nobody's words. These columns hold people's text only in the rows that meet the condition.
_IS_NAMED_FREELY = (
    f"origin NOT IN ('{Origin.INTERVIEW}', '{Origin.MEASURED}') AND trait NOT GLOB 'remembered_[0-9]*'"
    " AND trait NOT GLOB 'line_[0-9]*'"
    f" AND trait NOT IN (SELECT trait FROM candidates WHERE origin = '{Origin.INTERVIEW}')"
)
_TEXT_ONLY_WHERE = {
    "messages.speaker": "NOT own AND kind NOT IN ('event', 'health')",
    "messages.external_id": "kind = 'knowledge'",  # a file's name
    "sessions.key": "key GLOB 'knowledge:*'",
    "observations.trait": _IS_NAMED_FREELY,
    "candidates.trait": _IS_NAMED_FREELY,
    "tasks.title": f"kind != '{TaskKind.CALL}'",  # a tool's name
    "tasks.details": f"kind != '{TaskKind.RECURRENCE}'",  # a schedule
}
_NUMBERED = "|".join(["observation", "round", *(kind for name, kind in vars(TaskKind).items() if name.isupper())])
_AUDITED_ID = re.compile(rf"(?:(?:{_NUMBERED}) )?\d+(?: into \d+)?|\w+: \d+ messages")
_ROLES = ("owner", "assistant", "guest", "unknown")  # That the owner or the agent spoke is no mention of them.
_JSON_COLUMNS = frozenset({"receipts", "options", "details", "tags", "body"})  # A held call's body is JSON.


def matching_places(db: sqlite3.Connection, matches: Matcher) -> dict[str, set[Any]]:
    """Return the keys of what matches, by place: a table for whole rows, "table.column" for one field, or a list."""
    found = {table: set(_matching(db, table, columns, matches)) for table, columns in ROWS.items()}
    for table, fields in FIELDS.items():
        for column in fields:
            found[f"{table}.{column}"] = set(_matching(db, table, (column,), matches))
    exported = meta.get(db, MetaKey.EXPORT)
    found["meta"] = {MetaKey.EXPORT} if any(map(matches, _strings(exported))) else set()
    found[NAMES] = {name for name in entries(db, NAMES) if name not in _ROLES and matches(name)}
    found[PROJECTS] = set(filter(matches, entries(db, PROJECTS)))
    found[QUESTIONS] = {
        item["question"]
        for item in meta.get(db, MetaKey.QUESTIONNAIRE, [])
        if any(map(matches, [item["question"], *item["options"]]))
    }
    return found


def entries(db: sqlite3.Connection, place: str) -> list[str]:
    """Return the entries of one of the LISTS."""
    if place == PROJECTS:
        return list(meta.get(db, MetaKey.CAPTURED, []))
    if place == QUESTIONS:
        return [item["question"] for item in meta.get(db, MetaKey.QUESTIONNAIRE, [])]
    groups = [meta.get(db, MetaKey.OWNER_ALIASES, []), *meta.get(db, MetaKey.PEOPLE, [])]
    groups += map(json.loads, _recipient_lists(db))
    groups += [json.loads(options).get("me", []) for (options,) in db.execute("SELECT options FROM sources")]
    return sorted({name for group in groups for name in group})


def erase(db: sqlite3.Connection, place: str, keys: list[Any]) -> None:
    """Delete the rows or entries, or blank the fields, that `matching_places` found."""
    table, _, column = place.partition(".")
    if not keys:
        return
    if place == NAMES:
        _erase_names(db, set(keys))
    elif place == PROJECTS:
        meta.put(db, MetaKey.CAPTURED, [path for path in entries(db, PROJECTS) if path not in keys])
    elif place == QUESTIONS:
        questionnaire = meta.get(db, MetaKey.QUESTIONNAIRE, [])
        meta.put(db, MetaKey.QUESTIONNAIRE, [item for item in questionnaire if item["question"] not in keys])
    elif column:
        blank = LIST_COLUMNS.get(place) or FIELDS[table][column]
        db.executemany(f"UPDATE {table} SET {column} = {blank} WHERE {_key(table)} = ?", zip(keys))
    else:
        db.executemany(f"DELETE FROM {table} WHERE {_key(table)} = ?", zip(keys))


def strings_in(serialised: str) -> str:
    """Return the strings of a JSON value, whose escapes would hide a phrase. Other text is returned as it is."""
    return "\n".join(_each_string(serialised))


def _each_string(serialised: str) -> list[str]:
    if not serialised.startswith(("[", "{")):
        return [serialised]
    try:
        return list(_strings(json.loads(serialised)))
    except (ValueError, RecursionError):
        return [serialised]


def _recipient_lists(db: sqlite3.Connection) -> list[str]:
    return [listed for (listed,) in db.execute("SELECT DISTINCT recipients FROM messages WHERE recipients IS NOT NULL")]


def _erase_names(db: sqlite3.Connection, names: set[str]) -> None:
    if aliases := meta.get(db, MetaKey.OWNER_ALIASES):
        meta.put(db, MetaKey.OWNER_ALIASES, [alias for alias in aliases if alias not in names])
    if groups := meta.get(db, MetaKey.PEOPLE):
        remaining = [[name for name in group if name not in names] for group in groups]
        meta.put(db, MetaKey.PEOPLE, [group for group in remaining if len(group) > 1])
    shortened = {}
    for listed in _recipient_lists(db):
        if not names.isdisjoint(labels := json.loads(listed)):
            others = [label for label in labels if label not in names]
            shortened[listed] = json.dumps(others, ensure_ascii=False) if others else None
    addressed = db.execute("SELECT id, recipients FROM messages WHERE recipients IS NOT NULL")
    changes = [(shortened[listed], message_id) for message_id, listed in addressed if listed in shortened]
    db.executemany("UPDATE messages SET recipients = ? WHERE id = ?", changes)
    for source_id, stored in db.execute("SELECT id, options FROM sources").fetchall():
        options = json.loads(stored)
        if not names.isdisjoint(options.get("me", [])):
            options["me"] = [name for name in options["me"] if name not in names]
            db.execute("UPDATE sources SET options = ? WHERE id = ?", (json.dumps(options), source_id))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _matching(db: sqlite3.Connection, table: str, columns: tuple[str, ...], matches: Matcher) -> Iterator[Any]:
    judged_speakers = dict.fromkeys(_ROLES, False)  # They repeat a great deal, so each is judged once.

    def holds_match(column: str, value: str) -> bool:
        if column != "speaker":
            return _value_matches(column, value, matches)
        if value not in judged_speakers:
            judged_speakers[value] = matches(value)
        return judged_speakers[value]

    selected = [f"CASE WHEN {_TEXT_ONLY_WHERE.get(f'{table}.{column}', 1)} THEN {column} END" for column in columns]
    for key, *values in db.execute(f"SELECT {_key(table)}, {', '.join(selected)} FROM {table}"):
        if any(holds_match(column, value) for column, value in zip(columns, values) if value):
            yield key


def _value_matches(column: str, value: str, matches: Matcher) -> bool:
    if column == "details" and value.startswith('{"scope": '):  # of an offered rule
        return any(_value_matches("scope", scope, matches) for scope in _each_string(value))
    if column in _JSON_COLUMNS:
        return any(map(matches, _each_string(value)))
    if column == "subject" and _AUDITED_ID.fullmatch(value):
        return False
    if column == "scope":
        return not value.startswith("writing:") and matches(value.partition(":")[2])
    return matches(value.removeprefix("knowledge:") if column == "key" else value)


def _key(table: str) -> str:
    return "key" if table in ("gaps", "meta") else "id"
