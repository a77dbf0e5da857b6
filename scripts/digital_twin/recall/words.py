"""Text as the terms that are indexed and searched for. Changing them calls for a new `index_file.VERSION`."""

from __future__ import annotations

import re

from digital_twin import spelling
from digital_twin.recall.english import stem, stems, stems_among
from digital_twin.text import unspaced_ranges

_STOP = stems("stop")
_UNSPACED = unspaced_ranges(korean=True) + "\u3005"  # The last is the mark that repeats a Chinese character.
# Tibetan, Khmer and Japanese punctuation, which lies within those ranges.
_UNSPACED_PUNCTUATION = "[\u0f01-\u0f1f\u0f34-\u0f3f\u17d4-\u17db\u30a0\u30fb]"
_EMOJI = "\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # Their vowel signs are not letters to `re`.
# Compiling these takes longer than a prompt may wait, so it is left to the first text that needs them.
_RUN = f"[{_UNSPACED}]+"
_WORD = f"[{_UNSPACED}]+|[\U0001f1e6-\U0001f1ff]{{2}}|[{_EMOJI}]|(?:[^\\W_{_UNSPACED}]|[{_INDIC}]){{1,64}}"
_ASCII_WORD = re.compile(r"[a-z0-9]{1,64}")
_WITHOUT_TYPOGRAPHY = dict.fromkeys(map(ord, "“”„«»–—•·€£°"))

fold = spelling.fold


def split(text: str, *, asking: bool = False) -> list[str]:
    """Folded words. Unspaced text becomes pairs of characters, and single ones too unless it is a query."""
    text = fold(text).replace("n't", "nt")
    if text.isascii() or text.translate(_WITHOUT_TYPOGRAPHY).isascii():
        return _ASCII_WORD.findall(text)
    words = []
    for word in re.findall(_WORD, re.sub(_UNSPACED_PUNCTUATION, " ", text)):
        if len(word) > 1 and not word.isascii() and re.match(_RUN, word):
            words += [word[at : at + 2] for at in range(len(word) - 1)] + ([] if asking else list(word))
        else:
            words += spelling.bare_forms(word)
    return words


def terms(*texts: str | None) -> list[str]:
    return list(map(stem, split("\n".join(filter(None, texts)))))


def shared(text: str, wanted: set[str]) -> set[str]:
    """Which of those terms the text has."""
    return stems_among(split(text), wanted)


def topic(text: str, *, asking: bool = False) -> set[str]:
    """The terms that say what a text is about."""
    return set(map(stem, split(text, asking=asking))) - _STOP


def first_term(name: str) -> str:
    return next(iter(terms(name)), "")
