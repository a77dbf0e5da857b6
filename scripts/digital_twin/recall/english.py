"""English word lists, and a stemmer. Other languages are matched as they are written."""

from __future__ import annotations

import json
import os
from functools import lru_cache

with open(os.path.join(os.path.dirname(__file__), "english.json"), "rb") as _file:  # pathlib would slow every prompt.
    _LISTS: dict[str, list[str]] = json.load(_file)
_BASE_FORM = {form: line.split()[0] for line in _LISTS["irregular"] for form in line.split()[1:]}
_WHOLE = frozenset(_LISTS["whole"][0].split())  # They only look inflected.

# Regular expressions would be shorter, but every prompt would wait for them to compile.
_VOWELS = frozenset("aeiouy")
_DERIVING = tuple(sorted(" ".join(_LISTS["deriving"]).split(), key=len, reverse=True))
_LEAST_ROOT = 4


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
    word = _without_derivation(_without_derivation(_without_inflection(word)))
    if word.endswith("e") and len(word) > 3 and not _is_short(word[:-1]):
        return word[:-1]
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "i"
    return word[:-1] if word.endswith("ll") and len(word) > 5 else word


def _without_inflection(word: str) -> str:
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "sui":
        word = word[:-1]
    if not word.endswith(("ing", "ed")) or word.endswith("eed"):
        return word
    root = word[:-3] if word.endswith("ing") else word[:-2]
    if _VOWELS.isdisjoint(root):
        return word
    if _is_short(root):
        return root + "e"
    is_doubled = len(root) > 3 and root[-1] == root[-2] and root[-1] not in "aeiouflsz"
    return root[:-1] if is_doubled else root


def _without_derivation(word: str) -> str:
    if len(word) > _LEAST_ROOT + 1 and word.endswith(_DERIVING):
        for suffix in filter(word.endswith, _DERIVING):
            root = word[: -len(suffix)]
            is_chance = (suffix == "ion" and root[-1:] not in "st") or (suffix == "ly" and root.endswith("i"))
            if len(root) >= _LEAST_ROOT and not is_chance:
                return root
    return word


def _is_short(root: str) -> bool:
    """Such a word keeps its final e, or "care" and "hope" would be "car" and "hop"."""
    return root[-2:-1] in _VOWELS and root[-1] not in "aeiouwxy" and set(root[:-2]).isdisjoint("aeiou")
