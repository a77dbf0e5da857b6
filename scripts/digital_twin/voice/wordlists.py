"""What words/languages.json knows of each language. Its lists are in lower case, with `|` between entries."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path

from digital_twin.text import is_unspaced

WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963]|['’](?=[^\W\d_]))*")


@cache
def languages() -> dict[str, dict[str, str]]:
    known: dict[str, dict[str, str]] = json.loads((Path(__file__).parent / "words" / "languages.json").read_bytes())
    return known


@cache
def listed(kind: str, language: str | None = None) -> frozenset[str]:
    """Return the entries of one language, or of all."""
    chosen = [lists for code, lists in languages().items() if language in (None, code)]
    return frozenset(entry for lists in chosen for entry in lists.get(kind, "").split("|") if entry)


@cache
def pattern(kind: str, language: str | None = None) -> re.Pattern[str]:
    """Return a pattern that matches an entry as whole words, in any letter case, the longest first."""
    entries = sorted(listed(kind, language), key=lambda entry: (-len(entry), entry))
    spaced = "|".join(re.escape(entry) for entry in entries if not is_unspaced(entry[-1]))
    unspaced = [re.escape(entry) for entry in entries if is_unspaced(entry[-1])]
    return re.compile("|".join([rf"(?<!\w)(?:{spaced or '(?!)'})(?![\w'’])", *unspaced]), re.IGNORECASE)


def words(text: str) -> list[str]:
    """Return the text in lower case, with straight apostrophes."""
    return WORD.findall(text.lower().replace("’", "'"))
