"""The twin's table in a TOML file. Every other line is left as it is.

Python 3.9 has no TOML parser, so this reads just enough to find where each statement begins and ends, and raises
ValueError at anything that it does not recognise.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from digital_twin.clients.known import SERVER
from digital_twin.foreign_json import Json

_OURS = ("mcp_servers", SERVER)
_ESCAPE = r'\\(?:[btnfre"\\]|x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})'
_STRING = rf""""(?:[^"\\\n]|{_ESCAPE})*"|'[^'\n]*'"""
_LONG_STRING = rf'"""(?:[^\\]|{_ESCAPE}|\\[ \t]*\r?\n)*?"{{3,5}}' + r"|'''[\s\S]*?'{3,5}"
_SCALAR = r"true|false|[+-]?(?:inf|nan)|[+-]?\d[\w:.+-]*(?: \d\d:[\w:.+-]*)?"
_GAP = r"(?:\s|#[^\n]*)*"


class _Statement(NamedTuple):
    table: tuple[str, ...]
    key: tuple[str, ...]  # empty for the table's header
    value: Any
    start: int
    end: int


def server(text: str) -> Json | None:
    statements = _Reader(text).statements()
    if any(each.key and each.table + each.key == _OURS[:1] for each in statements):
        raise ValueError("mcp_servers is written inline, not as [mcp_servers.NAME] tables")
    if not any((each.table + each.key)[:2] == _OURS for each in statements):
        return None
    return {".".join(each.key): each.value for each in statements if each.table == _OURS and each.key}


def with_server(text: str, entry: Json) -> str:
    """Return the text with the twin's table. What the owner added to it stays."""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}{newline}" for key, value in entry.items())
    ours = [each for each in _Reader(text).statements() if each.table == _OURS]
    if not ours:
        if text:
            text += newline if text.endswith("\n") else newline * 2
        return f"{text}[{'.'.join(_OURS)}]{newline}{lines}"
    text = _without(text, [each for each in ours if ".".join(each.key) in entry])
    return text[: ours[0].end] + lines + text[ours[0].end :]


def without_server(text: str) -> str:
    ours = [each for each in _Reader(text).statements() if each.table[:2] == _OURS]
    if ours and (gap := re.search(r"(?<=\n)\r?\n\Z", text[: ours[0].start])):
        ours[0] = ours[0]._replace(start=gap.start())
    return _without(text, ours)


def _without(text: str, statements: list[_Statement]) -> str:
    for each in reversed(statements):
        text = text[: each.start] + text[each.end :]
    return text


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def statements(self) -> list[_Statement]:
        found: list[_Statement] = []
        table: tuple[str, ...] = ()
        defined: set[tuple[str, ...]] = set()
        while self._take(_GAP) is not None and self._at < len(self._text):
            start = self._text.rfind("\n", 0, self._at) + 1
            if opening := self._take(r"\[\[?"):
                table = self._key()
                self._expect(r"\]" * len(opening))
                if opening == "[[":  # The next item of an array of tables.
                    defined = {path for path in defined if path[: len(table)] != table}
            key, value = ((), None) if opening else self._pair()
            if table + key in defined:
                raise ValueError(f"{'.'.join(table + key)} is defined twice")
            defined.add(table + key)
            self._expect(r"[ \t]*(?:#[^\n]*)?(?:\r?\n|\Z)")
            found.append(_Statement(table, key, value, start, self._at))
        return found

    def _key(self) -> tuple[str, ...]:
        parts: list[str] = []
        while not parts or self._take(r"\."):
            parts.append(_unquoted(self._expect(rf"[ \t]*(?:[A-Za-z0-9_-]+|{_STRING})[ \t]*").strip()))
        return tuple(parts)

    def _pair(self) -> tuple[tuple[str, ...], Any]:
        key = self._key()
        self._expect(r"=[ \t]*")
        return key, self._value()

    def _value(self) -> Any:
        opening = self._take(r"[\[{]")
        if not opening:
            return _unquoted(self._expect(f"{_LONG_STRING}|{_STRING}|{_SCALAR}"))
        closing, item = (r"\]", self._value) if opening == "[" else (r"\}", self._pair)
        items: list[Any] = []
        while self._take(_GAP) is not None and not self._take(closing):
            items.append(item())
            self._take(_GAP)
            self._expect(f",|(?={closing})")
        return items

    def _take(self, pattern: str) -> str | None:
        match = re.compile(pattern).match(self._text, self._at)
        if match is None:
            return None
        self._at = match.end()
        return match[0]

    def _expect(self, pattern: str) -> str:
        taken = self._take(pattern)
        if taken is None:
            line = self._text.count("\n", 0, self._at) + 1
            raise ValueError(f"line {line} is not TOML")
        return taken


def _unquoted(token: str) -> str:
    """Exact for the strings that name a server or a path. Any other token is only passed over."""
    if token.startswith("'"):
        return token[3:-3] if token.startswith("'''") else token[1:-1]
    with suppress(ValueError):
        if token.startswith('"'):
            return str(json.loads(token[2:-2] if token.startswith('"""') else token))
    return token
