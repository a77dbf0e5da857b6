"""Telegram Desktop's export as HTML: messages.html, messages2.html and so on, of a thousand messages each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from digital_twin.importers import chat, times
from digital_twin.importers.entries import CHAT, Entry, Item, Options, OwnerHint, Skipped
from digital_twin.importers.files import File

_PAGE = re.compile(r"""<div class=["']page_wrap["']""")
_HISTORY = re.compile(r"""<div class=["']history["']""")
_PAGE_NAME = re.compile(r"messages(\d+)\.html")
_DAY_FIRST = re.compile(r"^(\d\d?)\.(\d\d?)\.(\d{4})")
_VIA_BOT = re.compile(r"(.*?) ?via (@\w+)")
_FOLDERS = ("css", "js", "images", "photos", "files", "contacts", "stickers", "video_files", "voice_messages")
_NOT_TYPED = frozenset({"media_wrap", "reply_to", "reactions", "date"})
_NESTING = ("div", "span", "blockquote")
_NO_CHAT = Skipped("page of an export that holds no messages")


@dataclass
class _Message:
    classes: list[str]
    written_time: str = ""
    sender: str = ""
    author: str = ""  # of a forward
    is_forward: bool = False
    said: str = ""
    quoted: str = ""


class _Page(HTMLParser):
    def __init__(self, file: File) -> None:
        super().__init__()
        self.title = ""
        self.messages: list[_Message] = []
        self._inside: list[frozenset[str]] = [frozenset()]  # for each open element, its classes and its ancestors'
        self.feed(file.read_text())
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self._add("\n")
        if tag not in _NESTING:
            return
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        if tag == "blockquote":
            self._add("\n")
            classes = [tag]
        self._inside.append(self._inside[-1].union(classes))
        if "message" in classes:
            self.messages.append(_Message(classes))
        elif "message" in self._inside[-1]:
            message = self.messages[-1]
            message.is_forward |= "forwarded" in classes
            if "date" in classes and not message.written_time:
                message.written_time = attributes.get("title") or ""

    def handle_endtag(self, tag: str) -> None:
        if tag in _NESTING and len(self._inside) > 1:
            self._inside.pop()

    def handle_data(self, data: str) -> None:
        self._add(data if "\n" not in data else re.sub(r"\s*\n\s*", " ", data))

    def _add(self, text: str) -> None:
        inside = self._inside[-1]
        if "page_header" in inside and "text" in inside:
            self.title += text
        if "message" not in inside or inside & _NOT_TYPED:
            return
        message = self.messages[-1]
        if "from_name" in inside and "forwarded" in inside:
            message.author += text
        elif "from_name" in inside:
            message.sender += text
        elif "text" in inside and "blockquote" in inside:
            message.quoted += text
        elif "text" in inside:
            message.said += text


def recognises(file: File) -> bool:
    return bool(_PAGE.search(file.head) and ("<title>Exported Data</title>" in file.head or _HISTORY.search(file.head)))


def companions(file: File) -> Iterator[str]:
    if file.basename == "export_results.html" or re.match(r"(?:Chat|Data)Export_\d", chat.folders(file)[0]):
        yield "./"
    yield from (f"{name}/" for name in _FOLDERS)


def read(file: File, options: Options) -> Iterator[Item]:
    page = _Page(file)
    if not page.messages:
        yield _NO_CHAT
    title = page.title.strip()
    label, senders = "", set()
    for message in page.messages:
        if "service" in message.classes:
            yield chat.NOTICE
            continue
        if message.sender.strip() or "joined" not in message.classes:
            label, bot = _sender_and_bot(message.sender)
        else:
            label, bot = label or _last_sender_before(file), ""
        senders.add(label)
        yield from _items(message, label, bot, title)
    if title in senders and len(others := senders - {title, ""}) == 1:
        yield OwnerHint(others.pop())  # A chat between two people is named after the other one.


def _items(message: _Message, sender: str, bot: str, title: str) -> Iterator[Item]:
    said, quoted = message.said.strip(), message.quoted.strip()
    time = times.from_iso(_DAY_FIRST.sub(r"\3-\2-\1", message.written_time.strip()))
    entry = Entry(CHAT, sender or chat.UNKNOWN, said, time, None if sender else False, title, title or None)
    if message.is_forward or bot:
        text = f"{quoted}\n{said}".strip()
        yield chat.borrowed(entry, message.author.strip() or bot or chat.FORWARDED, text) if text else chat.NO_TEXT
        return
    if quoted:
        yield chat.borrowed(entry, chat.QUOTED, quoted)
    if said or not quoted:
        yield from chat.without_quotes(entry)


def _sender_and_bot(label: str) -> tuple[str, str]:
    name = " ".join(label.split())
    via = _VIA_BOT.fullmatch(name)
    return (via[1], via[2]) if via else (name, "")


def _last_sender_before(file: File) -> str:
    """Return who spoke last on the previous page, for a page that opens with more of their messages."""
    match = _PAGE_NAME.fullmatch(file.basename)
    previous = match and file.near("messages.html" if match[1] == "2" else f"messages{int(match[1]) - 1}.html")
    labels = [message.sender for message in _Page(previous).messages if message.sender.strip()] if previous else []
    return _sender_and_bot(labels[-1])[0] if labels else ""
