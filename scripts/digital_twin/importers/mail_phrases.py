"""What mail clients and their users write, in every language of phrases/mail.json."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path


@cache
def phrases(kind: str) -> frozenset[str]:
    """In lower case."""
    languages = json.loads((Path(__file__).parent / "phrases" / "mail.json").read_bytes())
    return frozenset(phrase for language in languages.values() for phrase in language.get(kind, ()))


@cache
def pattern(template: str) -> re.Pattern[str]:
    """A regular expression for lower-case text, in which `%kind%` is any phrase of that kind."""
    return re.compile(re.sub(r"%(\w+)%", lambda kind: _any_of(phrases(kind[1])), template))


def _any_of(choices: frozenset[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(choices, key=lambda phrase: (-len(phrase), phrase)))) + ")"
