"""Read the wanted values out of JSON of any size, holding one at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import IO, Any, Union

from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import File

MAX_VALUE_CHARS = 48 * 2**20
MAX_DEPTH = 100
_CHUNK_CHARS = 2**20
_LOOK_AHEAD = 64  # A value that ends or fails this near the buffer's end may only have been cut off.
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder(strict=False)
_TOO_BIG = object()

Path = tuple[Union[str, int], ...]


def values(file: File, *patterns: str, after: str = "") -> Iterator[tuple[Path, Any]]:
    """Each value whose path matches a pattern, in file order, with its path.

    A pattern is keys joined by dots, where `*` is any index of an array: "chats.list.*.messages.*".
    `after` skips a prefix up to and including that text, such as the "=" of a script that assigns JSON.
    """
    with file.open_text(newline="") as stream:
        reader = _Reader(stream)
        reader.skip_past(after)
        yield from reader.walk((), [tuple(pattern.split(".")) if pattern else () for pattern in patterns])


class _Reader:
    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._buffer, self._position, self._dropped, self._ended = "", 0, 0, False
        self._read_more()

    def skip_past(self, text: str) -> None:
        self._position = self._buffer.find(text) + len(text) if text in self._buffer else 0

    def walk(self, path: Path, patterns: Sequence[tuple[str, ...]]) -> Iterator[tuple[Path, Any]]:
        """`patterns` are what is left of those that match `path` so far."""
        if () in patterns:
            yield path, self._value(MAX_VALUE_CHARS)
        elif self._peek() not in "[{":
            self._value(MAX_VALUE_CHARS)
        elif patterns or self._value(_CHUNK_CHARS, may_give_up=True) is _TOO_BIG:
            if len(path) > MAX_DEPTH:
                raise _too_deep()
            for key in self._keys():
                step = "*" if isinstance(key, int) else key
                yield from self.walk((*path, key), [pattern[1:] for pattern in patterns if pattern[0] == step])

    def _keys(self) -> Iterator[str | int]:
        """Stops in front of each member's value, which the caller consumes."""
        closing = "]" if self._take("[{") == "[" else "}"
        index = 0
        while self._peek() != closing:
            if index:
                self._take(",")
            if closing == "]":
                yield index
            else:
                key = str(self._value(MAX_VALUE_CHARS))
                self._take(":")
                yield key
            index += 1
        self._take(closing)

    def _value(self, limit: int, *, may_give_up: bool = False) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
                if self._ended or end < len(self._buffer) - _LOOK_AHEAD:
                    if end - self._position > MAX_VALUE_CHARS:
                        raise _too_big()
                    self._position = end
                    return value
            except json.JSONDecodeError as error:
                cut_off = error.pos >= len(self._buffer) - _LOOK_AHEAD or error.msg.startswith("Unterminated")
                if self._ended or not cut_off:
                    raise self._broken(error.pos) from None
            except RecursionError:
                raise _too_deep() from None
            except ValueError:
                raise self._broken(self._position) from None
            if len(self._buffer) - self._position > limit + _LOOK_AHEAD:
                if may_give_up:
                    return _TOO_BIG
                raise _too_big()
            self._read_more()

    def _peek(self) -> str:
        while True:
            space = _SPACE.match(self._buffer, self._position)
            self._position = space.end() if space else self._position
            if self._position < len(self._buffer):
                return self._buffer[self._position]
            if self._ended:
                raise self._broken(self._position)
            self._read_more()

    def _take(self, expected: str) -> str:
        found = self._peek()
        if found not in expected:
            raise self._broken(self._position)
        self._position += 1
        return found

    def _read_more(self) -> None:
        """A value that does not fit grows the buffer by half, so that parsing it again stays linear."""
        kept = self._buffer[self._position :]
        more = self._stream.read(max(_CHUNK_CHARS, len(kept) // 2))
        self._dropped += self._position
        self._buffer, self._position, self._ended = kept + more, 0, not more

    def _broken(self, position: int) -> BadFile:
        return BadFile(f"The JSON is broken or cut off at character {self._dropped + position:,}. Export it again.")


def _too_deep() -> BadFile:
    return BadFile("The JSON is nested too deeply for any real export.")


def _too_big() -> BadFile:
    return BadFile(f"One JSON record is over {MAX_VALUE_CHARS >> 20} MiB, which is the limit.")
