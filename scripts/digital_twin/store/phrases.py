"""When a text holds a phrase. Erasing and the ledger share this, so that what goes is what stays away."""

from __future__ import annotations

from digital_twin import spelling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

DISTINCTIVE_CHARS = 8  # A shorter phrase with an ending is often another word: "Andrea" and "Andreas".
_JOINABLE_CHARS = 4  # Shorter words join into other words: "the rapist".


def spellings(phrase: str) -> set[tuple[str, ...]]:
    """Return the runs of words that count as the phrase: itself and, if distinctive, its plural and it as one word."""
    found = {tuple(map(spelling.without_article, words)) for words in spelling.readings(phrase) if words}
    if len(phrase.strip()) < DISTINCTIVE_CHARS:
        return found
    for words in list(found):
        *others, last = words
        found.update((*others, plural) for plural in _plurals(last))
        is_hyphenated_or_number = len(phrase.split()) == 1 or "".join(words).isdigit()
        if is_hyphenated_or_number or min(map(len, words)) >= _JOINABLE_CHARS:
            found.add(("".join(words),))
    return found


def runs(text: str, lengths_after: Callable[[str], Iterable[int]]) -> Iterator[tuple[str, ...]]:
    """Yield the text's runs of words to compare with spellings. `lengths_after` gives their lengths, by first word."""
    for words in spelling.readings(text):
        for start, word in enumerate(words):
            for first in spelling.bare_forms(word):
                for length in lengths_after(first):
                    yield (first, *map(spelling.without_article, words[start + 1 : start + length]))


def _plurals(word: str) -> list[str]:
    if not (word.isascii() and word.isalpha()) or len(word) < 3:
        return []
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return [word + "es"]
    if word.endswith("y") and word[-2] not in "aeiou":
        return [word + "s", word[:-1] + "ies"]
    return [word + "s"]
