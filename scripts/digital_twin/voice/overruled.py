"""What the owner has said of their counted habits. Habits are counted afresh for each reader, which must ask here."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from digital_twin.persona import observations, wordings
from digital_twin.store.audience import PUBLIC, stands_sql
from digital_twin.store.home import Home
from digital_twin.store.kinds import Origin
from digital_twin.store.ledger import Ledger
from digital_twin.voice import departures, findings, habit_text, habits, sample

# An agent's claim that contradicts a habit has the same trait, and is no verdict on it.
_COUNTED = (
    "SELECT * FROM observations WHERE trait GLOB 'habit_*' AND (origin = 'measured' OR origin != 'agent' AND id NOT IN"
    " (SELECT observation_id FROM candidates WHERE action IN ('new', 'contradict', 'supersede', 'precede')))"
)


class Wording(NamedTuple):
    """A habit as the owner confirmed or edited it."""

    text: str
    is_edited: bool


def trait(key: str, register: str, code: str) -> str:
    """Return the trait under which a habit of that register and language is an observation."""
    return "_".join(filter(None, ("habit", key, register, code)))


def standing_sample(db: sqlite3.Connection) -> list[sample.Message]:
    """Return the sample without the rules that the owner has taken back, which examples would repeat."""
    drawn = sample.draw(db)
    ids = ", ".join(str(each.id) for each in drawn)
    taken_back = {
        row[0] for row in db.execute(f"SELECT id FROM messages AS m WHERE id IN ({ids}) AND NOT {stands_sql('m')}")
    }
    return [each for each in drawn if each.id not in taken_back]


class Verdicts:
    """A verdict on a habit holds wherever the messages that it was counted in are counted, alone or among others."""

    def __init__(self, home: Home, db: sqlite3.Connection) -> None:
        self._ledger = Ledger(home)
        self._withdrawn: set[str] = set()
        self._wordings: dict[str, Wording] = {}
        edited = wordings.edited(db)
        for row in db.execute(_COUNTED):
            if row["status"] != "active" or not PUBLIC.allows(row["private"]):
                self._withdrawn.add(row["trait"])
            elif row["origin"] != Origin.MEASURED:
                self._wordings[row["trait"]] = Wording(row["value"], row["id"] in edited)

    def on(self, part: Sequence[sample.Message]) -> Iterator[tuple[findings.Finding, Wording | None]]:
        """Yield what stands out in the messages and may be told, each with the owner's wording if it has one."""
        for each in findings.of(part):
            traits = _traits(each.key, part)
            if not self._is_withdrawn(each.facet, traits) and not self._is_forgotten_text(each.adverb, each.action):
                yield each, self._wording(traits)

    def overruled_keys(self, part: Sequence[sample.Message]) -> set[str]:
        """Return the habits that a draft may not be judged by."""
        keys = set()
        facets = {**{habit.key: habit.facet for habit in habits.CATALOGUE}, **departures.FRAME_FACETS}
        for key, facet in facets.items():
            traits = _traits(key, part)
            wording = self._wording(traits)
            if self._is_withdrawn(facet, traits) or (wording and wording.is_edited):
                keys.add(key)
        if self._ledger:
            keys.update(each.key for each in findings.of(part) if self._is_forgotten_text(each.adverb, each.action))
        return keys

    def _is_withdrawn(self, facet: str, traits: list[str]) -> bool:
        return any(
            each in self._withdrawn or self._ledger.has(*observations.ledger_item(facet, each)) for each in traits
        )

    def _is_forgotten_text(self, adverb: str, action: str) -> bool:
        worded = (habit_text.second_person(adverb, action), habit_text.third_person(adverb, action))
        return any(map(self._ledger.mentions, worded))

    def _wording(self, traits: list[str]) -> Wording | None:
        found = [self._wordings[each] for each in traits if each in self._wordings]
        return max(found, key=lambda each: each.is_edited, default=None)


def _traits(key: str, part: Sequence[sample.Message]) -> list[str]:
    """Return each name that the habit can have had for any of these messages. A small twin's habits name no place."""
    places = {(each.register, each.language) for each in part}
    places |= {(register, "") for register, _ in places} | {("", "")}
    return [trait(key, *place) for place in sorted(places, reverse=True)]
