"""HTML: exported notes, saved pages, and what a service sent."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin import decoding
from digital_twin.importers import documents, highlights, times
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
# A Markdown editor adds fonts and scripts to what it exports.
_EDITOR_CLASSES = frozenset({"typora-export", "vscode-body"})
# Microformats describe a call, a contact or a post for other programs, and nobody's notes have them.
_RECEIVED_CLASSES = frozenset({"haudio", "vcard", "h-card", "hentry", "h-entry", "preheader"})
# A recording or a number to ring back, and the ways in which bulk mail is laid out.
_RECEIVED = re.compile(
    r"<audio\b|href=.tel:|<table[^<>]{0,300}role=.presentation|\[if (?:gte )?mso\]|href=[^<>]{0,300}unsubscribe"
    r"|<img[^<>]{0,500}height=.?1[\"' >]",
    re.IGNORECASE,
)
_NOTION_PAGE = re.compile(r"<article id=.[\da-f-]{32,36}. class=.page\b")
_NOTION_CLIP = re.compile(r">(?:URL|Source)</th><td><a ")
# A database row's properties, and a link's preview.
_NOTION_EXTRAS = re.compile(r"<(table|a)\b[^<>]{0,2000}class=.(?:properties|bookmark source)")
_NOTION_INDEX = re.compile(r"<ul id=.id::")
_LOCAL_LINK = re.compile(r"<a [^<>]{0,200}href=.(?!\w+:|#)", re.IGNORECASE)


def recognises(file: File) -> bool:
    if file.suffix in (".html", ".htm", ".xhtml"):
        return bool(file.head)
    return file.suffix in ("", ".txt") and bool(_START.match(file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    if _CHAT_EXPORT.search(file.head):
        raise documents.chat_refusal()
    markup = _markup(file)
    is_notion = bool(_NOTION_PAGE.search(markup))
    page = Page(_without_notion_extras(markup) if is_notion else markup, mark_quotes=True)
    if _is_index(file, markup, page):
        yield Skipped("an export's list of pages")
        return
    turns = max((count for name, count in page.classes.items() if _TURN_CLASS.search(name)), default=0)
    if turns >= 2 or page.classes.keys() & _CHAT_CLASSES or _CHAT_EXPORT.search(markup):
        raise documents.chat_refusal()
    if page.meta.get("written_by") == "twin":
        yield Skipped("written by the twin")
        return
    is_borrowed = _NOTION_CLIP.search(markup) if is_notion else _was_made_by_others(markup, page)
    author = page.meta.get("author", "").strip() or (documents.UNKNOWN if is_borrowed else OWNER)
    dates = (page.meta.get(name) for name in ("article:published_time", "date", "created"))
    time = next(filter(None, map(times.from_iso, dates)), None)
    yield from documents.entries(file, documents.About(author, page.meta.get("og:title", ""), time), page.sections())


def _was_made_by_others(markup: str, page: Page) -> bool:
    has_web_tags = page.tags.keys() & _WEB_TAGS and _EDITOR_CLASSES.isdisjoint(page.classes)
    is_from_the_web = has_web_tags or _SAVED.search(markup) or any(":" in name for name in page.meta)
    is_received = page.classes.keys() & _RECEIVED_CLASSES or _RECEIVED.search(markup)
    return bool(is_from_the_web or is_received or page.classes.keys() & highlights.HTML_CLASSES)


def _is_index(file: File, markup: str, page: Page) -> bool:
    if _NOTION_INDEX.search(markup):
        return True
    if not file.stem.lower().endswith("index"):
        return False
    lines = sum(bool(line) for _, text in page.sections() for line in text.split("\n"))
    return 0 < lines <= 2 * len(_LOCAL_LINK.findall(markup))


def _without_notion_extras(markup: str) -> str:
    kept, start = [], 0
    while (extra := _NOTION_EXTRAS.search(markup, start)) and (end := markup.find(f"</{extra[1]}>", extra.end())) > 0:
        kept.append(markup[start : extra.start()])
        start = end
    return "".join(kept) + markup[start:]


def _markup(file: File) -> str:
    declared = _CHARSET.search(file.head_bytes)
    if declared is None or declared[1].lower().startswith(b"utf"):
        return file.read_text()
    return decoding.decode(file.read_bytes(), declared[1].decode())
