"""Compare texts by their words, whatever their marks and line breaks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from digital_twin.store.ledger import tokens

RUN_WORDS = 4
Run = tuple[str, ...]


class Wording:
    """The words of some texts, of which another text may be a part."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[Run] = set()
        spelled = []
        for words in map(tokens, texts):
            self._runs.update(runs(words))
            spelled.append(f" {' '.join(words)} ")
        self._spelled = "\n".join(spelled)

    def holds(self, text: str) -> bool:
        """Return whether most of a text is here. A short one has to be here whole."""
        words = tokens(text)
        if len(words) <= RUN_WORDS:
            return bool(words) and f" {' '.join(words)} " in self._spelled
        its_runs = runs(words)
        return 2 * len(its_runs & self._runs) > len(its_runs)


def overlap(one: str, other: str) -> bool:
    """Return whether either text is a part of the other."""
    return one == other or Wording([one]).holds(other) or Wording([other]).holds(one)


def runs(words: Sequence[str]) -> set[Run]:
    """Return each few words in a row, or all the words if there are fewer."""
    if len(words) < RUN_WORDS:
        return {tuple(words)} if words else set()
    return set(zip(*(words[start:] for start in range(RUN_WORDS))))
