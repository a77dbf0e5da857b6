"""The protocol that every format's module meets, and the order in which they look at a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from digital_twin.importers.entries import Item, Options
from digital_twin.importers.files import File
from digital_twin.importers.formats.git import documents as git_documents

# The first to recognise a file reads it, so the more particular come first.
FORMATS = (
    "imessage",
    "sms",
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
    "telegram_html",
    "google_chat",
    "messenger",
    "slack",
    "discord",
    "mastodon",
    "limitless",
    "fhir",
    "evernote",
    "keep",
    "day_one",
    "whatsapp",
    "rows",
    "html",
    "ai_text",
    "text_chat",
    "markdown",
    "plain_text",
)
_DIALECTS = {"rows": "discord_exporter", "whatsapp": "signal"}


class Importer(Protocol):
    def recognises(self, file: File) -> bool:
        """By content, from `file.head` where it can."""

    def read(self, file: File, options: Options) -> Iterator[Item]:
        """A record that cannot be read is a Skipped, and the rest goes on. Raises BadFile when it cannot."""


class _WithDialect:
    """A general format, some of whose files have a reader of their own.

    A stored message is known again by its format's name, so a file that was once read as "rows" must stay "rows".
    """

    def __init__(self, general: Importer, dialect: Importer) -> None:
        self._general, self._dialect = general, dialect

    def recognises(self, file: File) -> bool:
        return self._general.recognises(file)

    def read(self, file: File, options: Options) -> Iterator[Item]:
        return (self._dialect if self._dialect.recognises(file) else self._general).read(file, options)


class _WithHistory:
    """A format of documents, whose passages a repository's history may give to other writers."""

    def __init__(self, plain: Importer) -> None:
        self._plain = plain

    def recognises(self, file: File) -> bool:
        return self._plain.recognises(file)

    def read(self, file: File, options: Options) -> Iterator[Item]:
        return git_documents.traced(file, options, self._plain.read(file, options))


def importer(name: str) -> Importer:
    if name in git_documents.TRACED_FORMATS:
        return _WithHistory(_module(name))
    return _WithDialect(_module(name), _module(_DIALECTS[name])) if name in _DIALECTS else _module(name)


@cache
def _module(name: str) -> Importer:
    return cast(Importer, import_module(f"digital_twin.importers.formats.{name}"))


def recognise(file: File) -> str | None:
    return next((name for name in FORMATS if _module(name).recognises(file)), None)


def companions(name: str, file: File) -> Iterable[str]:
    """What else belongs to the file's export, and must not be read as a document of the owner's.

    A module may define `companions(file)`. It gives paths from the file's folder; one ending in "/" is a whole folder,
    and one such as "file-*" or "file_*" is every file whose name starts with that word.
    """
    named: Iterable[str] = getattr(_module(name), "companions", lambda file: ())(file)
    return named
