"""Small things done to text everywhere."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    _Item = TypeVar("_Item")

# The first and last characters of the scripts that put no spaces between words.
_UNSPACED_SCRIPTS = (
    ("\u0e00", "\u109f"),  # Thai, Lao, Tibetan and Burmese
    ("\u1780", "\u17ff"),  # Khmer
    ("\u3040", "\u30ff"),  # Japanese kana
    ("\u3400", "\u9fff"),  # Chinese characters
    ("\uff66", "\uff9f"),  # half-width kana
)
_RARE_IDEOGRAPHS = (
    ("\uf900", "\ufaff"),
    ("\U00020000", "\U0003134f"),
)
_KOREAN = ("\uac00", "\ud7a3")
_ALL_ELSE_AS_SPACE = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))


def squeeze(text: str) -> str:
    return " ".join(text.split())


def whole_characters(text: str) -> str:
    """Without the half characters and NULs that JSON can carry but SQLite's text cannot."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "\ufffd")


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = squeeze(text[: limit * 4])
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def whole_number(text: str) -> int | None:
    """An id or a count as people type it, with or without #. None unless it fits in one of SQLite's integers."""
    digits = text.removeprefix("#")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 19 else None


def is_unspaced(character: str) -> bool:
    """Return whether its script puts no spaces between words. Korean has spaces, and does not count."""
    if character.isascii():
        return False
    return any(first <= character <= last for first, last in _UNSPACED_SCRIPTS + _RARE_IDEOGRAPHS)


def unspaced_ranges(*, korean: bool, rare_ideographs: bool = True) -> str:
    """Return the unspaced scripts as ranges, to go between the brackets of a regular expression.

    Korean has spaces, but joins particles to its words, so whatever looks for a word in a text needs it too.
    """
    ranges = list(_UNSPACED_SCRIPTS)
    if rare_ideographs:
        ranges += _RARE_IDEOGRAPHS
    if korean:
        ranges.append(_KOREAN)
    return "".join(f"{first}-{last}" for first, last in ranges)


def count_words(text: str) -> int:
    """In scripts without spaces, two characters count as a word."""
    words = 0
    for token in text.split():
        unspaced = 0 if token.isascii() else sum(map(is_unspaced, token))
        words += (unspaced + 1) // 2 if unspaced else any(map(str.isalnum, token))
    return words


def suggestion(word: str, choices: list[str] | tuple[str, ...]) -> str:
    """A sentence naming the nearest choice, with a space before it; empty when none is near."""
    from difflib import get_close_matches

    near = get_close_matches(word[:80].lower(), choices, n=1)
    return f" Did you mean {near[0]}?" if near else ""


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size(value: object) -> int:
    return client_length(compact(value))


def client_length(text: str) -> int:
    """In UTF-16 units, which is how the client counts characters."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def letters_and_digits(text: str) -> list[str]:
    """Return their runs. For ASCII, a table is several times quicker than the expression."""
    if text.isascii():
        return text.encode().translate(_ALL_ELSE_AS_SPACE).decode().split()
    return re.findall(r"[^\W_]+", text)


def take_within(
    budget: int, items: Iterable[_Item], length: Callable[[str], int] = client_length, *, at_least: int = 0
) -> list[_Item]:
    """Return the leading items whose JSON fits the budget."""
    kept: list[_Item] = []
    for item in items:
        budget -= length(compact(item)) + 1
        if budget < 0 and len(kept) >= at_least:
            break
        kept.append(item)
    return kept
