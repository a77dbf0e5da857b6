"""The observations that bear on a request, by the words that they share with it. It needs no index."""

from __future__ import annotations

from collections.abc import Iterable

from digital_twin.persona.model import Observation, rank
from digital_twin.recall.words import topic


def relevant_observations(request: str, observations: Iterable[Observation]) -> list[Observation]:
    """Return those that share words with the request, most first. Rules and counted habits are told apart."""
    wanted = topic(request)
    shared = [
        (len(wanted & topic(f"{each.trait} {each.value} {each.subject or ''} {' '.join(each.also)}")), each)
        for each in observations
        if not each.is_rule and not each.is_habit
    ]
    ranked = sorted(shared, key=lambda pair: (-pair[0], rank(pair[1])))
    return [each for count, each in ranked if count]
