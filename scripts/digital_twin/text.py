"""Small things done to text everywhere."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    _Item = TypeVar("_Item")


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
    """Whether its script puts no spaces between words: Thai, Lao, Tibetan, Burmese, Khmer, Japanese, Chinese."""
    return (
        "\u0e00" <= character <= "\u109f"
        or "\u1780" <= character <= "\u17ff"
        or "\u3040" <= character <= "\u30ff"
        or "\u3400" <= character <= "\u9fff"
        or "\uf900" <= character <= "\ufaff"
        or "\uff66" <= character <= "\uff9f"
        or "\U00020000" <= character <= "\U0003134f"
    )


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
    """In UTF-16 units, which is how the client counts characters."""
    return len(compact(value).encode("utf-16-le")) // 2


def take_within(budget: int, items: Iterable[_Item]) -> list[_Item]:
    """Return the leading items whose JSON fits the budget."""
    kept = []
    for item in items:
        budget -= size(item) + 1
        if budget < 0:
            break
        kept.append(item)
    return kept
