"""The rules that a brief has room for."""

from __future__ import annotations

from digital_twin.rules import conflicts, scopes
from digital_twin.text import size, take_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from digital_twin.persona.last_export import Rule

_MAX_CHARS = 1800


def of(newest_first: Sequence[scopes.Rule], places: list[int]) -> tuple[list[Rule], int]:
    """Return those that hold in the project, its own first, and the number that did not fit."""
    holding = scopes.in_force(newest_first, places)
    holding.sort(key=lambda rule: scopes.parts(rule.scope)[0] != scopes.PROJECT)
    rules: list[Rule] = [{"id": key, "text": text} for key, text in conflicts.listed(holding).items()]
    shown = take_within(_MAX_CHARS, (rule for rule in rules if size(rule) < _MAX_CHARS))
    return shown, len(rules) - len(shown)
