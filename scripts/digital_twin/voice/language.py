"""Tell a text's language from its script and its commonest words."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache

from digital_twin.voice import wordlists

_READ_CHARS = 1000
_LEAD = 1.3  # How far the best language must be ahead of the next.
_NOT_WORDS = re.compile(r"https?://\S+|\S*@\S+")
_LATIN = re.compile(r"[a-zà-ÿ]+")


def detect(text: str) -> str:
    """Return an ISO 639-1 code, or "" when unsure."""
    text = _NOT_WORDS.sub(" ", text[:_READ_CHARS].lower())
    if not text.isascii() and (code := _by_script(text)):
        return code
    votes: Counter[str] = Counter()
    for word in set(wordlists.words(text)):
        codes = _speakers().get(word, ())
        for code in codes:
            votes[code] += 60 // len(codes)
    (best, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= 60 and most >= _LEAD * next_most else ""


def name(code: str) -> str:
    return wordlists.languages().get(code, {}).get("name", code)


def _by_script(text: str) -> str:
    counts = {code: len(script.findall(text)) for code, script in _scripts().items()}
    best = max(counts, key=counts.__getitem__)
    if counts[best] <= 2 * len(_LATIN.findall(text)):
        return ""
    # Languages that share a script are told apart by letters that only one of them has.
    for code, lists in wordlists.languages().items():
        if lists.get("script_of") == best and re.search(f"[{lists['letters']}]", text):
            return code
    return best


@cache
def _scripts() -> dict[str, re.Pattern[str]]:
    known = wordlists.languages()
    return {code: re.compile(f"[{lists['script']}]") for code, lists in known.items() if "script" in lists}


@cache
def _speakers() -> dict[str, list[str]]:
    speakers: dict[str, list[str]] = {}
    for code, lists in wordlists.languages().items():
        if "script" not in lists and "script_of" not in lists:
            for word in wordlists.listed("common", code):
                speakers.setdefault(word, []).append(code)
    return speakers
