"""The ways in which stored text can be found to repeat what is being forgotten."""

from __future__ import annotations

import re
import string
import unicodedata

from digital_twin.recall import english
from digital_twin.store.ledger import tokens
from digital_twin.store.text_columns import Matcher

_WORD_EDGE_CHARS = 40
_WORD_CHARACTERS = string.ascii_lowercase + string.digits
_RUN_WORDS = 5
_MAX_RUN_CHARS = 20_000


def whole_words(phrases: list[str]) -> Matcher:
    """Return a test for any of the phrases as whole words, whatever their case and whatever stands between them."""
    wanted = [(words[0], _padded(words)) for words in map(tokens, phrases) if words]

    def matches(text: str) -> bool:
        folded = _folded(text)
        # Looking for the first word is quick, and spares most texts from being split.
        return any(first_word in folded and phrase in _padded(tokens(text)) for first_word, phrase in wanted)

    return matches


class InsideWords:
    """Finds a phrase also inside longer words. `found` collects each find, widened to whole words."""

    def __init__(self, phrase: str) -> None:
        self._pattern = re.compile(r"[\W_]*".join(map(re.escape, tokens(phrase))))
        self.found: list[str] = []

    def matches(self, text: str) -> bool:
        folded = _folded(text)
        finds = [_widened(folded, *find.span()) for find in self._pattern.finditer(folded)]
        self.found += finds
        return bool(finds)


def names(identities: set[str], other_speakers: set[str]) -> Matcher:
    """Return a test for text that names a person. Another speaker's label never does, though it may share a name."""
    has_full_name = whole_words([identity for identity in identities if len(tokens(identity)) > 1])
    # "Mark" and "Will" are words too, so a lone name counts only with its capital, and a very common word never.
    common_words = english.listed("stop")
    lone_names = {name.title() for name in identities if len(tokens(name)) == 1 and name not in common_words}

    def matches(text: str) -> bool:
        if text in other_speakers:
            return False
        return has_full_name(text) or not lone_names.isdisjoint(re.findall(r"[^\W_]+", text))

    return matches


def word_runs(text: str) -> set[tuple[str, ...]]:
    """Return every run of consecutive words that is long enough to count as a quotation."""
    words = tokens(text[:_MAX_RUN_CHARS])
    return set(zip(*(words[start:] for start in range(_RUN_WORDS))))


def _widened(text: str, start: int, end: int) -> str:
    before = text[max(start - _WORD_EDGE_CHARS, 0) : start]
    after = text[end : end + _WORD_EDGE_CHARS]
    start -= len(before) - len(before.rstrip(_WORD_CHARACTERS))
    end += len(after) - len(after.lstrip(_WORD_CHARACTERS))
    return text[start:end]


def _padded(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _folded(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return text.casefold()
