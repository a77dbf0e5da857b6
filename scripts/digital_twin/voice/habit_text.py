"""Counts put into plain words."""

from __future__ import annotations

from digital_twin.voice.habits import Habit, Tally

_SHARES = ((0.07, "almost never"), (0.25, "rarely"), (0.6, "sometimes"), (0.9, "usually"))


def how_often(share: float) -> str:
    return next((word for limit, word in _SHARES if share < limit), "almost always")


def of_habit(habit: Habit, tally: Tally, register: str | None) -> tuple[str, str]:
    """Return an adverb, which may be empty, and the action that follows it."""
    hits, chances = tally
    action = habit.action.replace("a message", "a paragraph") if register in ("mail", "prose") else habit.action
    if habit.misses is not None:
        return how_often(hits / chances), action
    if hits / chances < min(habit.generic / 4, 0.002):
        return "almost never", action
    return "", f"{action} about once in {float(f'{chances / hits:.2g}'):,.0f} words"


def second_person(adverb: str, action: str) -> str:
    return " ".join(filter(None, ("you", adverb, action)))


def third_person(adverb: str, action: str) -> str:
    """Word a habit as observations are worded: "Usually starts a message in lower case"."""
    verb, _, rest = action.partition(" ")
    sentence = f"{adverb} {verb}s {rest}".strip()
    return sentence[0].upper() + sentence[1:]


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")
