"""What a draft does that the owner, in a text of that length, would hardly ever do."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from digital_twin.text import clip, count_words
from digital_twin.voice import advice, beta_binomial, greetings, habit_text, habits
from digital_twin.voice.habits import CATALOGUE, Habit, Tally
from digital_twin.voice.sample import Message

# The findings outside the catalogue that a draft is judged by, with their facets.
FRAME_FACETS = {
    "length": "message_length",
    **dict.fromkeys(("greetings", "usual_greetings", "sign_offs", "usual_sign_offs"), "greetings"),
}

_WORTH_NAMING = 0.06  # The chance that the owner goes as far.
_SELDOM = 0.25  # A choice that the owner makes more often than this is theirs too.
_SELDOM_A_WORD = 0.02
_FEWEST_CAPITALS = 3  # One or two words in capitals are abbreviations.
_TELLING = 0.01
_OWN_SHARE_TOLD = 0.03  # At most this share of the owner's own messages may count as telling.
_FEWEST_CHANCES = 8
_MOST_STRENGTH = 13.0  # In choices. Nobody keeps one rate from day to day.
_MOST_WORD_STRENGTH = 200.0
_TIMES_LONGER = 1.5
_EDGE_CHARS = 60
_QUOTED = 3
_SAME_ADVICE = {"final_stop", "bare_end"}


class Departure(NamedTuple):
    chance: float
    reason: str
    is_plain: bool = False  # Counted straight from whole messages, so that it needs no yardstick.


class _Odd(NamedTuple):
    chance: float
    place: int  # in the catalogue
    is_excess: bool


class Departures:
    def __init__(
        self, messages: Sequence[Message], tallied: Sequence[list[Tally]], overruled_keys: Collection[str]
    ) -> None:
        kinds = {each.register for each in messages}
        self._register = kinds.pop() if len(kinds) == 1 else None
        self._messages = messages
        self._tallied = tallied
        self._totals = habits.total(tallied)
        self._overruled = overruled_keys
        self._fits = {
            place: beta_binomial.fit(column, _MOST_STRENGTH if habit.misses else _MOST_WORD_STRENGTH)
            for place, (habit, column) in enumerate(zip(CATALOGUE, zip(*tallied)))
            if habit.key not in overruled_keys and self._totals[place][1] >= _FEWEST_CHANCES
        }

    def of(self, text: str) -> list[Departure]:
        """Return the draft's departures, the least like the owner first."""
        body, tallies = habits.body(text), habits.count(text)
        odd = list(self._odd(tallies))
        repeats = [each for each in odd if CATALOGUE[each.place].key in _SAME_ADVICE][1:]
        found = [
            Departure(each.chance, self._reason(each, tallies[each.place], body)) for each in odd if each not in repeats
        ]
        return sorted([*found, *self._formulas(text), *self._length(body)])

    def are_telling(self, departures: Sequence[Departure]) -> bool:
        """Whether one of them goes further than nearly all of the owner's own messages do."""
        return any(each.is_plain or (each.chance < _TELLING and each.chance < self._own_limit) for each in departures)

    @cached_property
    def _own_limit(self) -> float:
        worst = sorted(min((each.chance for each in self._odd(tallies)), default=1.0) for tallies in self._tallied)
        return worst[int(_OWN_SHARE_TOLD * len(worst))]

    def _odd(self, tallies: Sequence[Tally]) -> Iterator[_Odd]:
        for place, (rate, strength) in self._fits.items():
            hits, chances = tallies[place]
            is_excess = hits > rate * chances
            if not is_excess:
                hits, rate = chances - hits, 1 - rate
            if _is_worth_weighing(CATALOGUE[place], hits, rate, is_excess=is_excess):
                chance = beta_binomial.at_least((hits, chances), rate, strength)
                if chance < _WORTH_NAMING:
                    yield _Odd(chance, place, is_excess)

    def _reason(self, odd: _Odd, tally: Tally, body: str) -> str:
        habit, (hits, chances) = CATALOGUE[odd.place], tally
        adverb, action = habit_text.of_habit(habit, self._totals[odd.place], self._register)
        if odd.is_excess:
            done = f"does {habit_text.times(hits)}" + ("" if adverb else f" in {chances:,} words")
        else:
            done = f"does only {habit_text.times(hits)} in {chances:,}" if hits else "does not"
        change = (advice.LESS if odd.is_excess else advice.MORE)[habit.key].format(_quoted(habit, odd, body))
        return f"{habit_text.second_person(adverb, action)}; this draft {done}: {change}"

    def _formulas(self, text: str) -> Iterator[Departure]:
        """A greeting or sign-off whose words the owner does not use in that place."""
        for kind, formula, verb, edge in (
            ("greetings", greetings.greeting(text), "open", slice(_EDGE_CHARS)),
            ("sign_offs", greetings.sign_off(text), "close", slice(-_EDGE_CHARS, None)),
        ):
            words = formula and greetings.bare(formula, kind)
            if words and kind not in self._overruled and f"usual_{kind}" not in self._overruled:
                used = re.compile(rf"(?<![a-z]){re.escape(words)}(?![a-z])", re.IGNORECASE)
                uses = sum(bool(used.search(each.text[edge])) for each in self._messages)
                chance = (uses + 0.5) / (len(self._messages) + 1)
                if chance < _TELLING:
                    change = f"leave it out, or {verb} as your real messages do"
                    reason = f"you almost never {verb} with “{words}”; this draft does: {change}"
                    yield Departure(chance, reason, is_plain=True)

    def _length(self, body: str) -> Iterator[Departure]:
        """In chat each line may be sent by itself. Elsewhere the matter sets the length."""
        if self._register == "chat" and "length" not in self._overruled:
            words = max(map(count_words, body.split("\n")))
            lengths = sorted(count_words(each.text) for each in self._messages)
            longest = lengths[int((1 - _TELLING) * len(lengths))]
            if words > _TIMES_LONGER * longest:
                reason = f"you almost never send more than {longest:,} words at once; this draft sends {words:,}"
                yield Departure(1 / (len(lengths) + 1), f"{reason}: shorten it, or split it up", is_plain=True)


def _is_worth_weighing(habit: Habit, times: int, rate: float, *, is_excess: bool) -> bool:
    """Whether the draft does something that the owner seldom does, and that it can be told to stop."""
    seldom = _SELDOM if habit.misses or habit.key == "long_words" else _SELDOM_A_WORD
    fewest = _FEWEST_CAPITALS if habit.key == "capitals" else 1
    return times >= fewest and rate <= seldom and habit.key in (advice.LESS if is_excess else advice.MORE)


def _quoted(habit: Habit, odd: _Odd, body: str) -> str:
    find = habit.hits if odd.is_excess or habit.misses is None else habit.misses
    longest = sorted(dict.fromkeys(find(body)), key=len, reverse=True)[:_QUOTED]
    return ", ".join(f"“{clip(each, 30)}”" for each in longest)
