"""English word lists, and a stemmer. Other languages are matched as they are written."""

from __future__ import annotations

import json
import os
import re
from functools import lru_cache

with open(os.path.join(os.path.dirname(__file__), "english.json"), "rb") as _file:  # pathlib would slow every prompt.
    _LISTS: dict[str, list[str]] = json.load(_file)
_BASE_FORM = {form: line.split()[0] for line in _LISTS["irregular"] for form in line.split()[1:]}
_WHOLE = frozenset(_LISTS["whole"][0].split())  # They only look inflected.

_CHANGED_Y = re.compile(r"(?<=..)ie[sd]$")
_PLURAL = re.compile(r"(?<=..[^sui])s$")
_INFLECTED = re.compile(r"(.*[aeiouy].*?)(?:ing|(?<!e)ed)")
_DOUBLED = re.compile(r"(?<=..)([^aeiousfz])\1$")
# Such a word keeps its final e, or "care" and "hope" would be "car" and "hop".
_SHORT = re.compile(r"[^aeiou]*[aeiouy][^aeiouwxy]")
_DERIVED = re.compile(
    r"(.{4,}?)(?:i[sz]ation|ation|ator|ate?|(?<=[st])ion|ment|ness|ful|ous|ive?|ity|i[sz]e?|ism|ist"
    r"|[ae]nce|[ai]ble|ical|ic|al|(?<!i)ly)"
)


def listed(name: str) -> list[str]:
    return " ".join(_LISTS[name]).split()


def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, listed(name)))


def stems_among(words: list[str], wanted: set[str]) -> set[str]:
    """Return which of the wanted stems the words have. Only a stem's last letter is new, so few need stemming."""
    starts = tuple(each[:-1] or each for each in wanted)
    return wanted.intersection([stem(word) for word in words if word.startswith(starts) or word in _BASE_FORM])


@lru_cache(maxsize=2**18)
def stem(word: str) -> str:
    """Return what a folded word shares with its inflections and plain derivations. It need not be a word."""
    word = _BASE_FORM.get(word, word)
    if len(word) < 3 or word in _WHOLE or not (word.isascii() and word.isalpha()):
        return word
    word = _without_inflection(word)
    for _ in range(2):
        if derived := _DERIVED.fullmatch(word):
            word = derived[1]
    if word.endswith("e") and len(word) > 3 and not _SHORT.fullmatch(word[:-1]):
        return word[:-1]
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "i"
    return word[:-1] if word.endswith("ll") and len(word) > 5 else word


def _without_inflection(word: str) -> str:
    word = _PLURAL.sub("", _CHANGED_Y.sub("y", word))
    inflected = _INFLECTED.fullmatch(word)
    if inflected is None:
        return word
    root = inflected[1]
    if _SHORT.fullmatch(root):
        return root + "e"
    return root if root.endswith("ll") else _DOUBLED.sub(r"\1", root)
