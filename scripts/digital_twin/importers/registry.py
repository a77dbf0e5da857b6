"""The protocol that every format's module meets, and the order in which they look at a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from digital_twin.importers.entries import Item, Options
from digital_twin.importers.files import File

# The first to recognise a file reads it, so the more particular come first.
FORMATS = (
    "docx",
    "xlsx",
    "pdf",
    "mail",
    "ics",
    "captions",
    "twitter",
    "codex",
    "claude_code",
    "cursor",
    "gemini",
    "chatgpt",
    "claude",
    "telegram",
    "messenger",
    "slack",
    "discord",
    "mastodon",
    "limitless",
    "fhir",
    "whatsapp",
    "rows",
    "html",
    "markdown",
    "plain_text",
)


class Importer(Protocol):
    def recognises(self, file: File) -> bool:
        """By content, from `file.head` where it can."""

    def read(self, file: File, options: Options) -> Iterator[Item]:
        """A record that cannot be read is a Skipped, and the rest goes on. Raises BadFile when it cannot."""


@cache
def importer(name: str) -> Importer:
    return cast(Importer, import_module(f"digital_twin.importers.formats.{name}"))


def recognise(file: File) -> str | None:
    return next((name for name in FORMATS if importer(name).recognises(file)), None)


def companions(name: str, file: File) -> Iterable[str]:
    """What else belongs to the file's export, and must not be read as a document of the owner's.

    A module may define `companions(file)`. It gives paths from the file's folder; one ending in "/" is a whole folder,
    and one such as "file-*" or "file_*" is every file whose name starts with that word.
    """
    named: Iterable[str] = getattr(importer(name), "companions", lambda file: ())(file)
    return named
