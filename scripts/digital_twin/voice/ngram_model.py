"""A character 5-gram model with Witten-Bell smoothing. It needs to know nothing of the language or script."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import log

_ORDER = 5
_START = "\n" * (_ORDER - 1)
_UNSEEN = 1 / 200


class CharacterModel:
    def __init__(self) -> None:
        self._grams: Counter[str] = Counter()
        self._seen: dict[str, int] = {}
        self._kinds: dict[str, int] = {}

    def learn(self, texts: Iterable[str]) -> None:
        new: Counter[str] = Counter()
        for line in _lines(texts):
            ends = range(_ORDER, len(line) + 1)
            new.update([line[end - size : end] for size in range(1, _ORDER + 1) for end in ends])
        for gram, times in new.items():
            context = gram[:-1]
            self._seen[context] = self._seen.get(context, 0) + times
            self._kinds[context] = self._kinds.get(context, 0) + (gram not in self._grams)
        self._grams.update(new)

    def log_probability(self, text: str) -> tuple[float, int]:
        """Return the sum over its characters, and their number."""
        logs = [log(self._probability(line, at)) for line in _lines([text]) for at in range(_ORDER - 1, len(line))]
        return (sum(logs), len(logs)) if logs else (log(_UNSEEN), 1)

    def _probability(self, line: str, at: int) -> float:
        probability = _UNSEEN
        for start in range(at, at - _ORDER, -1):
            context = line[start:at]
            kinds = self._kinds.get(context)
            if kinds is None:
                break
            times = self._grams.get(line[start : at + 1], 0)
            probability = (times + kinds * probability) / (self._seen[context] + kinds)
        return probability


def _lines(texts: Iterable[str]) -> list[str]:
    return [f"{_START}{line.strip()}\n" for text in texts for line in text.splitlines() if line.strip()]
