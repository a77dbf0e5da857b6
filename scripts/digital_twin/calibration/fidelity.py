"""How well the twin predicts its owner: every figure with its count and its 95% interval."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypedDict

from digital_twin.calibration.trials import Trial
from digital_twin.persona.dimensions import DIMENSIONS

TREND_FROM = 40  # predictions in all
DIMENSION_FROM = 10  # predictions in one dimension
_Z = 1.959964


class Share(TypedDict):
    hits: int
    of: int
    value: float
    interval: list[float]


class Gain(TypedDict):
    only_twin_right: int
    only_baseline_right: int
    of: int
    value: float
    interval: list[float]


class Scores(TypedDict):
    accuracy: Share | None
    baseline: Share | None
    gain: Gain | None


class TrialFigures(Scores):
    rounds: int
    answered: int
    skipped: int
    abstentions: int
    abstentions_as_misses: Scores
    self_consistency: Share | None
    trend: dict[str, Scores] | None  # of the earlier and the later half
    dimensions: dict[str, Scores]
    predictors: dict[str, Scores]


def share(hits: int, total: int) -> Share | None:
    """Return the share of hits with Wilson's interval, which holds for few trials and at 0 or 1."""
    if not total:
        return None
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return {"hits": hits, "of": total, "value": round(hits / total, 4), "interval": _around(centre, margin)}


def gain(wins: int, losses: int, total: int) -> Gain | None:
    """Return the difference of two accuracies on the same questions, where only one of the two was right.

    The interval is Agresti and Min's: Wald's for paired shares, after adding a half to each of the four outcomes.
    """
    if not total:
        return None
    lead = wins - losses
    padded = total + 2
    margin = _Z * math.sqrt(wins + losses + 1 - lead**2 / padded) / padded
    return {
        "only_twin_right": wins,
        "only_baseline_right": losses,
        "of": total,
        "value": round(lead / total, 4),
        "interval": _around(lead / padded, margin),
    }


def first_answers(trials: Sequence[Trial]) -> dict[str, str | None]:
    return {trial.item.id: trial.answer for trial in trials if trial.kind == "blind"}


def report(trials: Sequence[Trial]) -> TrialFigures:
    """Return every figure for finished trials, which are given oldest first."""
    answered = [trial for trial in trials if trial.kind == "blind" and trial.answer is not None]
    predicted = [trial for trial in answered if trial.prediction is not None]
    first = first_answers(trials)
    retests = [trial for trial in trials if trial.kind == "retest" and trial.answer is not None]
    by_dimension = {name: [trial for trial in predicted if trial.item.dimension == name] for name in DIMENSIONS}
    predictors = dict.fromkeys(trial.predictor for trial in predicted if trial.predictor is not None)
    half = len(predicted) // 2
    halves = {"earlier": _scores(predicted[:half]), "later": _scores(predicted[half:])}
    return {
        "rounds": len({trial.round for trial in trials}),
        "answered": len(answered),
        "skipped": sum(trial.answer is None for trial in trials),
        "abstentions": len(answered) - len(predicted),
        **_scores(predicted),
        "abstentions_as_misses": _scores(answered),
        "self_consistency": share(sum(each.answer == first.get(each.item.id) for each in retests), len(retests)),
        "trend": halves if len(predicted) >= TREND_FROM else None,
        "dimensions": {name: _scores(some) for name, some in by_dimension.items() if len(some) >= DIMENSION_FROM},
        "predictors": {name: _scores([each for each in predicted if each.predictor == name]) for name in predictors},
    }


def _scores(trials: Sequence[Trial]) -> Scores:
    """Of answered blind trials. One without a prediction counts as a miss."""
    paired = [trial for trial in trials if trial.item.baseline is not None]
    wins = sum(trial.is_hit and not trial.is_baseline_hit for trial in paired)
    losses = sum(trial.is_baseline_hit and not trial.is_hit for trial in paired)
    return {
        "accuracy": share(sum(trial.is_hit for trial in trials), len(trials)),
        "baseline": share(sum(trial.is_baseline_hit for trial in paired), len(paired)),
        "gain": gain(wins, losses, len(paired)),
    }


def _around(centre: float, margin: float) -> list[float]:
    # Adding zero turns -0.0 into 0.0.
    return [round(max(centre - margin, -1.0), 4) + 0.0, round(min(centre + margin, 1.0), 4) + 0.0]
