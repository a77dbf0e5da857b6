"""Markdown notes, from any editor, Obsidian, Logseq, Bear or Notion."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.importers import documents, markdown_text, places
from digital_twin.importers.entries import Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.markdown import Note

_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd"})
_NOTION_PROPERTIES = re.compile(r"(# .*\n\n)((?:[^:\n]{1,40}: .*(?:\n|\Z)){2,})(?=\n|\Z)")


def recognises(file: File) -> bool:
    return file.suffix in _SUFFIXES and bool(file.head) and not documents.is_licence(file)


def read(file: File, options: Options) -> Iterator[Item]:
    note = documents.read_note(file)
    if {"templates", "_templates"} & set(file.name.lower().split("/")) or "excalidraw_plugin" in note.fields:
        yield Skipped("template or drawing")
        return
    if places.is_notion_page(file.stem) and (top := _NOTION_PROPERTIES.match(note.body)):
        yield Skipped("properties of a Notion page")
        properties = (line.partition(": ") for line in top[2].splitlines())
        note = Note({name.lower(): [value] for name, _, value in properties}, top[1] + note.body[top.end() :])
    yield from documents.note_entries(file, note, *markdown_text.outline(note.body))
