"""Whether a text names one of some people. In doubt it does, since callers ask in order to withhold the text."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from digital_twin.spelling import PLAIN_LETTERS
from digital_twin.text import unspaced_ranges

_UNSPACED = unspaced_ranges(korean=True)
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(f"[^\\W_{_UNSPACED}]+")
_ADDRESS = re.compile(r"[^\s<>]+@[^\s<>]+")
_PHONE_NUMBER = re.compile(r"\d[\d ().‐-]{5,}\d")
_PHONE_DIGITS = 7  # A number is written with and without its country's code.
_CAPITALS = {letter.upper(): plain.title() for letter, plain in PLAIN_LETTERS.items()}
_LETTERS = str.maketrans({**PLAIN_LETTERS, **_CAPITALS, "ـ": ""})
_RESPELLED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "'": None, "’": None})
_LONGEST_AFFIX = 4
_TELLING_STEM = 4  # "Time" is no form of Tim, but "martovi" is one of Mart.
_TELLING_ENDING = 3


class _Word(NamedTuple):
    text: str  # in lower case
    has_capital: bool
    opens_sentence: bool
    before: str
    after: str


class Names:
    """The names of some people, given as labels such as "Tomas Reyes <tomas@reyes.example>".

    `apart_from` are the labels of people who may be named, such as the reader. A whole name of theirs is passed over,
    unless it is all or part of a sought one. A part that both share, such as a first name, counts.
    """

    def __init__(self, labels: Iterable[str], apart_from: Iterable[str] = ()) -> None:
        labels = list(labels)
        names = {_name_in(each) for label in labels for each in (label, label.translate(_RESPELLED))}
        self._words = {word for name in names for word in _name_words(name)}
        self._stems = {stem for word in self._words if not _is_ordinary(word) for stem in _stems(word)}
        self._unspaced = {form for name in names for form in _unspaced_forms(name)}
        self._addresses = {address for label in labels for address in _addresses(_bare(label))}
        allowed = {_name_in(label) for label in apart_from}
        self._allowed_words = {word for name in allowed for word in _name_words(name)}
        sought = "\n".join(names).casefold()
        patterns = [_whole(name) for name in sorted(allowed, key=len, reverse=True) if name]
        self._allowed = [pattern for pattern in patterns if not pattern.search(sought)]

    def are_in(self, text: str) -> bool:
        """Return whether the text names any of the people, by a name, a part or form of it, or an address."""
        text = _bare(text)
        if not self._addresses.isdisjoint(_addresses(text)):
            return True
        for pattern in self._allowed:
            text = pattern.sub(" _ ", text)
        if not text.isascii() and any(form in text for form in self._unspaced):
            return True
        return any(map(self._is_name, _words(text)))

    def has_word(self, word: str) -> bool:
        """Return whether a word, whatever else it may mean, is part of a name."""
        return _bare(word).casefold() in self._words

    def _is_name(self, word: _Word) -> bool:
        if word.text in self._words:
            return _is_used_as_name(word)
        if word.text in self._allowed_words or _is_ordinary(word.text):
            return False
        if word.has_capital and word.text.removesuffix("s") in self._words:
            return True
        return any(self._is_inflected(word, rest) for rest in _without_prefix(word.text))

    def _is_inflected(self, word: _Word, rest: str) -> bool:
        if rest in self._words:
            return True
        stands_out = (word.has_capital and not word.opens_sentence) or not rest.isascii()
        for length in range(1, _LONGEST_AFFIX + 1):
            stem, ending = rest[:-length], rest[-length:]
            is_telling = len(stem) >= _TELLING_STEM or (len(stem) > 2 and (length >= _TELLING_ENDING or ending == "s"))
            if stem in self._stems and ending in _listed("endings") and (stands_out or is_telling):
                return True
        return stands_out and rest in self._stems


def _is_used_as_name(word: _Word) -> bool:
    """Tell "ask Will" from "I will", and "Bill owes me" from "pay the bill"."""
    if not _is_ordinary(word.text):
        return True
    if word.has_capital and not word.opens_sentence:
        return word.text != "i"
    if word.text in _listed("nouns"):
        return word.has_capital or word.before not in _listed("before_a_noun")
    if word.has_capital:
        return word.after not in _listed("after_a_verb")
    return word.before in _listed("before_a_name") or word.after in _listed("after_a_name")


def _is_ordinary(word: str) -> bool:
    return word in _listed("small_words") or word in _listed("nouns")


def _words(text: str) -> Iterator[_Word]:
    for sentence in re.split(r"[.!?\n]", text):
        written = _WORD.findall(sentence)
        lower = ["", *map(str.casefold, written), ""]
        for place, word in enumerate(written):
            yield _Word(lower[place + 1], word[0].isupper(), place == 0, lower[place], lower[place + 2])


def _name_in(label: str) -> str:
    name = label.partition("<")[0].strip() or label.strip("<>")
    return _bare(name.lstrip("@").partition("@")[0]).strip()


def _name_words(name: str) -> set[str]:
    """Return the words that name someone alone. A title or an initial does only if there is nothing else."""
    words = {word for word in _WORD.findall(name.casefold()) if not word.isdigit()}
    telling = {word for word in words if len(word) > 1} - _listed("not_names") or words
    # Arabic drops a name's article after some prepositions, and writes its last letter in two ways.
    short = {word.removeprefix("ال") for word in telling if len(word) > _LONGEST_AFFIX}
    return telling | short | {word.replace("ى", "ي") for word in telling}


def _stems(word: str) -> set[str]:
    """Return what is left of a name before an ending: Anna and Ann-, Tomek and Tomk-, Mikko and Mik-."""
    shortened = re.sub("(?:[aeiouyаеиоуыьяαηο]|[αηο]σ)$", "", word)
    without_last_vowel = re.sub("[eео](?=[klcкцл]$)", "", word)
    single = [re.sub(r"([kpt])\1", r"\1", each) for each in (word, shortened)]
    return {stem for stem in (word, shortened, without_last_vowel, *single) if len(stem) > 1}


def _without_prefix(word: str) -> list[str]:
    """Return the word, and what it may be without the small words that Arabic and Hebrew join to its front."""
    lengths = range(1, _LONGEST_AFFIX)
    return [word, *(word[length:] for length in lengths if word[:length] in _listed("prefixes"))]


def _unspaced_forms(name: str) -> set[str]:
    """Return the ways to write a name in a script without spaces: whole, by either part, or as surname and title."""
    parts = _UNSPACED_RUN.findall(name)
    whole = "".join(parts)
    if not whole:
        return set()
    forms = {whole, *(part for part in parts if len(part) > 1)}
    if len(whole) in (3, 4):
        forms.update([whole[-2:], whole[:-2]] if len(whole) == 4 else [whole[-2:]])
    surname = whole[-1] if whole[0] in _listed("before_a_surname") else whole[0]
    forms.update(title + surname for title in _listed("before_a_surname"))
    forms.update(surname + title for title in _listed("after_a_surname"))
    return (forms - _listed("after_a_surname")) | {whole}


def _addresses(text: str) -> set[str]:
    numbers = (re.sub(r"\D", "", number) for number in _PHONE_NUMBER.findall(text))
    mail = {address.casefold().strip(".,;:!?()\"'") for address in _ADDRESS.findall(text)} if "@" in text else set()
    return mail | {number[-_PHONE_DIGITS:] for number in numbers if len(number) >= _PHONE_DIGITS}


def _whole(name: str) -> re.Pattern[str]:
    letter = _WORD.pattern.removesuffix("+")
    spelled = r"[\s_]*".join(map(re.escape, name.split()))
    return re.compile(spelled if _UNSPACED_RUN.match(name) else f"(?<!{letter}){spelled}(?!{letter})", re.IGNORECASE)


def _bare(text: str) -> str:
    """Return the text without accents, vowel marks and invisible characters. Its case is kept."""
    if text.isascii():
        return text
    kept = (
        each for each in unicodedata.normalize("NFKD", text) if unicodedata.category(each) not in ("Mn", "Mc", "Cf")
    )
    return unicodedata.normalize("NFC", "".join(kept)).translate(_LETTERS).replace("عبد ال", "عبدال")


@cache
def _listed(kind: str) -> frozenset[str]:
    lists = json.loads(Path(__file__).with_name("name_words.json").read_bytes())
    return frozenset(_bare(lists[kind]).casefold().split())
