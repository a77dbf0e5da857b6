"""How something that awaits approval is put to the owner, so that what they read is what they approve."""

from __future__ import annotations

import os
import sqlite3
import unicodedata

from digital_twin.rules import scopes
from digital_twin.store.home import Home
from digital_twin.store.kinds import TaskKind
from digital_twin.tasks import instruction_files, task_table
from digital_twin.tasks.task_table import Task

MAX_CHARS = 9000  # what a client shows of a notice
_NOUNS = {TaskKind.AGENT: "sub-agent", TaskKind.RECURRENCE: "recurring task"}


def how_to_approve(row_id: int) -> str:
    return f"Only the owner can approve it, by typing #approve {row_id} or running `twin approve {row_id}`."


def label(row: Task) -> str:
    """Return a phrase that names the row in a sentence."""
    title = visible(row.title)
    if row.kind == TaskKind.GATE:
        return f"step #{row.parent_id} of “{title}”"
    if row.kind == TaskKind.CALL:
        return f"a call of {title}"
    if row.kind == TaskKind.OFFER:
        return f"the rule “{title}” ({visible(scopes.describe(row.detail('scope')))})"
    named = f"the {_NOUNS.get(row.kind, row.kind)} “{title}”"
    if every := row.detail("every"):
        return f"{named} ({every})"
    if skill := row.detail("skill"):
        return f"{named} (for the skill {visible(skill)})"
    return named


def label_without_ids(db: sqlite3.Connection, row: Task) -> str:
    """Return the label for a reader who is shown no ids: a step has its place in its goal."""
    if row.kind == TaskKind.GATE:
        row = task_table.get(db, row.parent_id)
    if row.kind == TaskKind.STEP:
        return f"step {row.position} of “{visible(task_table.get(db, row.parent_id).title)}”"
    return label(row)


def replacing(home: Home, row: Task) -> str:
    """Return a clause that names the file that approving would replace, if there is one."""
    place = instruction_files.PLACES.get(row.kind, "").format(row.title)
    return f", which would replace {place}" if place and os.path.exists(os.path.join(home.root, place)) else ""


def quoted(home: Home, row: Task, text: str) -> str:
    """Return a heading and the text. The text has a margin, so that no line of it can pass for the twin's own."""
    lines = (f"  | {line}" for line in visible(text).split("\n"))
    return "\n".join([f"#{row.id} awaits your approval: {label(row)}{replacing(home, row)}", *lines])


def notice(home: Home, row: Task, text: str) -> str:
    return f"{quoted(home, row, text)}\nType #approve {row.id} or #reject {row.id}."


def too_long(row: Task) -> str:
    return f"#{row.id}, {label(row)}, is too long to show here. Read and approve it with `twin approve {row.id}`."


def visible(text: str) -> str:
    """Escape the characters that could hide or reorder what the owner reads."""
    return "".join(ascii(character)[1:-1] if _is_hidden(character) else character for character in text)


def _is_hidden(character: str) -> bool:
    is_selector = "\U000e0100" <= character <= "\U000e01ef"
    return is_selector or (
        character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    )
