"""The word list that can raise a claim to `sensitive`. It is a net under the agent's judgement, and never lowers."""

from __future__ import annotations

import json
import os
from functools import cache

from digital_twin.text import letters_and_digits


def is_sensitive(text: str) -> bool:
    """Return whether the text speaks of health, sexuality, money troubles, legal matters or a confidence."""
    return bool(cue_in(text))


def cue_in(text: str) -> str:
    """Return a listed word or phrase that the text has, or an empty text."""
    spaced = _spaced(text)
    if listed := _words().intersection(spaced.split()):
        return min(listed)
    return next(filter(spaced.__contains__, _cues()), "").strip()


def is_confided(message: str) -> bool:
    """Return whether a message asks to be kept quiet, which covers all that is said in it."""
    return any(map(_spaced(message).__contains__, _needles("confiding")))


def _spaced(text: str) -> str:
    """Return its words between spaces, without the everyday phrases that only look like a cue."""
    spaced = f" {' '.join(letters_and_digits(text.lower()))} "
    for phrase in _needles("everyday"):
        spaced = spaced.replace(phrase, " | ")
    return spaced


@cache
def _words() -> frozenset[str]:
    return frozenset(" ".join(_lists()["words"]).split())


@cache
def _cues() -> list[str]:
    return [*_needles("phrases"), *_lists()["within_words"], *_needles("confiding")]


@cache
def _needles(kind: str) -> list[str]:
    """Return what to look for in a spaced text. A phrase ends with its words, unless a * lets them run on."""
    return [f" {phrase} ".replace(" *", "").replace("* ", "") for phrase in _lists()[kind]]


@cache
def _lists() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "sensitive_words.json"), "rb") as file:
        lists: dict[str, list[str]] = json.load(file)
    return lists
