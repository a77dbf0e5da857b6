"""The words and phrases that a writer keeps coming back to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from digital_twin.text import is_unspaced
from digital_twin.voice import habits, wordlists
from digital_twin.voice.sample import Message

_MOST = 6
_FEWEST_USES = 4
_FEWEST_SHARE = 0.01
_AT_EDGE = 0.7
_CLAUSE_END = re.compile(r"[.,!?;:\n。，、！？]+")
_WITHIN_SENTENCE = re.compile(r"(?<=[\w,] )\w+")

Uses = dict[str, list[Message]]


def find(messages: Sequence[Message]) -> tuple[Uses, Uses]:
    """Return words, then phrases, each with the messages that hold it.

    A word counts when it mostly opens or closes a clause, as a manner of speaking does and a topic does not.
    """
    words: Uses = {}
    phrases: Uses = {}
    anywhere: Counter[str] = Counter()
    at_edge: Counter[str] = Counter()
    names = {word for people in {each.people for each in messages} for word in wordlists.words(people)}
    capitalised: Counter[str] = Counter()
    for message in messages:
        text = habits.body(message.text)
        clauses = _CLAUSE_END.split(text)
        capitalised.update(word.lower() for word in _WITHIN_SENTENCE.findall(text) if word.istitle())
        split = [found for found in map(_units, clauses) if found]
        for clause in split:
            anywhere.update(clause)
            at_edge.update({clause[0], clause[-1]})
        for word in {word for clause in split for word in clause}:
            words.setdefault(word, []).append(message)
        for phrase in {" ".join(each[at : at + 3]) for each in split for at in range(len(each) - 2)}:
            phrases.setdefault(phrase, []).append(message)

    common = wordlists.listed("common", messages[0].language or None)
    names |= {word for word, times in capitalised.items() if times > anywhere[word] / 2} - common
    fewest = max(_FEWEST_USES, _FEWEST_SHARE * len(messages))
    pet_words = {
        word: uses
        for word, uses in words.items()
        if len(uses) >= fewest and word not in common and word not in names
        if at_edge[word] >= _AT_EDGE * anywhere[word]
    }
    pet_phrases = {
        phrase: uses
        for phrase, uses in phrases.items()
        if len(uses) >= fewest and names.isdisjoint(phrase.split()) and not common.issuperset(phrase.split())
    }
    return _commonest(pet_words), _commonest(pet_phrases)


def _units(clause: str) -> list[str]:
    """A run of a script without spaces gives its first and last two characters."""
    units = []
    for word in wordlists.words(clause):
        units += [word[:2], word[-2:]] if is_unspaced(word[0]) and len(word) > 4 else [word]
    return units


def _commonest(uses: Uses) -> Uses:
    """Without those that overlap a commoner one, or that were never written just so."""
    chosen: Uses = {}
    for entry in sorted(uses, key=lambda entry: (-len(uses[entry]), entry)):
        is_real = any(entry in each.text.lower().replace("’", "'") for each in uses[entry])
        if is_real and all(len(set(entry.split()) & set(other.split())) < 2 for other in chosen):
            chosen[entry] = uses[entry]
        if len(chosen) == _MOST:
            break
    return chosen
