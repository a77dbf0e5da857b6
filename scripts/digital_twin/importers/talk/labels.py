"""What a label says of itself: whether it could be a name, and whether it is a role or a field of a form."""

from __future__ import annotations

import json
import re
from functools import cache, lru_cache
from pathlib import Path

_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "van", "von"})
_ADDRESS = re.compile(r"\+\d[\d ()-]{6,18}|[\w.+-]+@[\w.-]+")
_NOT_IN_NAMES = re.compile(r"[!?;=`{}\[\]<>|\"$/\\。、，！？]|\w{3}\.$|^[\d\W]*$|^v?\d")
_ASIDE = re.compile(r" ?[(（].*")
_NUMBERED = re.compile(r"\D+ \d{1,3}")
_MAX_WORDS = 5
_MAX_UNSPACED_CHARS = 12  # in a script without capitals, where a sentence may be one word


@cache
def phrases(kind: str) -> frozenset[str]:
    return frozenset(_listed(kind))


@cache
def pattern(kind: str) -> re.Pattern[str]:
    """Return what matches the phrases, the first listed first. `*` is any few words, and NAME is a group."""
    escaped = "|".join(map(re.escape, _listed(kind)))
    return re.compile(escaped.replace("NAME", "(.+?)").replace(r"\*", ".{1,100}"))


def is_a(kind: str, label: str) -> bool:
    """Whether the label is among the phrases of that kind, with or without a number or a picture."""
    return _bare(label) in phrases(kind)


@lru_cache(maxsize=4096)
def could_be_name(label: str) -> bool:
    if _ADDRESS.fullmatch(label):
        return True
    label = _ASIDE.sub("", label)
    words = [word for word in label.split() if word not in _PARTICLES]
    if not 0 < len(words) <= _MAX_WORDS or _NOT_IN_NAMES.search(label):
        return False
    if label.lower() == label.upper():
        return len(words) <= 3 and max(map(len, words)) <= _MAX_UNSPACED_CHARS
    is_role = is_a("nameless", label) or is_a("user", label)
    return len(words) == 1 or not any(word[0].islower() for word in words) or is_role


def is_surely_person(label: str) -> bool:
    """Whether it is a number, an address or a word such as "Me" or "Speaker 2", which no topic is called."""
    is_role = any(is_a(kind, label) for kind in ("me", "you", "nameless"))
    return is_role or is_known_ai(label) or bool(_ADDRESS.fullmatch(label))


def is_known_ai(label: str) -> bool:
    """Whether it names an AI, and is no word such as "Model" that heads other writing too."""
    return is_a("assistant", label) and not is_a("also_a_topic", label)


def mentions_ai(label: str) -> bool:
    """Whether an AI's name starts or ends the label, as in "ChatGPT ha detto"."""
    names = re.findall(r"[A-Za-z]+", label)
    return bool(names) and (is_known_ai(names[0]) or is_known_ai(names[-1]))


def is_prompter(label: str) -> bool:
    """Whether an export would give this label to the person who talks to an AI."""
    return any(is_a(kind, label) for kind in ("user", "me", "you"))


def is_numbered(label: str) -> bool:
    """Whether it counts something, as "Day 2" does and "Speaker 2" does not."""
    return bool(_NUMBERED.fullmatch(label)) and not is_surely_person(label)


def is_full_name(label: str) -> bool:
    words = _ASIDE.sub("", label).replace(",", " ").split()
    return sum(word[0].isupper() for word in words) >= 2


def _listed(kind: str) -> list[str]:
    return list(json.loads((Path(__file__).parents[1] / "phrases" / "talk.json").read_bytes())[kind])


@lru_cache(maxsize=4096)
def _bare(label: str) -> str:
    return re.sub(r"^[\W_]+|[\W\d_]+$", "", _ASIDE.sub("", label)).lower()
