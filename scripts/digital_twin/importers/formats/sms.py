"""The XML of Android's "SMS Backup & Restore", with texts, picture messages and group texts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from digital_twin.importers import chat, reactions, times
from digital_twin.importers.entries import CHAT, OWNER, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import MAX_LINE_CHARS, File

_RECEIVED, _SENT = "1", "2"
_SENDER = "137"  # among the addresses of an MMS
_UNSENT = Skipped("draft or message that was never sent")
_ROOT = re.compile(r"\s*(?:<[?!][^<]*)*<(?:smses|allsms)[\s>]")
_CHUNK_CHARS = 2**18
_ATTACHMENT = re.compile(r' data="[A-Za-z0-9+/=&#;\s]{200,}')
# XML forbids control characters and halves of surrogate pairs. The app writes both.
_REFERENCES = re.compile(r"(?:&#(?:\d{1,5}|x[\da-fA-F]{1,4});)+")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PHONE_NUMBER = re.compile(r"\+?[\d\s().-]+")
_TELLING_DIGITS = 9  # One number is written both with and without its country's code.


def recognises(file: File) -> bool:
    return "sms" in file.head and bool(_ROOT.match(file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    names: dict[str, str] = {}
    return reactions.set_apart(_item(record, names) for record in _records(file))


def _item(record: Element, names: dict[str, str]) -> Item:
    """Read one message. `names` gathers the contacts, since a group text does not say which name has which number."""
    box = record.get("type" if record.tag == "sms" else "msg_box")
    if box not in (_RECEIVED, _SENT):
        return _UNSENT
    if not (text := _text(record)):
        return chat.NO_TEXT
    numbers = [number.strip() for number in _value(record, "address").split("~") if number.strip()]
    contact = _value(record, "contact_name")
    if contact.startswith("(") and contact.endswith(")"):  # "(Unknown)", in the phone's language
        contact = ""
    if contact and len(numbers) == 1:
        names[_key(numbers[0])] = contact
    people = tuple(names.get(_key(number), number) for number in numbers)
    entry = Entry(
        kind=CHAT,
        speaker=OWNER,
        text=text,
        time=times.from_epoch(record.get("date")),
        own=True,
        conversation="~".join(sorted(map(_key, numbers))) or chat.UNKNOWN,
        title=contact or ", ".join(people) or None,
    )
    if box == _SENT:
        return entry._replace(recipients=people or None)
    senders = numbers
    if len(numbers) != 1:
        senders = [_value(each, "address") for each in record.iter("addr") if each.get("type") == _SENDER]
    sender = senders[0] if senders else ""
    return entry._replace(speaker=names.get(_key(sender), sender) or chat.UNKNOWN, address=sender or None, own=False)


def _text(record: Element) -> str:
    if record.tag == "sms":
        return _value(record, "body").strip()
    typed = [part for part in record.iter("part") if part.get("ct", "").lower().startswith("text/plain")]
    return "\n".join(_value(part, "text") for part in typed if part.get("seq") != "-1").strip()


def _value(element: Element, name: str) -> str:
    value = element.get(name, "")
    return "" if value == "null" else value


def _key(address: str) -> str:
    return re.sub(r"\D", "", address)[-_TELLING_DIGITS:] if _PHONE_NUMBER.fullmatch(address) else address.casefold()


def _records(file: File) -> Iterator[Element]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    root = None
    try:
        for piece in _pieces(file):
            if "<!DOCTYPE" in piece:
                raise BadFile("Its XML declares a document type, which allows entity expansion. No real backup does.")
            parser.feed(_FORBIDDEN.sub("", _REFERENCES.sub(_lawful, piece)))
            for event, element in cast("Iterator[tuple[str, Element]]", parser.read_events()):
                root = element if root is None else root
                if event == "end" and element.tag in ("sms", "mms"):
                    yield element
                    root.clear()
        parser.close()
    except ParseError as error:
        raise BadFile(f"The backup is broken or cut off ({error}). Make it again.") from None


def _pieces(file: File) -> Iterator[str]:
    """Yield the file in pieces that end before a tag, without its pictures and videos, which can be of any size."""
    with file.open_text() as stream:
        rest = ""
        while chunk := stream.read(_CHUNK_CHARS):
            text = _ATTACHMENT.sub(' data="', rest + chunk)
            cut = max(text.rfind("<"), 0)
            yield text[:cut]
            rest = text[cut:]
            if len(rest) > MAX_LINE_CHARS:
                raise BadFile(f"A message is longer than {MAX_LINE_CHARS:,} characters.")
        yield rest


def _lawful(references: re.Match[str]) -> str:
    """Return a run of character references with its surrogate pairs joined, and without what XML forbids."""
    written = references[0][2:-1].split(";&#")
    units = "".join(chr(int(each[1:], 16) if each[0] == "x" else int(each)) for each in written)
    text = units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return "".join(f"&#{ord(character)};" for character in _FORBIDDEN.sub("", text))
