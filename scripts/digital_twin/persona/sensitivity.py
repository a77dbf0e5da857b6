"""The word list that can raise a claim to `sensitive`. It is a net under the agent's judgement, and never lowers."""

from __future__ import annotations

import json
import os
import re
from functools import cache


def is_sensitive(text: str) -> bool:
    """Return whether the text speaks of health, sexuality, money troubles, legal matters or a confidence."""
    return bool(cue_in(text))


def cue_in(text: str) -> str:
    """Return a listed word or phrase that the text has, or an empty text."""
    spaced = _spaced(text)
    if listed := _words().intersection(spaced.split()):
        return min(listed)
    return next((cue.strip() for cue in _cues() if cue in spaced), "")


def is_confided(message: str) -> bool:
    """Return whether a message asks to be kept quiet, which covers all that is said in it."""
    spaced = _spaced(message)
    return any(phrase in spaced for phrase in _lists()["confiding"])


def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.lower())) + " "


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
