"""HTML: exported notes, saved pages and mail bodies."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin import decoding
from digital_twin.importers import documents, times
from digital_twin.importers.entries import OWNER, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.html_text import Page

_START = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html|head|body|div|p|meta)[\s>]", re.IGNORECASE)
_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
_CHAT_EXPORT = re.compile(r"var jsonData\b|ChatGPT Data Export|data-message-author-role=|class=\"hChatLog")
# Telegram, Facebook and Instagram, DiscordChatExporter.
_CHAT_CLASSES = frozenset({"from_name", "_a6-g", "_a6-h", "_2lej", "_2lek", "chatlog", "chatlog__message"})
_TURN_CLASS = re.compile(r"(?:^|[-_])(?:message|msg|sender|speaker|bubble)(?:$|[-_])")
_SAVED = re.compile(r"saved from url=|saved with singlefile|rel=.?canonical|netscape-bookmark|mdl-grid", re.IGNORECASE)
_WEB_TAGS = frozenset({"script", "nav", "form", "iframe", "link", "footer"})


def recognises(file: File) -> bool:
    if file.suffix in (".html", ".htm", ".xhtml"):
        return bool(file.head)
    return file.suffix in ("", ".txt") and bool(_START.match(file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    if _CHAT_EXPORT.search(file.head):
        raise documents.chat_refusal()
    markup = _markup(file)
    page = Page(markup, mark_quotes=True)
    turns = max((count for name, count in page.classes.items() if _TURN_CLASS.search(name)), default=0)
    if turns >= 2 or page.classes.keys() & _CHAT_CLASSES or _CHAT_EXPORT.search(markup):
        raise documents.chat_refusal()
    if page.meta.get("written_by") == "twin":
        yield Skipped("written by the twin")
        return
    is_from_the_web = page.tags.keys() & _WEB_TAGS or _SAVED.search(markup) or any(":" in name for name in page.meta)
    author = page.meta.get("author", "").strip() or (documents.UNKNOWN if is_from_the_web else OWNER)
    dates = (page.meta.get(name) for name in ("article:published_time", "date", "created"))
    time = next(filter(None, map(times.from_iso, dates)), None)
    yield from documents.entries(file, documents.About(author, page.meta.get("og:title", ""), time), page.sections())


def _markup(file: File) -> str:
    declared = _CHARSET.search(file.head_bytes)
    if declared is None or declared[1].lower().startswith(b"utf"):
        return file.read_text()
    return decoding.decode(file.read_bytes(), declared[1].decode())
