"""What the owner holds, and has chosen before, that bears on a piece of work or a decision."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterable
from typing import TypedDict

from digital_twin.drafting.past_writing import Example
from digital_twin.persona import model, pages
from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.persona.model import Observation
from digital_twin.recall import search, words
from digital_twin.recall.excerpts import excerpt
from digital_twin.recall.filters import Filters
from digital_twin.recall.relevant import relevant_observations
from digital_twin.store import clock
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import Basis, MessageKind, Share
from digital_twin.tasks import occasions
from digital_twin.text import clip

_MOST_STANCES = 8
_MOST_CHOICES = 6
_WAYS_OF_DECIDING = 3
_SEARCHED = 60
_ENOUGH_WORDS = 2  # of the question, in a message that tells of no choice
_REQUEST_CHARS = 2000
_CLAIM_CHARS = 240
_CHOICE_CHARS = 500
_DECIDING_FACETS = DIMENSIONS["cognitive_decision_making"]
_HOLDING_FACETS = ("stances", "hills_to_die_on", "preferences", "core_values", *_DECIDING_FACETS)
_WORDS_FOR = {
    occasions.COMMIT: "commit",
    occasions.PULL_REQUEST: "PR PRs pull squash rebase",
    occasions.REVIEW: "review",
}
_ASKING = re.compile(
    r"\b(?:decid\w+|decision|choose|choice|pick|prefer|rather|go (?:with|for)|help|use|using|keep|think|stance|call"
    r"|switch|add|new|make|write|review)\b",
    re.IGNORECASE,
)
_CHOOSING = re.compile(
    r"\b(?:instead of|rather than|in favou?r of|decided?|chose|opted|went with|going with|settled on|prefer\w*"
    r"|switch(?:ed)? (?:to|from|back)|migrated?|replaced?|dropp?(?:ed)?|removed?|gave up|regret\w*|not worth)\b"
    r"|^(?:\S+: )?use ",
    re.IGNORECASE,
)


class Stance(TypedDict, total=False):
    """It has a quote only where the reader may have one."""

    id: int
    claim: str
    context: str
    date: str
    inferred: bool
    quote: str
    message_id: int
    but: str  # how it stands to a stance that it speaks against


class Held:
    """The owner's current claims, as far as the audience may know them."""

    def __init__(self, db: sqlite3.Connection, audience: Audience, request: str) -> None:
        self._db = db
        self._audience = audience
        self._about = _ASKING.sub(" ", request[:_REQUEST_CHARS])
        self._claims = sorted(
            filter(pages.is_on_a_page, model.load(db, clock.today(), audience).active), key=model.rank
        )

    def at_work(self, occasion: str) -> list[Stance]:
        """Return the work stances on that kind of work. Any may bear on a review, the nearest to the change first."""
        working = [each for each in self._claims if each.share == Share.WORK]
        found = relevant_observations(_WORDS_FOR[occasion], working)
        if occasion == occasions.REVIEW:
            held = [each for each in working if each.facet in _HOLDING_FACETS]
            found = [*relevant_observations(self._about, working), *found, *held]
        return _stances(found)[:_MOST_STANCES]

    def on_question(self) -> list[Stance]:
        return _stances(self._bearing())

    def against(self) -> list[Stance]:
        """Return what contradicts the stances on the question, and what the owner held before them."""
        found: dict[int, Stance] = {}
        for claim in self._bearing():
            for other in claim.linked("contradicts"):
                if claim.id not in found:
                    found[other.id] = {**_stance(other), "but": f"contradicts #{claim.id}"}
            for older in claim.linked("supersedes"):
                if older in pages.replaced_by(claim):
                    found[older.id] = {**_stance(older), "but": f"was given up for #{claim.id}"}
        return list(found.values())

    def ways_of_deciding(self) -> list[Stance]:
        bearing = self._bearing()
        ways = (each for each in self._claims if each.facet in _DECIDING_FACETS and each not in bearing)
        return _stances(ways)[:_WAYS_OF_DECIDING]

    def choices(self) -> list[Example]:
        """Return the owner's messages on the question. Those that tell of a choice come first."""
        wanted = words.topic(self._about, asking=True)
        if not wanted:
            return []
        kinds = (*MessageKind.TURNS, MessageKind.PROSE, MessageKind.TYPED, MessageKind.SAMPLE)
        filters = Filters(kinds=kinds, own=True, audience=self._audience)
        hits = search.search(self._db, self._about, _SEARCHED, filters)
        # A hit may only lie beside a match, and the question itself may have been stored.
        shared = {hit["id"]: len(words.shared(hit["text"], wanted)) for hit in hits if not occasions.of(hit["text"])}
        enough = min(len(wanted), _ENOUGH_WORDS)
        near = [hit for hit in hits if shared.get(hit["id"], 0) >= (1 if _CHOOSING.search(hit["text"]) else enough)]
        near.sort(key=lambda hit: -hit["score"] * (2 if _CHOOSING.search(hit["text"]) else 1))
        return list(map(self._choice, list({hit["text"]: hit for hit in near}.values())[:_MOST_CHOICES]))

    def _bearing(self) -> list[Observation]:
        return relevant_observations(self._about, self._claims)[:_MOST_STANCES]

    def _choice(self, hit: search.Hit) -> Example:
        query = "SELECT s.title FROM messages AS m JOIN sessions AS s ON s.id = m.session_id WHERE m.id = ?"
        (title,) = self._db.execute(query, (hit["id"],)).fetchone()
        about = "" if hit["kind"] == MessageKind.COMMIT else self._about  # A commit says what was chosen first.
        return {
            "message_id": hit["id"],
            "date": hit["time"] and hit["time"][:10],
            "source": f"{hit['kind']} in {clip(title or hit['session'], 60)}",
            "text": excerpt(hit["text"], about, _CHOICE_CHARS),
        }


def _stances(claims: Iterable[Observation]) -> list[Stance]:
    return list(map(_stance, dict.fromkeys(claims)))


def _stance(claim: Observation) -> Stance:
    stance: Stance = {"id": claim.id, "claim": clip(claim.value, _CLAIM_CHARS), "date": claim.last_seen}
    if claim.context:
        stance["context"] = claim.context
    if claim.basis == Basis.INFERRED:
        stance["inferred"] = True
    for receipt in claim.receipts()[:1]:
        stance["quote"] = clip(receipt["quote"], _CLAIM_CHARS)
        stance["message_id"] = receipt["message_id"]
    return stance
