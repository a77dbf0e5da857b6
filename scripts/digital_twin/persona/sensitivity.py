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
    return any(map(_spaced(message).__contains__, _lists()["confiding"]))


def _spaced(text: str) -> str:
    """Return its words between spaces, without the everyday phrases that only look like a cue."""
    text = text.lower()
    for phrase in _lists()["everyday"]:
        text = text.replace(phrase, " … ")
    return f" {' '.join(letters_and_digits(text))} "


@cache
def _words() -> frozenset[str]:
    return frozenset(" ".join(_lists()["words"]).split())


@cache
def _cues() -> list[str]:
    lists = _lists()
    return [*(f" {phrase} " for phrase in lists["phrases"]), *lists["within_words"], *lists["confiding"]]


@cache
def _lists() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "sensitive_words.json"), "rb") as file:
        lists: dict[str, list[str]] = json.load(file)
    return lists
