"""The few things that a note says about itself at its top, in YAML or TOML."""

from __future__ import annotations

import re
from typing import NamedTuple

_OPENING = re.compile(r"\s*(---|\+\+\+)[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.|\+\+\+)[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"[\"']?(\w[\w -]{0,40}?)[\"']? ?[:=](.*)")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # left by a terminal, where it would hide a line's first mark
_DECORATION = re.compile(r"[\[\]\"]")


class Note(NamedTuple):
    fields: dict[str, str]  # by key in lower case; a list's items are joined by commas
    body: str


def split(text: str) -> Note:
    text = _COLOUR_CODE.sub("", text)
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return Note({}, text)
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for line in text[opening.end() : closing.start()].split("\n"):
        if field := _FIELD.match(line):
            current = values.setdefault(field[1].lower().replace("-", "_"), [])
        if value := _DECORATION.sub("", field[2] if field else line).strip().removeprefix("- ").strip("' "):
            current.append(value.removeprefix("name: "))
    if not values and current:
        return Note({}, text)
    return Note({key: ", ".join(items) for key, items in values.items()}, text[closing.end() :])
