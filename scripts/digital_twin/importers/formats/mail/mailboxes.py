"""Stream the mails out of an mbox, .eml or .emlx file, without the bulk of their attachments."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator

from digital_twin import decoding
from digital_twin.importers.files import File

MAX_PART_BYTES = 4 * 2**20
MAX_MAIL_BYTES = 16 * 2**20
_LINE_COST = 64  # what the parser spends on holding even an empty line
_MAX_LINE_BYTES = 2**20
HEADER = re.compile(r"[A-Za-z][!-9;-~]{0,76}:")
# Strict, because some writers leave a body's "From " unescaped.
_ENVELOPE = re.compile(r"From (?:\S*\s*$|.{0,200}?\b[A-Z][a-z]{2},? .{0,20}?\d:\d\d)")
_CONTENT_TYPE = re.compile(r"content-type:\s*(image|audio|video|application)?", re.IGNORECASE)
_BYTE_COUNT = re.compile(r"\d+[ \t]*\n")


def is_mbox(file: File) -> bool:
    first, _, rest = file.head.lstrip().partition("\n")
    return bool(_ENVELOPE.match(first[:300]) and HEADER.match(rest)) or file.suffix in (".mbox", ".mbx")


def is_emlx(file: File) -> bool:
    return bool(_BYTE_COUNT.match(file.head))


def mails(file: File) -> Iterator[str]:
    """Yield each mail as the `email` package takes it: ASCII, with other bytes as surrogates."""
    if is_mbox(file):
        yield from _split(_lines(file))
        return
    mail = _Mail()
    for line in _lines(file):
        mail.add(line)
    text = mail.text()
    if count := _BYTE_COUNT.match(text):
        flags = text.rfind("<?xml")
        if flags > 0 and "<plist" in text[flags:]:
            text = text[:flags]
        text = text[count.end() :]
    yield text


def _lines(file: File) -> Iterator[str]:
    if decoding.is_wide(file.head_bytes):
        yield from (line.encode().decode("ascii", "surrogateescape") for line in file.lines())
        return
    with io.TextIOWrapper(file.open(), "ascii", "surrogateescape") as stream:
        yield stream.readline(_MAX_LINE_BYTES).removeprefix("\udcef\udcbb\udcbf")
        while line := stream.readline(_MAX_LINE_BYTES):
            yield line


def _split(lines: Iterator[str]) -> Iterator[str]:
    mail, envelope = _Mail(), ""
    for line in lines:
        if envelope:
            if HEADER.match(line):
                if text := mail.text():
                    yield _unescape(text)
                mail = _Mail()
            mail.add(envelope)
            envelope = ""
        if line.startswith("From ") and _ENVELOPE.match(line[:300]):
            envelope = line
        else:
            mail.add(line)
    mail.add(envelope)
    if text := mail.text():
        yield _unescape(text)


def _unescape(text: str) -> str:
    """Remove the ">" that an mbox puts before a line that starts with "From ".

    Among other quoted lines, ">From " is a quotation that its writer did not escape.
    """
    if "\n>From " not in text:
        return text
    lines = [*text.split("\n"), ""]
    for index, line in enumerate(lines):
        if line.startswith(">From "):
            around = (lines[index - 1], lines[index + 1])
            if not any(each.startswith(">") and not each.startswith(">From ") for each in around):
                lines[index] = line[1:]
    return "\n".join(lines[:-1])


class _Mail:
    """Keeps every header and boundary, so that text which follows a huge attachment is still found."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._room = MAX_MAIL_BYTES
        self._room_in_part = MAX_PART_BYTES
        self._in_binary = False

    def add(self, line: str) -> None:
        if line.startswith("--"):
            self._room_in_part, self._in_binary = MAX_PART_BYTES, False
        elif self._in_binary and len(line) > 60 and " " not in line and ":" not in line and "=" not in line:
            return
        elif content_type := _CONTENT_TYPE.match(line):
            self._in_binary = bool(content_type[1])
        if self._room > 0 and self._room_in_part > 0:
            self._room -= len(line) + _LINE_COST
            self._room_in_part -= len(line) + _LINE_COST
            self._lines.append(line)

    def text(self) -> str:
        return "".join(self._lines).lstrip()
