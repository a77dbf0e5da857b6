"""Day One's JSON export: one file for each journal, whose entries are Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from digital_twin.importers import documents, json_stream, markdown_text, times
from digital_twin.importers.entries import OWNER, Item, Options, Skipped
from digital_twin.importers.files import File

_ENTRIES = re.compile(r'"entries"\s*:\s*\[')
_ENTRY_FIELD = re.compile(r'"(?:creationDate|richText)"\s*:')
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def recognises(file: File) -> bool:
    return file.head.lstrip().startswith("{") and bool(_ENTRIES.search(file.head) and _ENTRY_FIELD.search(file.head))


def companions(file: File) -> list[str]:
    return ["photos/", "videos/", "audios/", "pdfs/"]


def read(file: File, options: Options) -> Iterator[Item]:
    for _, entry in json_stream.values(file, "entries.*"):
        if isinstance(entry, dict) and isinstance(entry.get("text"), str):
            yield from _passages(entry)
        else:
            yield Skipped("journal entry without text")


def _passages(entry: dict[str, Any]) -> Iterator[Item]:
    # As character references, escaped marks cannot be taken for markup.
    body = _ESCAPED.sub(lambda mark: f"&#{ord(mark[1])};", entry["text"].replace("\r\n", "\n"))
    time = times.from_iso(entry.get("creationDate"))
    about = documents.About(OWNER, time=time, conversation=str(entry.get("uuid") or time or ""))
    return documents.notebook_entries(about, *markdown_text.outline(body))
