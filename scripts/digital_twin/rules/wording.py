"""The cues by which rules and corrections are read, and the words that they ask for or refuse."""

from __future__ import annotations

import json
import os
import re
from functools import cache


@cache
def cues() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "cues.json"), "rb") as file:
        lists: dict[str, list[str]] = json.load(file)
    return lists


def plain_words(text: str) -> list[str]:
    """Return the words in lower case and without apostrophes, which people often leave out."""
    bare = text.lower().replace("'", "").replace("\u2019", "")
    return list(filter(None, (word.strip('.,;:!?"`*()[]—–-') for word in bare.split())))


def stance(text: str) -> tuple[set[str], list[set[str]]]:
    """Return the stems of what the text asks for, and of each thing that it refuses."""
    wanted: set[str] = set()
    refused = []
    for clause in re.split(r"[,;:.!]\s|\n| but | [-—–] ", text):
        stems = wanted
        for word in plain_words(clause):
            if word in cues()["refusing"]:
                stems = set()
                refused.append(stems)
            elif word not in _empty_words():
                stems.add(stem(word))
    return wanted, list(filter(None, refused))


def stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)


@cache
def _empty_words() -> frozenset[str]:
    return frozenset(" ".join(cues()["empty"]).split())
