"""Text whose typing may be the owner's but whose words are not: repetition, a jumble, or prose from somewhere else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from digital_twin.voice import beta_binomial, wordlists
from digital_twin.voice.habits import Tally
from digital_twin.voice.not_writing import without_code

_FEWEST_REPEATS = 4
_MOST_STRENGTH = 60.0  # In words.
_EXPECTED_TOGETHER = 0.3  # How often chance alone would have put two words side by side in the owner's messages.


class Chances(NamedTuple):
    """How likely a text of the owner's own is to go as far."""

    foreign: float  # in words that they never use, and in having no "I" or "you"
    jumbled: float  # in putting everyday words in an order that they never use


class _Tallies(NamedTuple):
    new_words: Tally
    impersonal_words: Tally
    new_pairs: Tally


def is_repetition(text: str) -> bool:
    """Whether the text is one word or phrase over and over: hardly any pair of words in it is new."""
    words = wordlists.words(without_code(text))
    pairs = list(zip(words, words[1:]))
    return len(words) >= _FEWEST_REPEATS and 2 * len(set(pairs)) < len(pairs) and 3 * len(set(words)) <= len(words)


class Wording:
    """The owner's words. It never says which of them are known, since a guest may be asking."""

    def __init__(self, texts: Sequence[str]) -> None:
        split = [_words(text) for text in texts]
        self._words = Counter(word.lower() for words in split for word in words)
        self._pairs = Counter(pair for words in split for pair in _pairs(words))
        self._size = sum(self._words.values())
        own = [self._tally(words, is_learned=True) for words in split]
        self._fits = [beta_binomial.fit(column, _MOST_STRENGTH) for column in zip(*own)]

    def chances(self, text: str) -> Chances:
        tallies = self._tally(_words(text), is_learned=False)
        new, impersonal, jumbled = (beta_binomial.at_least(seen, *fit) for seen, fit in zip(tallies, self._fits))
        new_pairs, pairs = tallies.new_pairs
        return Chances(new * impersonal, jumbled if 2 * new_pairs > pairs else 1.0)

    def _tally(self, words: list[str], *, is_learned: bool) -> _Tallies:
        """One of the owner's own messages is compared with all the others. A name is new without being strange."""
        its_words = Counter(map(str.lower, words) if is_learned else ())
        its_pairs = Counter(_pairs(words) if is_learned else ())
        uses = {word: self._words[word] - its_words[word] for word in map(str.lower, words)}
        plain = [word for word in words if not word[0].isupper()]
        everyday = [(a, b) for a, b in _pairs(words) if uses[a] * uses[b] >= _EXPECTED_TOGETHER * self._size]
        personal = wordlists.listed("personal")
        return _Tallies(
            (sum(not uses[word.lower()] for word in plain), len(plain)),
            (sum(word.lower() not in personal for word in words), len(words)),
            (sum(self._pairs[pair] == its_pairs[pair] for pair in everyday), len(everyday)),
        )


def _words(text: str) -> list[str]:
    return wordlists.WORD.findall(without_code(text).replace("’", "'"))


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    return [(first.lower(), second.lower()) for first, second in zip(words, words[1:])]
