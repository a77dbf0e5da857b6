"""How like the owner's writing a text is: named habits, which explain the score, and a character model."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple, TypedDict

from digital_twin.text import count_words, counted
from digital_twin.voice import beta_binomial, habits, sample
from digital_twin.voice.departures import Departures
from digital_twin.voice.habits import CATALOGUE, Habit, Tally
from digital_twin.voice.ngram_model import CharacterModel
from digital_twin.voice.not_writing import without_code
from digital_twin.voice.wording import Wording, is_repetition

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
# Chances that a text of the owner's own goes as far.
_DOUBTFUL_WORDING = 0.03
_FOREIGN_WORDING = 0.002
_JUMBLED_WORDING = 0.005

_REPEATED = "this draft says the same few words over and over; write what it has to say, once"
_JUMBLED = "this draft puts everyday words in an order that you do not use; write it as plain sentences"
_FOREIGN = "the wording is far from that of your messages; say it in the everyday words of your real examples"


class Likeness(TypedDict):
    score: float  # higher when more like the owner
    verdict: str
    reasons: list[str]  # what to change
    basis: str  # what the draft was compared with, or why it was not


class _Measured(NamedTuple):
    tallies: list[Tally]
    words: int
    log_probability: float
    characters: int


class Profile:
    """The style of some of the owner's messages, to score texts against. Overruled habits count for nothing."""

    def __init__(self, messages: Sequence[sample.Message], overruled_keys: Collection[str] = ()) -> None:
        self._is_enough = sample.is_enough(messages)
        self._basis = f"Compared with {_described(messages)}."
        texts = [each.text for each in messages]
        held = range(0, len(texts), _HELD_OUT)[:_MOST_HELD_OUT]
        self._characters = CharacterModel()
        self._characters.learn(without_code(text) for index, text in enumerate(texts) if index not in held)
        self._held_out = [self._measure(texts[index]) for index in held]
        self._characters.learn(without_code(texts[index]) for index in held)
        tallied = [habits.count(text) for text in texts]
        tallies = habits.total(tallied)
        self._departures = Departures(messages, tallied, overruled_keys)
        self._wording = Wording(texts)
        self._tallies = [(0, 0) if habit.key in overruled_keys else own for habit, own in zip(CATALOGUE, tallies)]
        self._yardsticks: dict[int, tuple[float, float]] = {}

    def check(self, text: str) -> Likeness:
        text = text[:_READ_CHARS]
        draft = self._measure(text)
        score, basis = self._score(draft), self._basis
        if not self._is_enough:
            verdict, reasons = TOO_LITTLE, ["there is too little of your own writing yet; import some chats or mail"]
        elif is_repetition(text):
            verdict, reasons = UNLIKE, [_REPEATED]
        elif draft.words < FEWEST_WORDS:
            verdict, reasons = TOO_LITTLE, []
            basis = f"This draft has fewer than {FEWEST_WORDS} words, apart from links and code."
        else:
            verdict, reasons = self._judge(text, self._verdict(score, draft.words))
            if verdict != LIKE and not reasons:
                basis += " Nothing in it is far enough from them to need changing."
        return {"score": round(score, 4), "verdict": verdict, "reasons": reasons, "basis": basis}

    def _judge(self, text: str, by_score: str) -> tuple[str, list[str]]:
        """Everyone departs from a habit now and then, so departures are named only in a draft that is clearly off."""
        departures = self._departures.of(text)
        chances = self._wording.chances(text)
        is_doubtful, is_jumbled = chances.foreign < _DOUBTFUL_WORDING, chances.jumbled < _JUMBLED_WORDING
        is_telling = is_jumbled or chances.foreign < _FOREIGN_WORDING or self._departures.are_telling(departures)
        verdict = PARTLY if by_score == LIKE and (is_telling or min(chances) < _DOUBTFUL_WORDING) else by_score
        if not is_telling and verdict != UNLIKE:
            return verdict, []
        reasons = [_JUMBLED] * is_jumbled + [each.reason for each in departures] + [_FOREIGN] * is_doubtful
        return verdict, reasons[:_MOST_REASONS]

    def _measure(self, text: str) -> _Measured:
        written = without_code(text)
        return _Measured(habits.count(text), count_words(written), *self._characters.log_probability(written))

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


def _described(messages: Sequence[sample.Message]) -> str:
    kinds = " and ".join(sorted({each.register for each in messages}))
    return f"{counted(len(messages), 'message')} of yours" + (f" ({kinds})" if kinds else "")


def log_odds(habit: Habit, own: Tally, seen: Tally) -> float:
    """Return how much likelier the tally is from the owner than from a writer at large, both beta-binomial."""
    if not seen[1] or not own[1]:
        return 0.0
    scale = 1 if habit.misses else _WORDS_PER_CHANCE
    generic = _GENERIC_STRENGTH * scale
    rate = (own[0] + generic * habit.generic) / (own[1] + generic)
    strength = min(own[1] + generic, _OWNER_STRENGTH * scale)
    return beta_binomial.log_likelihood(seen, rate, strength) - beta_binomial.log_likelihood(
        seen, habit.generic, generic
    )
