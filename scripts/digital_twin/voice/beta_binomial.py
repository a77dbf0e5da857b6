"""The chances of a count when the rate behind it varies from one message to the next."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, lgamma

from digital_twin.voice.habits import Tally

_NEGLIGIBLE = 1e-3  # Of the sum so far.


def log_likelihood(seen: Tally, rate: float, strength: float) -> float:
    """Return the log-probability of the hits in one given order. The greater the strength, the steadier the rate."""
    hits, chances = seen
    yes, no = rate * strength, (1 - rate) * strength
    posterior = lgamma(yes + hits) + lgamma(no + chances - hits) - lgamma(strength + chances)
    return posterior - lgamma(yes) - lgamma(no) + lgamma(strength)


def at_least(seen: Tally, rate: float, strength: float) -> float:
    """Return the probability of that many hits or more."""
    hits, chances = seen
    total = 0.0
    for more in range(hits, chances + 1):
        orders = lgamma(chances + 1) - lgamma(more + 1) - lgamma(chances - more + 1)
        term = exp(orders + log_likelihood((more, chances), rate, strength))
        total += term
        if term < _NEGLIGIBLE * total:
            break
    return total


def fit(tallies: Sequence[Tally], most_strength: float) -> tuple[float, float]:
    """Return the rate and strength that explain the tallies, by the method of moments."""
    chances = sum(each for _, each in tallies)
    rate = (sum(hits for hits, _ in tallies) + 0.5) / (chances + 1)
    spread = sum((hits - each * rate) ** 2 for hits, each in tallies) / (rate * (1 - rate))
    correlation = (spread - chances) / max(1, sum(each * (each - 1) for _, each in tallies))
    return rate, 1 / min(0.7, max(correlation, 1 / (most_strength + 1))) - 1
