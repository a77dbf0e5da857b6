"""The ways in which stored text can be found to repeat what is being forgotten."""

from __future__ import annotations

import re
from collections.abc import Iterable

from digital_twin import spelling
from digital_twin.store import phrases
from digital_twin.store.text_columns import Matcher

_RUN_WORDS = 5
_MAX_RUN_CHARS = 20_000
_FULL_NAME_WITHOUT_SPACES = re.compile("[\u3400-\u9fff\uac00-\ud7a3]{3,}")  # Chinese and Korean


def whole_words(wanted: Iterable[str]) -> Matcher:
    """Return a test for any of the phrases as whole words, in any spelling and whatever stands between them."""
    spellings = {words for phrase in wanted for words in phrases.spellings(phrase)}
    lengths: dict[str, set[int]] = {}
    for words in spellings:
        lengths.setdefault(words[0], set()).add(len(words))
    # Every spelling of a word has this part. Looking for it is quick, and spares most texts from being split.
    cores = {max(words, key=len).removeprefix("ا").removesuffix("s") for words in spellings}

    def matches(text: str) -> bool:
        folded = spelling.fold(text)
        if not any(core in folded for core in cores):
            return False
        return not spellings.isdisjoint(phrases.runs(text, lambda first: lengths.get(first, ())))

    return matches


def lookalikes(phrase: str) -> Matcher:
    """Return a test for what may or may not be the phrase: it with an s or, if distinctive, inside other words."""
    words = spelling.words(phrase)
    if len(phrase.strip()) < phrases.DISTINCTIVE_CHARS:
        return whole_words([" ".join(words) + "s"])
    letters = re.compile(r"[\W_]*".join(map(re.escape, "".join(words))))
    return lambda text: bool(letters.search(spelling.fold(text)))


def is_full_name(identity: str) -> bool:
    """Return whether it is a name of several words, an address or a number, which is unlikely to mean anything else."""
    if "@" in identity or _FULL_NAME_WITHOUT_SPACES.fullmatch(identity) or re.fullmatch(r"\+?\d{7,}", identity):
        return True
    return len([part for part in re.split(r"[\s._]", identity) if sum(map(str.isalpha, part)) > 1]) > 1


def first_names(identities: Iterable[str]) -> Matcher:
    """Return a test for the first word of any of the names."""
    return whole_words(identity.split()[0] for identity in identities if identity.strip())


def word_runs(text: str) -> set[tuple[str, ...]]:
    """Return every run of consecutive words that is long enough to count as a quotation."""
    words = spelling.words(text[:_MAX_RUN_CHARS])
    return set(zip(*(words[start:] for start in range(_RUN_WORDS))))
