"""Tell what someone typed from what WhatsApp wrote in its place, and from what they passed on."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.importers import chat
from digital_twin.importers.entries import Entry, Item, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.formats.whatsapp.headers import MARKS, PASTED, UNMARKED

_PLACEHOLDERS = {
    phrase.casefold(): reason
    for name, reason in (("media", chat.NO_TEXT), ("deleted", chat.DELETED), ("placeholder", chat.NOTICE))
    for phrase in chat.phrases(f"whatsapp_{name}")
}
_UNUSUAL = re.compile(f"[<>(\\[:\n{MARKS}]")
_NOTICE = re.compile(chat.any_phrase("whatsapp_notice"))
_FORWARDED = re.compile(rf"\u200e?\[{chat.any_phrase('forwarded')}\]\s*|\u200e{chat.any_phrase('forwarded')}\n")
_EDITED = re.compile(rf"(?:\u200e<[^<>\n]+>|<{chat.any_phrase('whatsapp_edited')}\.?>)$", re.IGNORECASE)
_ATTACHED = rf"\({chat.any_phrase('whatsapp_attached')}\)"
_ANDROID_FILE = re.compile(rf"(.+\.\w{{0,5}}) {_ATTACHED}|([A-Z]{{3}}-\d{{8}}-WA\d+\.\w*) \(.+\)", re.IGNORECASE)
_IOS_FILE = re.compile(r"<[^<>:\n]{1,30}: ?\u200e?(\d{8}-[^<>\n]{1,255})>")
_IOS_DOCUMENT = re.compile(
    r".+\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|txt|md|csv|rtf|zip|vcf|epub|ics)(?: • .*)?|.+ • \d+ \S+"
)
_BRACKETED = re.compile(r"<[^\W\da-z][^<>\n]{2,60}>")  # such as <Media omitted>, in a language that is not listed
_LOCATION = re.compile(
    r"(?:.{1,200}\n){0,2}.{1,200}: https?://(?:maps\.google\.com/\?q=-?\d[\d.,-]+|foursquare\.com/v/\w+)"
)
_POLL = re.compile(r"[^\n:a-z]{2,20}:\n.+(?:\n+[^\n:a-z]{2,20}: .*\([^()\n]{1,40}\))+")
_ANDROID_FILE_NAME = re.compile(rf": [{MARKS}]?([^:\n]{{1,255}}?) {_ATTACHED}")


def attachments(file: File) -> set[str]:
    return chat.scan(file, _IOS_FILE) | chat.scan(file, _ANDROID_FILE_NAME, re.compile(_ATTACHED))


def is_plain(body: str) -> bool:
    """Say whether a body is only what its sender typed. It is a quick test, which most messages pass."""
    return not (_UNUSUAL.search(body) or _placeholder(body) or _NOTICE.match(body))


def items(entry: Entry, *, is_ios: bool, has_attachment: bool) -> Iterator[Item]:
    body = entry.text.replace("\r\n", "\n")
    forwarded = _FORWARDED.match(body)
    typed = _typed(body[forwarded.end() :] if forwarded else body, is_ios, has_attachment)
    if isinstance(typed, Skipped):
        yield typed
    elif forwarded:
        yield chat.borrowed(entry, chat.FORWARDED, typed)
    else:
        said, *pasted = PASTED.split(typed)
        if said.strip():
            yield from chat.without_quotes(entry._replace(text=said.strip()))
        for author, text in zip(pasted[::2], pasted[1::2]):
            yield chat.borrowed(entry, author, text.strip()) if text.strip() else chat.NO_TEXT


def _typed(body: str, is_ios: bool, has_attachment: bool) -> str | Skipped:
    body, files = _IOS_FILE.subn("", body)
    body = _EDITED.sub("", body).rstrip()
    if is_ios and has_attachment and not files and "\u200e" in body:
        caption, _, omitted = body.rpartition("\u200e")  # such as "image omitted"
        body, files = caption + "\n" + omitted.partition("\n")[2], 1
    elif is_ios and not files and body.startswith("\u200e") and not _BRACKETED.match(body, 1):
        return _placeholder(body.translate(UNMARKED)) or chat.NOTICE
    body = body.translate(UNMARKED).strip()
    first, _, caption = body.partition("\n")
    first = first.strip()
    if files and _IOS_DOCUMENT.fullmatch(first):
        body = caption
    elif attached := _ANDROID_FILE.fullmatch(first):
        name, _, rest = caption.partition("\n")  # A document's name is repeated where a caption would be.
        is_name = name and (name in (attached[1] or "", (attached[1] or "").rpartition(".")[0]))
        body = rest if is_name or _IOS_DOCUMENT.fullmatch(name) else caption
    elif first.startswith("<") and (_placeholder(first) or _is_bracketed_phrase(first)):
        body = caption
    elif _NOTICE.match(body) or _LOCATION.fullmatch(body) or _POLL.fullmatch(body):
        return chat.NOTICE
    return _placeholder(body) or body.strip() or chat.NO_TEXT


def _is_bracketed_phrase(line: str) -> bool:
    return bool(_BRACKETED.fullmatch(line)) and (" " in line or not line.isascii())


def _placeholder(body: str) -> Skipped | None:
    return _PLACEHOLDERS.get(body.rstrip(".。").casefold())
