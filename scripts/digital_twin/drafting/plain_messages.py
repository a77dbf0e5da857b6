"""Whether a text carries no affairs. It does not if it is made of nothing but the words of everyday courtesy.

A list of what is allowed fails safely: a name, a place, a number or a matter that nobody foresaw is not on it.
"""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from digital_twin.voice import wordlists
from digital_twin.voice.set_phrases import NAME

PURPOSES = ("decline", "thanks", "yes", "arrangement", "request")
_FIGURE_OR_ADDRESS = re.compile(r"[\d@$€£%<>\\_]|\w[./]\w")
_CAPITAL_WITHIN_SENTENCE = re.compile(r"(?<=[a-z] )[A-Z][a-z]+")


def has_only_plain_words(text: str) -> bool:
    return _language(text) is not None


def purpose(text: str) -> str | None:
    """Return what a text of plain words does, one of PURPOSES. None for any other text."""
    code = _language(text)
    return next(iter(_purposes(text, code)), None) if code else None


def purposes_asked(request: str) -> set[str]:
    return {each for code in _lists() for each in _purposes(request, code)}


def _language(text: str) -> str | None:
    text = text.replace(NAME, "")
    if _FIGURE_OR_ADDRESS.search(text):
        return None
    words = {word.replace("'", "") for word in wordlists.words(text)}
    code = next((code for code in _lists() if words <= _vocabulary(code)), None)
    # "Ask Will" and "the Best place" are names, however plain their words.
    if code == "en" and any(not word.endswith("day") for word in _CAPITAL_WITHIN_SENTENCE.findall(text)):
        return None
    return code


def _purposes(text: str, code: str) -> list[str]:
    spaced = f" {' '.join(wordlists.words(text))} ".replace("'", "")
    return [each for each in PURPOSES if any(f" {cue} " in spaced for cue in _lists()[code][each].split("|"))]


@cache
def _vocabulary(code: str) -> frozenset[str]:
    return frozenset(" ".join(_lists()[code]["words"]).split())


@cache
def _lists() -> dict[str, Any]:
    lists: dict[str, Any] = json.loads(Path(__file__).with_name("plain_words.json").read_bytes())["languages"]
    return lists
