"""How something that awaits approval is put to the owner, so that what they read is what they approve."""

from __future__ import annotations

import os
import sqlite3
import unicodedata

from digital_twin.store.home import Home
from digital_twin.tasks import instruction_files, one_time_approvals, task_table

MAX_CHARS = 9000  # what a client shows of a notice


def how_to_approve(row_id: int) -> str:
    return f"Only the owner can approve it, by typing #approve {row_id} or running `twin approve {row_id}`."


def label(row: sqlite3.Row) -> str:
    title = visible(row["title"])
    if row["kind"] == one_time_approvals.STEP:
        return f"step #{row['parent_id']} of “{title}”"
    if row["kind"] == one_time_approvals.CALL:
        return f"a call of {title}"
    every, skill = task_table.detail(row, "every"), visible(task_table.detail(row, "skill"))
    noun = {"agent": "sub-agent", "recurrence": "recurring task"}.get(row["kind"], row["kind"])
    return f"the {noun} “{title}”" + (f" ({every})" if every else f" (for the skill {skill})" if skill else "")


def quoted(home: Home, row: sqlite3.Row, text: str) -> str:
    """Behind a margin, so that no line of the text can pass for the twin's own."""
    place = instruction_files.PLACES.get(row["kind"], "").format(row["title"])
    replacing = f", which would replace {place}" if place and os.path.exists(os.path.join(home.root, place)) else ""
    lines = (f"  | {line}" for line in visible(text).split("\n"))
    return "\n".join([f"#{row['id']} awaits your approval: {label(row)}{replacing}", *lines])


def notice(home: Home, row: sqlite3.Row, text: str) -> str:
    return f"{quoted(home, row, text)}\nType #approve {row['id']} or #reject {row['id']}."


def too_long(row: sqlite3.Row) -> str:
    return f"#{row['id']}, {label(row)}, is too long to show here. Read and approve it with `twin approve {row['id']}`."


def visible(text: str) -> str:
    """With escapes for the characters that could hide or reorder what the owner reads."""
    return "".join(ascii(character)[1:-1] if _is_hidden(character) else character for character in text)


def _is_hidden(character: str) -> bool:
    is_selector = "\U000e0100" <= character <= "\U000e01ef"
    return is_selector or (
        character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    )
