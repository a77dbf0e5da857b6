"""How like the owner's writing a text is: named habits, which explain the score, and a character model."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import lgamma, sqrt
from typing import NamedTuple, TypedDict

from digital_twin.text import count_words
from digital_twin.voice import habit_text, habits, sample
from digital_twin.voice.habits import CATALOGUE, Habit, Tally
from digital_twin.voice.ngram_model import CharacterModel

LIKE = "sounds like you"
PARTLY = "partly like you"
UNLIKE = "does not sound like you"
TOO_LITTLE = "too little to tell"
FEWEST_WORDS = 5

_READ_CHARS = 20_000
# Strengths of the beta priors, in chances. The owner's is capped, since nobody keeps one rate from day to day.
_OWNER_STRENGTH = 13.0
_GENERIC_STRENGTH = 1.5
_WORDS_PER_CHANCE = 15  # A word is much less of a chance than a choice is.
_CHARACTER_WEIGHT = 2.0
_HELD_OUT = 5  # One message in this many is scored before it is learned, to see what the owner's own text gets.
_MOST_HELD_OUT = 200
_YARDSTICK_WORDS = 60
_LIKE_SPREADS = -1.3  # Standard deviations from the mean of the owner's own text.
_PARTLY_SPREADS = -2.3
_LEAST_SPREAD = 0.75  # Shuffled messages vary less than those of one day and topic do.
_MOST_REASONS = 5
_WORTH_SAYING = -0.7  # Log-odds.


class Likeness(TypedDict):
    score: float  # higher when more like the owner
    verdict: str
    reasons: list[str]  # what to change


class _Measured(NamedTuple):
    tallies: list[Tally]
    words: int
    log_probability: float
    characters: int


class Profile:
    """The style of some of the owner's messages, to score texts against. Overruled habits count for nothing."""

    def __init__(self, messages: Sequence[sample.Message], overruled_keys: Collection[str] = ()) -> None:
        self._is_enough = sample.is_enough(messages)
        kinds = {each.register for each in messages}
        self._register = kinds.pop() if len(kinds) == 1 else None
        texts = [each.text for each in messages]
        held = range(0, len(texts), _HELD_OUT)[:_MOST_HELD_OUT]
        self._characters = CharacterModel()
        self._characters.learn(text for index, text in enumerate(texts) if index not in held)
        self._held_out = [self._measure(texts[index]) for index in held]
        self._characters.learn(texts[index] for index in held)
        tallies = habits.total([habits.count(text) for text in texts])
        self._tallies = [(0, 0) if habit.key in overruled_keys else own for habit, own in zip(CATALOGUE, tallies)]
        self._yardsticks: dict[int, tuple[float, float]] = {}

    def check(self, text: str) -> Likeness:
        draft = self._measure(text[:_READ_CHARS])
        score = self._score(draft)
        if not self._is_enough:
            verdict, reasons = TOO_LITTLE, ["there is too little of your own writing yet; import some chats or mail"]
        elif draft.words < FEWEST_WORDS:
            verdict, reasons = TOO_LITTLE, [f"this draft has fewer than {FEWEST_WORDS} words"]
        else:
            verdict, reasons = self._verdict(score, draft.words), self._reasons(draft)
            if verdict != LIKE and not reasons:
                reasons = ["the wording is unusual for you; use the words and phrases of your real messages"]
        return {"score": round(score, 4), "verdict": verdict, "reasons": reasons}

    def _measure(self, text: str) -> _Measured:
        return _Measured(habits.count(text), count_words(text), *self._characters.log_probability(text))

    def _score(self, text: _Measured) -> float:
        odds = sum(map(log_odds, CATALOGUE, self._tallies, text.tallies))
        return odds / sqrt(max(text.words, 1)) + _CHARACTER_WEIGHT * text.log_probability / text.characters

    def _verdict(self, score: float, words: int) -> str:
        size = max(FEWEST_WORDS, min(words, _YARDSTICK_WORDS) // 10 * 10)
        if size not in self._yardsticks:
            self._yardsticks[size] = self._yardstick(size)
        mean, spread = self._yardsticks[size]
        distance = (score - mean) / spread
        if distance >= _LIKE_SPREADS:
            return LIKE
        return PARTLY if distance >= _PARTLY_SPREADS else UNLIKE

    def _yardstick(self, words: int) -> tuple[float, float]:
        """The mean and spread of the scores that about so many words of the owner's own get."""
        scores = []
        for first in range(len(self._held_out)):
            run: list[_Measured] = []
            for each in self._held_out[first:] + self._held_out[:first]:
                run.append(each)
                if sum(part.words for part in run) >= words:
                    break
            tallies, sizes, logs, characters = zip(*run)
            scores.append(self._score(_Measured(habits.total(tallies), sum(sizes), sum(logs), sum(characters))))
        mean = sum(scores) / len(scores)
        return mean, max(_LEAST_SPREAD, sqrt(sum((score - mean) ** 2 for score in scores) / len(scores)))

    def _reasons(self, draft: _Measured) -> list[str]:
        faults = []
        for habit, own, (hits, chances) in zip(CATALOGUE, self._tallies, draft.tallies):
            odds = log_odds(habit, own, (hits, chances))
            if odds > _WORTH_SAYING or own[1] < 8 or abs(hits - chances * own[0] / own[1]) < 0.75:
                continue
            done = f"does {habit_text.times(hits)}" if hits else "never does"
            if hits and hits / chances < own[0] / own[1]:
                done = f"does only {habit_text.times(hits)}" + (f" in {chances:,}" if habit.misses else "")
            faults.append(
                (
                    odds,
                    f"{habit_text.second_person(*habit_text.of_habit(habit, own, self._register))}; this draft {done}",
                )
            )
        return [reason for _, reason in sorted(faults)[:_MOST_REASONS]]


def log_odds(habit: Habit, own: Tally, seen: Tally) -> float:
    """Return how much likelier the tally is from the owner than from a writer at large, both beta-binomial."""
    if not seen[1] or not own[1]:
        return 0.0
    scale = 1 if habit.misses else _WORDS_PER_CHANCE
    generic = _GENERIC_STRENGTH * scale
    rate = (own[0] + generic * habit.generic) / (own[1] + generic)
    strength = min(own[1] + generic, _OWNER_STRENGTH * scale)
    return _log_likelihood(seen, rate, strength) - _log_likelihood(seen, habit.generic, generic)


def _log_likelihood(seen: Tally, rate: float, strength: float) -> float:
    hits, chances = seen
    yes, no = rate * strength, (1 - rate) * strength
    posterior = lgamma(yes + hits) + lgamma(no + chances - hits) - lgamma(strength + chances)
    return posterior - lgamma(yes) - lgamma(no) + lgamma(strength)
