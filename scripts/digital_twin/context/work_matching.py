"""Find the few claims and rules that bear on a prompt in another project. Most prompts there should find none."""

from __future__ import annotations

import sqlite3

from digital_twin.context import claim_matching, coding_prompt
from digital_twin.persona import claims
from digital_twin.recall import glance, words
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import Share

_MOST_TERMS = 400
_SHORTLIST = 60
# A claim is told at a score of 10: one telling word of a short request, or one with a second word in a line of code.
_ENOUGH = 10
_TELLING = 10
_TELLING_IN_CODE = 7
_LABEL = 5  # a common word that is a claim's subject, or one of its other words
_COMMON = 3
_PHRASE = 4  # on top of its two words
_TERMS_OF_A_SHORT_REQUEST = 12


class Wording:
    """A claim's terms. Its labels are its subject and its other words, each of which may be a phrase."""

    def __init__(self, row: sqlite3.Row) -> None:
        stated = words.terms(row["value"], row["context"])
        self.labels = {tuple(words.terms(label)) for label in [row["subject"], *(row["also"] or "").split(", ")]}
        self.terms = set(stated).union(*self.labels)
        self.pairs = {pair for terms in (stated, *self.labels) for pair in zip(terms, terms[1:])}


class Matcher:
    def __init__(self, prompt: coding_prompt.CodingPrompt) -> None:
        self._prompt = prompt
        every = dict.fromkeys(term for line in (prompt.request, *prompt.code) for term in line)
        self._empty, self._common = coding_prompt.empty(set(every)), coding_prompt.common(set(every))
        meaningful = [term for term in every if term not in self._empty]
        self.terms = sorted(meaningful, key=self._common.__contains__)[:_MOST_TERMS]
        # The more is said, the more is shared by chance.
        self._length = max(1.0, len(set(prompt.request) - self._empty) / _TERMS_OF_A_SHORT_REQUEST) ** 0.7

    def find(self, db: sqlite3.Connection, seen: glance.Glance, audience: Audience) -> list[claims.Claim]:
        """Return the current claims that bear on the prompt, the best first."""
        weights: dict[str, float] = {term: _COMMON if term in self._common else _TELLING for term in self.terms}
        rows = claim_matching.wordings(db, claim_matching.shortlist(db, seen, weights, _SHORTLIST))
        matched = {row["id"]: score for row in rows if (score := self._score(Wording(row))) >= _ENOUGH}
        scores: dict[claims.Claim, float] = {}
        for key, claim in claims.read(db, audience, matched).items():
            if key in matched and (current := claim_matching.in_force(claim)):
                scores[current] = max(scores.get(current, 0), matched[key] * self._weight_of(current.share))
        enough = max(_ENOUGH, max(scores.values(), default=0) / 2)
        return sorted((each for each in scores if scores[each] >= enough), key=lambda each: (-scores[each], -each.id))

    def _weight_of(self, share: str) -> float:
        """In programming, Ruby is seldom the owner's sister, and a health check is not about their health."""
        if share == Share.WORK or self._prompt.is_about_the_owner:
            return 1
        return 0 if share == Share.SENSITIVE else 0.5

    def _score(self, wording: Wording) -> float:
        """Code counts by its best line, and only by one with a telling word, so that its length adds no chance."""
        telling = wording.terms - self._common
        lines = [line for line in self._prompt.code if not telling.isdisjoint(line)]
        in_code = max((self._shared(wording, line, _TELLING_IN_CODE) for line in lines), default=0)
        return max(self._shared(wording, self._prompt.request, _TELLING) / self._length, in_code)

    def _shared(self, wording: Wording, terms: list[str], telling: int) -> int:
        score = 0
        for term in wording.terms.intersection(terms) - self._empty:
            score += telling if term not in self._common else _LABEL if (term,) in wording.labels else _COMMON
        for pair in wording.pairs.intersection(zip(terms, terms[1:])):
            if pair in wording.labels or self._empty.isdisjoint(pair):
                score += _PHRASE
        return score
