"""Read a query: its terms and their weights, and the people, days and kinds of record that it names."""

from __future__ import annotations

import math
import re
import sqlite3
from datetime import date
from typing import NamedTuple

from digital_twin.recall import dates, english, words
from digital_twin.recall.filters import MOST_LABELS, labels_of
from digital_twin.recall.index_tables import Tables
from digital_twin.sessions import people
from digital_twin.sessions.live_message import ASSISTANT, OWNER
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import MessageKind

_MOST_CHARS = 10_000
_MOST_TERMS = 32
_STOP = frozenset(english.listed("stop"))
_FIRST_PERSON = frozenset(english.listed("first_person"))
_FRAMING = english.stems("framing")
_LISTING = english.stems("listing")
_KIND_TERMS = {kind: english.stems(kind) for kind in (MessageKind.EVENT, MessageKind.HEALTH)}
_ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date)\b")
# Names, dates and words like "mention" say where to look more than what to look for.
_ASIDE_WEIGHT = 0.2
_RELATIVE_WEIGHT = 0.5
_SHORTEST_SHARED_PREFIX = 4
_MOST_COMPLETIONS = 3


class Term(NamedTuple):
    weight: float
    frequency: int


class Query(NamedTuple):
    terms: dict[str, Term]  # heaviest first
    topic: frozenset[str]  # the terms that say what to look for
    speakers: frozenset[str]
    names_owner: bool
    period: dates.Period | None
    kind: str | None  # of record: event or health
    asks_when: bool
    has_topic: bool  # anything beyond people, days and a kind of record


def read(db: sqlite3.Connection, tables: Tables, text: str, today: date, *, audience: Audience) -> Query:
    text = words.fold(text.strip()[:_MOST_CHARS])
    every = words.split(text, asking=True)
    telling = _telling(every) or list(map(english.stem, every))
    kind = next((kind for kind, terms in _KIND_TERMS.items() if terms.intersection(telling)), None)
    period, undated = dates.find(text, today, ahead=kind == MessageKind.EVENT)
    frequencies = {term: tables.frequency(term, audience=audience) for term in dict.fromkeys(telling)}
    named = _named_speakers(db, tables, list(frequencies), audience)
    aliases = set(map(words.first_term, people.owner_aliases(db))).intersection(telling)
    # A shop called "Coffee Club" that wrote twice does not make a name of "coffee".
    names = aliases | {term for term, wrote in named.items() if 2 * sum(wrote.values()) >= frequencies[term]}
    topic = set(_telling(words.split(undated, asking=True)) if period else telling) - names - _FRAMING
    if period and period.first > today and not topic:  # "What do I have next week?"
        kind = kind or MessageKind.EVENT
    weights = {term: 1.0 if term in topic or not topic else _ASIDE_WEIGHT for term in frequencies}
    return Query(
        terms=_weighed(tables, weights, frequencies, topic, audience),
        topic=frozenset(topic),
        speakers=frozenset(sorted({label for wrote in named.values() for label in wrote})[:MOST_LABELS]),
        names_owner=bool(aliases or _FIRST_PERSON.intersection(every)),
        period=period,
        kind=kind,
        asks_when=bool(_ASKS_WHEN.search(text)),
        has_topic=bool(topic - _KIND_TERMS[kind] - _LISTING if kind else topic),
    )


def _telling(every: list[str]) -> list[str]:
    return [english.stem(word) for word in every if word not in _STOP]


def _named_speakers(
    db: sqlite3.Connection, tables: Tables, terms: list[str], audience: Audience
) -> dict[str, dict[str, int]]:
    """For each term that begins someone's name, that person's labels and how many messages each wrote."""
    named = {term: tables.speakers(term, audience=audience) for term in terms if term not in (OWNER, ASSISTANT)}
    for group in people.groups(db):
        for term in named.keys() & set(map(words.first_term, group)):
            known = tables.speakers(audience=audience)
            named[term].update((label, known[label]) for label in labels_of(db, group[0], known))
    return {term: wrote for term, wrote in named.items() if wrote}


def _weighed(
    tables: Tables, weights: dict[str, float], frequencies: dict[str, int], topic: set[str], audience: Audience
) -> dict[str, Term]:
    messages = tables.size(audience=audience)[0]

    def rarity(frequency: int) -> float:
        return math.log(1 + (max(messages - frequency, 0) + 0.5) / (frequency + 0.5))

    # Terms that no message has are kept while there is room: an observation may have them.
    kept = sorted(weights, key=lambda term: (not frequencies[term], -weights[term] * rarity(frequencies[term])))
    terms = {term: Term(weights[term] * rarity(frequencies[term]), frequencies[term]) for term in kept[:_MOST_TERMS]}
    for term in [term for term in terms if term in topic]:
        for relative, frequency in _relatives(tables, term, audience):
            if len(terms) < _MOST_TERMS:
                weight = _RELATIVE_WEIGHT * rarity(max(frequency, frequencies[term]))
                terms.setdefault(relative, Term(weight, frequency))
    return dict(sorted(terms.items(), key=lambda item: -item[1].weight))


def _relatives(tables: Tables, term: str, audience: Audience) -> list[tuple[str, int]]:
    """Terms that it begins or that begin it, such as "photo" and "photograph", which no stemmer joins."""
    if len(term) < _SHORTEST_SHARED_PREFIX or not term.isalpha():
        return []
    prefixes = [term[:end] for end in range(_SHORTEST_SHARED_PREFIX, len(term)) if term[:end] not in _STOP]
    shorter = [(prefix, count) for prefix in prefixes if (count := tables.frequency(prefix, audience=audience))]
    return shorter[-1:] + tables.completions(term, _MOST_COMPLETIONS, audience=audience)
