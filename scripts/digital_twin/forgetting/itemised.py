"""The rows of a preview for the page: by what they say and not by their ids, a batch at a time."""

from __future__ import annotations

import sqlite3
from typing import TypedDict

from digital_twin.forgetting import previews
from digital_twin.forgetting.selection import Selection, rows
from digital_twin.recall.excerpts import excerpt, split_at_matches
from digital_twin.sessions.live_message import OWNER
from digital_twin.store import meta
from digital_twin.text import counted

_BATCH = 50
_EXCERPT_CHARS = 200
_SHOWN_COLUMNS = {
    "messages": ("text",),
    "observations": ("value",),
    "tasks": ("title", "body"),
    "trials": ("question",),
    "candidates": ("value",),
    "sessions": ("title",),
    "sources": ("path",),
}
_NOUNS = {"observations": "observation", "sessions": "session", "sources": "source", "audit": "audit record"}


class Item(TypedDict):
    speaker: str | None
    time: str | None
    pieces: list[str]


class Group(TypedDict):
    table: str
    total: int
    items: list[Item]


class Itemised(TypedDict):
    groups: list[Group]
    others: list[str]  # what is no row, such as a title or a setting


def going(db: sqlite3.Connection, selection: Selection, phrase: str, offset: int) -> Itemised:
    fields = [
        f"{line.rpartition(' of ')[0]} of {counted(len(ids), _NOUNS[table])}"
        for line, table, ids in previews.emptied_fields(db, selection)
    ]
    return {"groups": _groups(db, selection, phrase, offset), "others": [*previews.entries(db, selection), *fields]}


def staying(db: sqlite3.Connection, selection: Selection, related: Selection, phrase: str, offset: int) -> Itemised:
    groups = _groups(db, related, phrase, offset)
    return {"groups": groups, "others": list(previews.lasting_settings(db, selection))}


def _groups(db: sqlite3.Connection, selection: Selection, phrase: str, offset: int) -> list[Group]:
    return [
        {
            "table": table,
            "total": len(ids),
            "items": [_item(db, table, row, phrase) for row in rows(db, table, ids[offset : offset + _BATCH])],
        }
        for table in _SHOWN_COLUMNS
        if (ids := sorted(selection[table]))
    ]


def _item(db: sqlite3.Connection, table: str, row: sqlite3.Row, phrase: str) -> Item:
    text = " ".join(filter(None, (row[column] for column in _SHOWN_COLUMNS[table])))
    item: Item = {
        "speaker": None,
        "time": None,
        "pieces": split_at_matches(excerpt(text, phrase, _EXCERPT_CHARS), phrase),
    }
    if table == "messages":
        item["speaker"] = (meta.owner_name(db) or OWNER) if row["speaker"] == OWNER else row["speaker"]
        item["time"] = row["written_at"]
    elif table == "sessions":
        item["time"] = row["started_at"]
    return item
