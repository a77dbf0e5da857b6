"""Find the claims that a prompt is about, and the pages that they are on."""

from __future__ import annotations

import math
import sqlite3

from digital_twin.persona import claims
from digital_twin.persona.claims import Claim
from digital_twin.persona.dimensions import ASKED_FOR_FACETS
from digital_twin.recall import english, glance, words
from digital_twin.store.audience import Audience

_SHORTLIST = 40
_UNINDEXED = 120  # how many of the newest claims are read, when the index may not have them
# What a term counts for, by where the claim has it.
_IN_SUBJECT = 3.0
_IN_OTHER_WORDS = 2.0
_IN_TEXT = 1.0
_SLIGHT = 0.3
_SHORT_PROMPT_TERMS = 5
_TERMS_PER_NEEDED_MATCH = 8


class Match:
    def __init__(self, claim: Claim, weights: dict[str, float]) -> None:
        self.claim = claim
        self.weights = weights  # of each term that it shares with the prompt
        self.score = sum(weights.values())


def find(
    db: sqlite3.Connection,
    terms: list[str],
    seen: glance.Glance,
    audience: Audience,
    *,
    names: set[str],
    guesses: list[str],
) -> list[Match]:
    """Return the current claims that bear on the terms, the best first. A counted habit is never a memory.

    `names` are terms for the correspondents asked about. `guesses` may find a claim, but need not be matched.
    """
    # Most claims have some word of liking, and many name a close friend. Beside a topic, those only break ties.
    topic = set(terms) - names - english.stems_among(english.listed("attitude"), set(terms)) or set(terms)
    slight, enough = set(terms) - topic, _enough_of(topic)
    terms = [*terms, *guesses]
    rarity = {term: 1 / math.log(2 + len(seen.claims.get(term, ()))) for term in terms}
    rows = wordings(db, shortlist(db, seen, rarity, _SHORTLIST))
    places = {row["id"]: _places(row, set(terms), slight) for row in rows}
    matching = [key for key in places if sum(places[key].values()) >= enough]
    matches = [
        Match(current, {term: place * rarity[term] for term, place in places[key].items()})
        for key, claim in claims.read(db, audience, matching).items()
        if key in matching and (current := in_force(claim))
    ]
    return sorted(matches, key=lambda each: (-each.score, -each.claim.id))


def shortlist(db: sqlite3.Connection, seen: glance.Glance, weights: dict[str, float], count: int) -> list[int]:
    """Return the ids of the claims whose terms weigh most, and of those that may be too new for the index."""
    ids = glance.best(seen.claims, weights, count)
    if not seen.has_every_claim:
        newest = "SELECT id FROM observations WHERE status = 'active' AND origin != 'measured' ORDER BY id DESC LIMIT ?"
        ids += [each for (each,) in db.execute(newest, (_UNINDEXED,))]
    return ids


def wordings(db: sqlite3.Connection, ids: list[int]) -> list[sqlite3.Row]:
    """Return enough to match those claims and the ones linked to them. Only a match is worth reading in full."""
    columns = "id, facet, trait, value, context, subject, also"
    return db.execute(f"SELECT {columns} FROM observations WHERE {claims.among(db, ids)}").fetchall()


def in_force(claim: Claim) -> Claim | None:
    """Return what to tell of a match: whoever asks about what was replaced should hear what replaced it."""
    current = next((other for kind, other in claim.links if kind == "superseded_by"), claim)
    return current if current.status == "active" and not current.is_habit else None


def best_pages(matches: list[Match]) -> list[str]:
    """Return the pages of the matches, the best first. A page scores each term once, and a little for each match."""
    weights: dict[str, dict[str, float]] = {}
    support: dict[str, float] = {}
    for match in matches:
        page = weights.setdefault(match.claim.page, {})
        for term, weight in match.weights.items():
            page[term] = max(page.get(term, 0.0), weight)
        support[match.claim.page] = max(support.get(match.claim.page, 0.0), match.score) + 0.01
    return sorted(weights, key=lambda name: -sum(weights[name].values()) - support[name] / 2)


def _enough_of(terms: set[str]) -> int:
    """Return how many of a prompt's terms a text must share with it, for that to be more than chance."""
    return 1 if len(terms) <= _SHORT_PROMPT_TERMS else 2 + len(terms) // (2 * _TERMS_PER_NEEDED_MATCH)


def _places(row: sqlite3.Row, terms: set[str], slight: set[str]) -> dict[str, float]:
    is_telling = not row["subject"] or row["facet"] in ASKED_FOR_FACETS
    places: dict[str, float] = {}
    for text, place in (
        (f"{row['trait']} {row['value']} {row['context'] or ''} {row['facet'] if is_telling else ''}", _IN_TEXT),
        (row["also"] or "", _IN_OTHER_WORDS),
        (row["subject"] or "", _IN_SUBJECT),
    ):
        for term in words.shared(text, terms):
            places[term] = _SLIGHT if term in slight and place != _IN_SUBJECT else place
    return places
