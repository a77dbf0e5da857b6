"""Markdown as people really save it: its front matter, headings and code."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from digital_twin.decoding import decode
from digital_twin.text import clip, whole_characters

MAX_BYTES = 4 * 2**20
_FRONT = re.compile(r"\s*(?:---|\+\+\+)[ \t]*\n(.*?)^(?:---|\.\.\.|\+\+\+)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"[\"']?(\w[\w -]{0,40}?)[\"']? ?[:=](.*)")
_BLOCK_MARK = re.compile(r"[>|][-+\d]{0,2}")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*")
_HEADING_CHARS = 150


class Note(NamedTuple):
    fields: dict[str, list[str]]  # the lines of each value, by key in lower case
    body: str

    def value(self, key: str) -> str:
        return _unquoted(" ".join(self._lines(key)))

    def items(self, key: str) -> list[str]:
        lines = self._lines(key)
        if len(lines) == 1 and lines[0].startswith("[") and not lines[0].startswith("[["):
            lines = lines[0].strip("[]").split(",")
        return [item for line in lines if (item := _unquoted(line.removeprefix("- ").strip()))]

    def title(self, otherwise: str) -> str:
        headings = (heading for heading, _ in sections(self.body) if heading)
        return clip(self.value("title") or next(headings, otherwise), _HEADING_CHARS)

    def _lines(self, key: str) -> list[str]:
        stripped = map(str.strip, self.fields.get(key, ()))
        return [line for line in stripped if line and not _BLOCK_MARK.fullmatch(line)]


def read(path: str) -> Note:
    return split(read_text(path))


def read_text(path: str) -> str:
    """Return the text in the first MAX_BYTES of a file, with plain newlines."""
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES)
    return plain(decode(data, final=len(data) < MAX_BYTES))


def plain(text: str) -> str:
    return whole_characters(text).replace("\r\n", "\n").replace("\r", "\n")


def split(text: str) -> Note:
    """Part a note's front matter, in YAML or TOML, from its body. A repeated key keeps all its values."""
    front = _FRONT.match(text)
    if front is None:
        return Note({}, text)
    fields: dict[str, list[str]] = {}
    current: list[str] = []
    for line in front[1].split("\n"):
        if field := _FIELD.match(line):
            current = fields.setdefault(field[1].lower().replace("-", "_"), [])
            current.append(field[2])
        elif line.strip() and not line.startswith("#"):
            current.append(line)
    if not fields and front[1].strip():
        return Note({}, text)  # It is prose between two rules.
    return Note(fields, text[front.end() :])


def stamped(text: str, day: str, drew_on: list[str]) -> str:
    """Return the text under front matter that says the twin wrote it, whatever its own front matter claimed."""
    note = split(text)
    fields = {
        "written_by": [" twin"],
        "date": [f" {day}"],
        "drew_on": ["", *(f"  - {json.dumps(each, ensure_ascii=False)}" for each in drew_on)] if drew_on else [" []"],
    }
    fields.update({key: lines for key, lines in note.fields.items() if key not in fields})
    front = "".join(f"{key}:" + "\n".join(lines) + "\n" for key, lines in fields.items())
    return f"---\n{front}---\n\n" + note.body.strip("\n") + "\n"


def lines(body: str) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether it belongs to fenced code."""
    fence = ""
    for line in body.split("\n"):
        mark = _FENCE.match(line)
        yield line, bool(fence or mark)
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence) and line.strip() == mark[1]:
            fence = ""


def sections(body: str) -> list[tuple[str, str]]:
    """Return each heading, which may be empty, with everything under it."""
    found: list[tuple[str, list[str]]] = [("", [])]
    for line, is_code in lines(body):
        under = found[-1][1]
        follows_lone_line = bool(under) and under[-1][:1].isalnum() and not "".join(under[-2:-1]).strip()
        if not is_code and (heading := _HEADING.match(line)):
            found.append((heading[1].rstrip().rstrip("#") if line.rstrip().endswith("##") else heading[1], []))
        elif not is_code and follows_lone_line and _UNDERLINE.fullmatch(line):
            found.append((under.pop(), []))
        else:
            under.append(line)
    return [(clip(heading, _HEADING_CHARS), "\n".join(under).strip()) for heading, under in found]


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "\"'":
        return value
    with suppress(ValueError):
        return whole_characters(json.loads(value))
    return value[1:-1].replace("''", "'")
