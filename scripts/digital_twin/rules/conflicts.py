"""Find the rules that seem to conflict. It goes by words, so the owner is shown both and decides."""

from __future__ import annotations

from digital_twin.rules import scopes, wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_MOST_COMPARED = 200


class _Stance:
    def __init__(self, text: str, scope: str | None) -> None:
        self.scope = scope
        self.wanted, self.refused = wording.stance(text)
        rivals = (set(map(wording.stem, group.split())) for group in wording.cues()["rivals"])
        self.picks = {place: picked for place, group in enumerate(rivals) if (picked := group & self.wanted)}

    def conflicts_with(self, other: _Stance) -> bool:
        picks_otherwise = any(mine.isdisjoint(other.picks.get(place, mine)) for place, mine in self.picks.items())
        is_opposed = picks_otherwise or self._refuses(other) or other._refuses(self)
        return is_opposed and scopes.can_meet(self.scope, other.scope)

    def _refuses(self, other: _Stance) -> bool:
        return any(thing <= other.wanted and not thing <= self.wanted for thing in self.refused)


def against(text: str, scope: str | None, rules: Sequence[scopes.Rule]) -> list[scopes.Rule]:
    """Return the rules that a new one would conflict with."""
    new = _Stance(text, scope)
    return [rule for rule in rules if new.conflicts_with(_Stance(rule.value, rule.scope))]


def among(rules: Sequence[scopes.Rule]) -> dict[int, list[int]]:
    """Return for each of the newest rules the ids of those that it conflicts with, where there are any."""
    newest = sorted(rules, key=lambda rule: -rule.id)[:_MOST_COMPARED]
    stances = {rule.id: _Stance(rule.value, rule.scope) for rule in newest}
    found = {
        key: [other for other, theirs in stances.items() if other != key and stance.conflicts_with(theirs)]
        for key, stance in stances.items()
    }
    return {key: others for key, others in found.items() if others}


def listed(rules: Sequence[scopes.Rule]) -> dict[int, str]:
    """Return each rule's wording by its id. Rules that conflict follow each other, and say so."""
    opposed = among(rules)
    by_id = {rule.id: rule for rule in rules}
    texts = {}
    for rule in rules:
        for key in (rule.id, *opposed.get(rule.id, ())):
            others = ", ".join(f"#{other}" for other in opposed.get(key, ()))
            texts[key] = scopes.worded(by_id[key]) + (f" [#{key} may conflict with {others}]" if others else "")
    return texts
