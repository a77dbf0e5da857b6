"""The home's Agent Skills folders, and which of them fits a request."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from digital_twin import markdown
from digital_twin.recall import english, words
from digital_twin.store.home import Home
from digital_twin.tasks import occasions
from digital_twin.text import clip

_STOP = frozenset(english.listed("stop"))
_DESCRIPTION_CHARS = 1024
# A word that only one skill's description has counts 1.
_ENOUGH = 1.5
_ENOUGH_FOR_EACH_WORD = 0.5
# A request opens with what to do. What comes much later is usually the material to do it with.
_FIRST_WORD_WEIGHT = 1.5
_LATER_WORD_WEIGHT = 0.3
_OPENING_WORDS = 8
_MOST_WORDS = 40
_FOR_OCCASION = {
    occasions.COMMIT: "code-changes",
    occasions.PULL_REQUEST: "code-changes",
    occasions.REVIEW: "code-changes",
    occasions.DECISION: "decision",
}


class Skill(NamedTuple):
    name: str
    description: str
    body: str
    path: str  # of its SKILL.md


def available(home: Home) -> list[Skill]:
    """Return the skills in order of folder. One that cannot be read, or has no instructions, is left out."""
    root = os.path.join(home.root, ".claude", "skills")
    try:
        folders = sorted(name for name in os.listdir(root) if not name.startswith("."))
    except OSError:
        return []
    found: dict[str, Skill] = {}
    for folder in folders:
        if skill := _read(os.path.join(root, folder)):
            # A copied folder often keeps the original's name inside.
            name = folder if skill.name in found or skill.name in folders else skill.name
            found.setdefault(name, skill._replace(name=name))
    return list(found.values())


def route(skills: Sequence[Skill], request: str) -> Skill | None:
    """Return the skill that best fits the request, or None if none fits well enough."""
    by_words = [skill for skill in skills if skill.name not in _FOR_OCCASION.values()]
    occasion = occasions.of(request)
    if occasion is None:
        return _nearest(by_words, request)
    # A skill that the owner wrote for the same occasion comes before the one that ships.
    own = (skill for skill in by_words if occasions.of(skill.description) == occasion)
    return next(own, None) or next((skill for skill in skills if skill.name == _FOR_OCCASION[occasion]), None)


def occasion_for(skill: str | None, request: str) -> str | None:
    """Return the occasion of a request that is done with that skill, which may have been chosen by name."""
    asked = occasions.of(request)
    served = [occasion for occasion, name in _FOR_OCCASION.items() if name == skill]
    return served[0] if served and asked not in served else asked


def _nearest(skills: Sequence[Skill], request: str) -> Skill | None:
    asked = _terms(request)[:_MOST_WORDS]
    offers = [_offer(skill) for skill in skills]
    shared_by = Counter(term for offer in offers for term in offer)
    weights = {
        term: _weight_at(place) / shared_by[term] ** 0.5 for place, term in enumerate(asked) if term in shared_by
    }
    scores = [math.fsum(weight * offer.get(term, 0.0) for term, weight in weights.items()) for offer in offers]
    best = max(scores, default=0.0)
    fits = best > 0 and best >= min(_ENOUGH, _ENOUGH_FOR_EACH_WORD * len(asked))
    return skills[scores.index(best)] if fits else None


def _weight_at(place: int) -> float:
    if place == 0:
        return _FIRST_WORD_WEIGHT
    return 1.0 if place < _OPENING_WORDS else _LATER_WORD_WEIGHT


def _offer(skill: Skill) -> dict[str, float]:
    """What each term says for the skill. Half a name says little alone: not all research is codebase research."""
    offer = dict.fromkeys(_terms(skill.description), 1.0)
    name = _terms(skill.name)
    for term in name:
        offer[term] = offer.get(term, 0.0) + (_ENOUGH if len(name) == 1 else 0.5)
    return offer


def _terms(text: str) -> list[str]:
    """Stemmed twice, because once leaves "invoice" apart from "invoicing", and a description has no word to spare."""
    telling = (word for word in words.split(text, asking=True) if word not in _STOP)
    return list(dict.fromkeys(english.stem(english.stem(word)) for word in telling))


def _read(folder: str) -> Skill | None:
    try:
        names = sorted(name for name in os.listdir(folder) if name.lower() == "skill.md")
        path = os.path.join(folder, names[0]) if names else ""
        if not os.path.isfile(path):
            return None
        note = markdown.read(path)
    except OSError:
        return None
    body = note.body.strip()
    is_unclosed = not note.fields and body.startswith("---")
    if not body or is_unclosed or "\ufffd" in body[:100]:
        return None
    description = note.value("description") or next((text for _, text in markdown.sections(body) if text), "")
    name = clip(note.value("name") or markdown.plain(os.path.basename(folder)), 64)
    return Skill(name, clip(description, _DESCRIPTION_CHARS), body, path)
