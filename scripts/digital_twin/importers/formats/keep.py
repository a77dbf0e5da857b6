"""Google Keep, from Takeout: one JSON file for each note."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.importers import documents, times
from digital_twin.importers.entries import OWNER, Item, Options, Skipped
from digital_twin.importers.files import File

_FIELD = re.compile(r'(?<!\\)"(isTrashed|isArchived|textContent|listContent|(?:userEdited|created)TimestampUsec)"\s*:')


def recognises(file: File) -> bool:
    if file.suffix != ".json" or not file.head.lstrip().startswith("{"):
        return False
    fields = set(_FIELD.findall(file.head))
    return len(fields) >= 2 and bool(fields & {"isTrashed", "userEditedTimestampUsec", "createdTimestampUsec"})


def companions(file: File) -> list[str]:
    return [f"{file.stem}.html", "Labels.txt"]


def read(file: File, options: Options) -> Iterator[Item]:
    note = file.read_json()
    if note.get("isTrashed"):
        yield Skipped("deleted note")
        return
    text = note.get("textContent") or "\n".join(item.get("text", "") for item in note.get("listContent") or ())
    created = note.get("createdTimestampUsec")
    about = documents.About(
        author=documents.UNKNOWN if note.get("sharees") else OWNER,  # A shared note does not say who wrote what.
        title=note.get("title") or "",
        time=times.from_epoch(created or note.get("userEditedTimestampUsec")),
        conversation=str(created or ""),
    )
    yield from documents.notebook_entries(about, [("", text.replace("\r\n", "\n"))])
