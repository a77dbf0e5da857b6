"""The headers and the readable text of a parsed mail."""

from __future__ import annotations

import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import Parser
from email.policy import Compat32
from email.utils import getaddresses
from typing import NamedTuple

from digital_twin import decoding
from digital_twin.importers.html_text import Page
from digital_twin.text import squeeze

_MAX_HEADER_CHARS = 8000
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bqBQ]\?[^?]*\?=(?:\s+(?==\?))?)+")
_NAME_THEN_ADDRESS = re.compile(r"([^<>]*)<([^<>\s@]+@[^<>\s@]+)>")

_BARE_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
# A list's archive hides addresses as "ana at example.org", in the list's own language.
_SPELLED_OUT = re.compile(r"(?<![^\s<,])([\w.+=-]+) (?:\w{1,5}|[(\[]at[)\]]) ([\w-]+(?:\.[\w-]+)+)(?= \(|[>,]|$)")


class Person(NamedTuple):
    name: str
    address: str

    def label(self) -> str:
        return f"{self.name} <{self.address}>" if self.name and self.name.lower() != self.address else self.address


class _Policy(Compat32):
    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        """Cut and trim a header's value.

        The package reads parameters in quadratic time, and overlooks an encoding that a space follows.
        """
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_MAX_HEADER_CHARS].strip()


def parse(text: str) -> Message:
    return Parser(policy=_Policy()).parsestr(text)


def headers(message: Message) -> dict[str, str]:
    """Return the first of each header, by its name in lower case.

    Encoded words are left for `words`, since they can hide commas.
    """
    found: dict[str, str] = {}
    for name, value in message.raw_items():
        if name.lower() not in found:
            text = squeeze(value)
            if not text.isascii():
                text = decoding.decode(text.encode("ascii", "surrogateescape"), message.get_content_charset())
            found[name.lower()] = text
    return found


def words(header: str) -> str:
    """Return a header with its encoded words decoded."""
    return squeeze(_ENCODED_WORDS.sub(_decode_words, header))


def people(header: str) -> list[Person]:
    """Return everyone with an address in a header such as From or To."""
    if not header:
        return []
    if "@" not in header:
        header = _SPELLED_OUT.sub(r"\1@\2", header)
    # One person's name may hold an unquoted comma, or somebody else's address.
    alone = _NAME_THEN_ADDRESS.fullmatch(header)
    if alone and not ("@" in alone[1] and "," in alone[1]):
        pairs = [(alone[1].strip('" '), alone[2])]
    else:
        pairs = [("", header)] if _BARE_ADDRESS.fullmatch(header) else getaddresses([header.replace(";", ",")])
    return [Person(words(name), address.lower()) for name, address in pairs if "@" in address]


def parts(message: Message) -> Iterator[Message]:
    """Yield the leaves. An attached mail is one, so that nothing inside it is taken for the sender's."""
    if message.get_content_maintype() == "multipart":
        for child in _children(message):
            yield from parts(child)
    else:
        yield message


def body(message: Message) -> str:
    """Return the text of one alternative, and of no attachment. Quotations in HTML are marked with ">"."""
    kind = message.get_content_type()
    if message.get_content_disposition() == "attachment" or message.get_filename():
        return ""
    if kind in ("text/plain", "text/html"):
        return _text(message)
    children = _children(message) if kind.startswith("multipart/") else []
    if kind == "multipart/alternative":
        plain_first = sorted(children, key=lambda child: child.get_content_type() != "text/plain")
        return next((text for text in map(body, plain_first) if text.strip()), "")
    # Apple Mail goes on with the text after a picture. Text straight after text is a list's footer, or a file.
    texts = [body(child) for child in children]
    return "\n\n".join(text for text, before in zip(texts, ["", *texts]) if text and not before)


def _children(message: Message) -> list[Message]:
    payload = message.get_payload()
    return [child for child in payload if isinstance(child, Message)] if isinstance(payload, list) else []


def _decode_words(run: re.Match[str]) -> str:
    try:
        pieces = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    return "".join(piece if isinstance(piece, str) else decoding.decode(piece, label) for piece, label in pieces)


def _text(part: Message) -> str:
    data = part.get_payload(decode=True)
    text = decoding.decode(data if isinstance(data, bytes) else b"", part.get_content_charset())
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if part.get_content_subtype() == "html":
        return "\n\n".join(each for section in Page(text, mark_quotes=True).sections() for each in section if each)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflow(text: str, *, delete_space: bool) -> str:
    """Join the lines that format=flowed wrapped. Quoted lines are left as they are, and nothing is joined to one."""
    lines = text.split("\n")
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""]):
        stops = following.rstrip() in ("", "--") or following.startswith(">")
        flows = line.endswith(" ") and line.rstrip() != "--" and not line.startswith(">") and not stops
        line = line.removeprefix(" ")
        if not flows:
            pieces.append(line + "\n")
        elif delete_space:
            pieces.append(line[:-1])
        else:
            pieces.append(line)
    return "".join(pieces)
