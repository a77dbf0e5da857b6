"""Tell the owner all that an erasure takes, and all that it leaves."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TypedDict

from digital_twin import markdown
from digital_twin.errors import TwinError
from digital_twin.forgetting import matching
from digital_twin.forgetting.selection import Selection, rows
from digital_twin.knowledge import extract, folders
from digital_twin.store import meta, text_columns
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind, MetaKey
from digital_twin.store.text_columns import Matcher
from digital_twin.text import clip, compact, counted, whole_characters

_NOT_REACHED = (
    "your backups",
    "the original exports",
    "files in workspace/, .claude/ and knowledge folders",
    "the client's own transcripts and history, under ~/.claude/",
    "whatever a model's provider has kept",
)
_LLM_LOG = "the log of prompts that `llm` keeps outside the home unless given --no-log (`llm logs path` says where)"
_COUNTED_TABLES = ("messages", "observations", "candidates", "gaps", "trials", "tasks", "sessions", "sources")
_SHOWN_ROWS = 12  # of each table. The rest are named by their ids.
_LINE_CHARS = 100
# What to call a row of each table, and what to show of it.
_ROW_LINES = {
    "messages": ("message {id}, {speaker}", "{text}"),
    "observations": ("observation {id}", "{value}"),
    "tasks": ("{kind} {id}", "{title} {body}"),
    "trials": ("trial {id}", "{question}"),
    "candidates": ("candidate {id}", "{value}"),
    "sessions": ("session {id}", "{name}"),
    "sources": ("source {id}", "{path}"),
}
_ENTRY_LINES = {
    text_columns.NAMES: "a name among your aliases, merged people or recipients",
    text_columns.PROJECTS: "capture, which ends in",
    text_columns.QUESTIONS: "a question of your questionnaire",
}
_FIELD_LINES = {
    "observations.also": "the search words of observation",
    "sessions.title": "the title of session",
    "sessions.summary": "the summary of session",
    "sessions.agent_summary": "the agent's summary of session",
    "sessions.tags": "the tags of session",
    "sources.path": "the path, which `twin refresh` needs, of source",
    "audit.subject": "the subject of audit entry",
}
_LASTING_SETTINGS = {
    MetaKey.OWNER_NAME: "your own name",
    MetaKey.KNOWLEDGE_FOLDERS: "the path of a knowledge folder",
    MetaKey.CONNECTED: "the path of a connected project",
}


class ForgetPreview(TypedDict):
    erases: dict[str, int]  # how many rows go, by table
    samples: list[str]  # what goes
    kept_copies: list[str]  # what is in db/copies/, all of which goes too
    stays: list[str]  # what is related, and is not erased
    files: list[str]  # the owner's files that hold it, which are never changed
    not_reached: list[str]


def describe(home: Home, db: sqlite3.Connection, selection: Selection, staying: Selection) -> ForgetPreview:
    is_banned = matching.whole_words(selection.banned_phrases)

    def mentions_it(text: str) -> bool:
        return is_banned(text) or bool(selection.is_related and selection.is_related(text))

    return {
        "erases": {table: len(selection[table]) for table in _COUNTED_TABLES},
        "samples": list(_going(db, selection)),
        "kept_copies": sorted(os.listdir(home.copies)) if os.path.isdir(home.copies) else [],
        "stays": list(_staying(db, selection, staying)),
        "files": sorted({*_files_behind(home, db, selection), *_files_holding(home, selection, mentions_it)}),
        "not_reached": [*_NOT_REACHED, *_logs_of_models(db)],
    }


def entries(db: sqlite3.Connection, selection: Selection) -> Iterator[str]:
    """Yield the questions, topics and settings that go."""
    for key, kind, text in db.execute("SELECT key, kind, text FROM gaps"):
        if key in selection["gaps"]:
            yield f"{'declined topic' if kind == 'topic' else 'gap'}: {clip(text or key, _LINE_CHARS)}"
    for place, line in _ENTRY_LINES.items():
        for entry in sorted(selection[place].intersection(text_columns.entries(db, place))):
            yield f"{line}: {clip(entry, _LINE_CHARS)}"


def emptied_fields(db: sqlite3.Connection, selection: Selection) -> Iterator[tuple[str, str, list[int]]]:
    """Yield each field that goes from rows that stay: what to call it, its table, and the ids of those rows."""
    for place, line in _FIELD_LINES.items():
        table, _, column = place.partition(".")
        if filled := [row["id"] for row in rows(db, table, selection[place] - selection[table]) if row[column]]:
            yield line, table, filled


def related(db: sqlite3.Connection, selection: Selection) -> Selection:
    """Return what stays: what looks like the forgotten thing, what an erased claim quoted, claims that lose a quote."""
    near = Selection()
    if selection.is_related:
        near.add_matches(db, selection.is_related)
    for observation_id, message_id, kind in db.execute("SELECT observation_id, message_id, kind FROM evidence"):
        if kind != "measured" and (observation_id in selection["observations"] or message_id in selection["messages"]):
            near["observations"].add(observation_id)
            near["messages"].add(message_id)
    for newer_id, older_id in db.execute("SELECT from_id, to_id FROM links WHERE kind = 'supersedes'"):
        if not selection["observations"].isdisjoint((newer_id, older_id)):
            near["observations"].update((newer_id, older_id))
    return Selection(
        {table: near[table] - selection[table] for table in ("messages", "observations", "tasks", "trials")}
    )


def lasting_settings(db: sqlite3.Connection, selection: Selection) -> Iterator[str]:
    is_banned = matching.whole_words(selection.banned_phrases)
    for key, line in _LASTING_SETTINGS.items():
        if is_banned(text_columns.strings_in(compact([meta.get(db, key)]))):
            yield line


def _going(db: sqlite3.Connection, selection: Selection) -> Iterator[str]:
    for table in _ROW_LINES:
        yield from _row_lines(db, table, selection[table])
    yield from entries(db, selection)
    for line, _, ids in emptied_fields(db, selection):
        yield f"{line} {_ranges(ids)}"


def _staying(db: sqlite3.Connection, selection: Selection, staying: Selection) -> Iterator[str]:
    for table in _ROW_LINES:
        yield from _row_lines(db, table, staying[table])
    yield from lasting_settings(db, selection)


def _row_lines(db: sqlite3.Connection, table: str, ids: set[int]) -> Iterator[str]:
    name, content = _ROW_LINES[table]
    in_order = sorted(ids)
    for row in rows(db, table, in_order[:_SHOWN_ROWS]):
        yield f"{name.format_map(row)}: {clip(content.format_map(row), _LINE_CHARS)}"
    if rest := in_order[_SHOWN_ROWS:]:
        yield f"and {counted(len(rest), 'more ' + table.removesuffix('s'))}: {_ranges(rest)}"


def _ranges(ids: list[int]) -> str:
    """Return ascending ids as "3-7, 12", as far as a few lines hold them."""
    runs = ([each for _, each in run] for _, run in groupby(enumerate(ids), lambda pair: pair[1] - pair[0]))
    return clip(", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs), 1000)


def _files_behind(home: Home, db: sqlite3.Connection, selection: Selection) -> Iterator[str]:
    """Yield the knowledge files, and the exports in the workspace, from which selected messages were read."""
    added = meta.get(db, MetaKey.KNOWLEDGE_FOLDERS, {})
    read_from = db.execute("SELECT id, source_id FROM messages WHERE source_id IS NOT NULL")
    source_ids = {source_id for message_id, source_id in read_from if message_id in selection["messages"]}
    for source in rows(db, "sources", source_ids):
        path = source["path"]
        if source["kind"] == MessageKind.KNOWLEDGE:
            folder, _, within = path.partition("/")
            yield os.path.join(added[folder], within) if folder in added else f"workspace/{path}"
        elif Path(path).is_relative_to(home.workspace):
            yield Path(path).relative_to(home.root).as_posix()


def _files_holding(home: Home, selection: Selection, mentions_it: Matcher) -> Iterator[str]:
    """Yield the files in workspace/ and .claude/ whose name or text mentions it."""
    if not selection.banned_phrases and not selection.is_related:
        return
    for path in (*Path(home.workspace).rglob("*"), *Path(home.root, ".claude").rglob("*")):
        with suppress(OSError, TwinError):  # What cannot be read is not served to an agent either.
            if path.is_file() and (mentions_it(path.stem) or mentions_it(_text_of(path))):
                yield whole_characters(path.relative_to(home.root).as_posix())


def _text_of(path: Path) -> str:
    if path.suffix.lower() in folders.READABLE - folders.TEXT:
        return extract.text(folders.Document(path.name, str(path), path.stat()))
    return markdown.read_text(str(path))


def _logs_of_models(db: sqlite3.Connection) -> Iterator[str]:
    called = db.execute("SELECT DISTINCT subject FROM audit WHERE action = 'model call'")
    programs = {Path(subject).stem.lower() for (subject,) in called}
    if "llm" in programs:
        yield _LLM_LOG
    if programs - {"llm"}:
        yield "whatever the programs that you ran with --with have logged"
