"""The spellings that count as one word, for search and for forgetting.

The ledger's fingerprints are made of `readings` and cannot be made anew. A change to them needs a new kind of line in
`store/ledger.py`, and a new `index_file.VERSION`.
"""

from __future__ import annotations

import re

from digital_twin.text import unspaced_ranges

# The patterns are compiled on first use, since most prompts need none of them.
_MARKS = (
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"  # accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"  # Arabic vowel marks, and the stroke that stretches a word
    "\xad\u200c\u200d\u2060\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]"  # invisible joiners, and what only varies an emoji
)
_ARABIC_CASE_ENDING = "\u064b\u0627|(?<=\\w{3})\u0627\u064b"  # The vowel mark "an" brings a silent letter with it.
_APOSTROPHES = "[\u2018\u2019\u02bc\xb4]"
PLAIN_LETTERS = {
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "ı": "i",
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    "ٱ": "ا",
    "ة": "ه",
    "ی": "ي",
    "ک": "ك",
}
_LETTER = f"[{''.join(PLAIN_LETTERS)}]"

_UNSPACED = unspaced_ranges(korean=True)
_WORD_CHARACTER = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # Indic vowel signs are no letters to `re`.
_WORD = f"[{_UNSPACED}]|[a-z](?:\\+\\+|#)|{_WORD_CHARACTER}+|[\u2600-\u27bf\U0001f000-\U0001faff]"
_ASCII_WORD = r"[a-z](?:\+\+|#)|[a-z0-9]+"
_POSSESSIVE = r"\b(\w{2,})'s(?![a-z])"
_NEVER_POSSESS = frozenset(("it", "he", "she", "that", "there", "here", "let", "what", "who", "where", "how"))

# Arabic joins "and", "so", "with", "like", "for" and "the" to the front of a word.
_WITH_ARTICLE = r"[وف]?(?:[بك]?ال|لل)(\w{2,})"
_WITH_PARTICLE = (r"[وبل](\w{3,})", r"[وف][بل](\w{3,})", r"و?[فك](\w{4,})")
# Names and common words that only look as if something were joined to them.
_WHOLE_ARABIC = " الله الذي التي الهام الياس والده والدي وليد وسام وداد وزير بسام بريد لبنان "


def fold(text: str) -> str:
    """Return the text without case, accents, vowel marks and differences of width."""
    if text.isascii():
        return text.lower()
    from unicodedata import normalize

    apart = normalize("NFKD", re.sub(_APOSTROPHES, "'", text)).casefold()
    bare = re.sub(_MARKS, "", re.sub(_ARABIC_CASE_ENDING, "", apart))
    return normalize("NFC", re.sub(_LETTER, lambda letter: PLAIN_LETTERS[letter[0]], bare))


def words(text: str) -> list[str]:
    """Return the folded words of a text. In scripts without spaces, each character is one."""
    return _split(fold(text))


def readings(text: str) -> list[list[str]]:
    """Return the text's folded words: once, or if it has a possessive, with "Anna's" as "anna" and then as "annas"."""
    folded = fold(text)
    if "'s" not in folded:
        return [_split(folded)]
    without = re.sub(_POSSESSIVE, lambda found: found[0] if found[1] in _NEVER_POSSESS else found[1], folded)
    return [_split(without), _split(re.sub(_POSSESSIVE, r"\1s", folded))]


def without_article(word: str) -> str:
    """Return a folded word without the Arabic article and what stands before it. A word of two letters keeps it."""
    rest = _after_article(word)
    if rest is None:
        return word
    return rest if len(rest) > 2 else "ال" + rest


def bare_forms(word: str) -> list[str]:
    """Return what a folded word may be without its article and particles, the surest form first.

    Only a dictionary could tell a particle from a word's own first letter, so the word is also kept with it.
    """
    if not _may_have_prefix(word):
        return [word]
    rests = [found[1] for pattern in _WITH_PARTICLE if (found := re.fullmatch(pattern, word))]
    forms = [without_article(each) for each in (word, *rests)]
    return list(dict.fromkeys([*forms, _after_article(word) or forms[0]]))


def _after_article(word: str) -> str | None:
    found = re.fullmatch(_WITH_ARTICLE, word) if _may_have_prefix(word) else None
    return found[1] if found else None


def _may_have_prefix(word: str) -> bool:
    return word[:1] in "اوفبكل" and f" {word} " not in _WHOLE_ARABIC


def _split(folded: str) -> list[str]:
    return re.findall(_ASCII_WORD if folded.isascii() else _WORD, folded)
