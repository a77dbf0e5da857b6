"""Measure and fit the parts of a prompt for an outside model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from digital_twin.text import compact, take_within

_Item = TypeVar("_Item")


def length(text: str) -> int:
    """Count characters, and those outside ASCII as their two to four bytes, since they cost a model more tokens."""
    return len(text.encode())


def leading(items: Iterable[_Item], room: int, *, at_least: int = 0) -> list[_Item]:
    """Return the first items, as many as fit the room as a JSON array."""
    return take_within(room - 1, items, length, at_least=at_least)


def thinned(groups: Mapping[str, Sequence[_Item]], room: int) -> dict[str, list[_Item]]:
    """Drop the last item of the longest group until the JSON fits the room, or nothing is left."""
    kept = {name: list(items) for name, items in groups.items() if items}
    while kept and length(compact(kept)) > room:
        longest = max(kept, key=lambda name: len(kept[name]))
        kept[longest].pop()
        if not kept[longest]:
            del kept[longest]
    return kept
