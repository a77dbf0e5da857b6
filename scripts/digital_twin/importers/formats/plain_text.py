"""Plain text that reads as prose."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.importers import documents
from digital_twin.importers.entries import Item, Options
from digital_twin.importers.files import File

_DATA = re.compile(r"\s*(?:\{\s*[\"}]|\[\s*[\[{\"\]]|<[?!]|<\w[^<>@]{0,200}>\s*<|#!|-----BEGIN |\{\\rtf|%!PS)")
_CODE = re.compile(
    r"(?:import [\w.]+$|from [\w.]+ import |def \w+\(|class \w+[(:]|#include|function\b.*\(|(?:const|let|var) \w+ ="
    r"|[\w.\[\]-]+ ?[=<>~+:]?= ?\S|</?\w+[^<>@]*>$|[\w.]+\(.*\);?$|return\b.*[;)]$|SELECT |CREATE TABLE )"
)
_LOG = re.compile(
    r"\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|\w\[\d+\]:| HTTP/\d|^\W?\d[\d/-]+[T ]\d\d:\d\d:\d\d(?!$)"
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def recognises(file: File) -> bool:
    head = file.head[:8000]
    if file.suffix not in (".txt", ".text", "") or not head.strip():
        return False
    if _DATA.match(head) or len(_CONTROL.findall(head)) > len(head) / 100 or documents.is_licence(file):
        return False
    lines = [line.strip()[:200] for line in head.split("\n") if line.strip()]
    if sum(map(_is_for_machines, lines)) >= len(lines) * 0.4:
        return False
    visible = "".join(head.split())
    is_wordy = sum(character.isalpha() or not character.isascii() for character in visible) > len(visible) / 4
    # Without a suffix it could be any program's file, so it has to hold a sentence.
    return is_wordy and bool(file.suffix or re.search(r"\w \w+ \w+[.!?](?!\S)|。", head))


def read(file: File, options: Options) -> Iterator[Item]:
    note = documents.read_note(file)
    return documents.note_entries(file, note, [("", note.body)])


def _is_for_machines(line: str) -> bool:
    is_token = len(line) > 40 and line.isascii() and " " not in line and not line.startswith(("http", "_", "-", "="))
    return is_token or line.endswith(("{", "}", ");")) or bool(_CODE.match(line) or _LOG.search(line))
