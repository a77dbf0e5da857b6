"""The three files of `model/`: the same bytes for the same database and day."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from typing import TypedDict

from digital_twin.persona import portrait, scoring
from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.persona.model import Model, ObservationView, gc_paused
from digital_twin.persona.questions import Question
from digital_twin.store import meta
from digital_twin.store.audience import PUBLIC

FORMAT = 1
EXPORTED_GAPS = 50
_on_one_line = json.JSONEncoder(ensure_ascii=False).encode


class Confidence(TypedDict):
    overall_readiness: float
    strategy: str
    per_dimension: dict[str, float]
    per_facet: dict[str, float]
    blocking_reasons: list[str]


@gc_paused()
def render(db: sqlite3.Connection, model: Model, gaps: Sequence[Question]) -> dict[str, bytes]:
    header = {"format": FORMAT, "as_of": model.as_of.isoformat()}
    lines = [line.describe() for line in portrait.lines(db, model.observations, PUBLIC)]
    personality = {"owner": meta.owner_name(db), "portrait": lines, "dimensions": dimensions(model)}
    documents = {
        "personality.json": {**header, **personality},
        "confidence.json": {**header, **confidence(model)},
        "gaps.json": {**header, "gaps": [question.describe() for question in gaps]},
    }
    return {name: (_laid_out(body) + "\n").encode() for name, body in documents.items()}


def dimensions(model: Model) -> dict[str, dict[str, list[ObservationView]]]:
    return {
        dimension: {facet: [each.describe() for each in model.facets[facet].observations] for facet in facets}
        for dimension, facets in DIMENSIONS.items()
    }


def confidence(model: Model) -> Confidence:
    return {
        "overall_readiness": model.readiness,
        "strategy": model.strategy,
        "per_dimension": model.per_dimension,
        "per_facet": {name: round(facet.score, 4) for name, facet in model.facets.items()},
        "blocking_reasons": scoring.blocking_reasons(model.readiness, model.per_dimension),
    }


def _laid_out(value: object, margin: str = "") -> str:
    """Indented JSON with each item of a list on one line. `indent=` would give up the encoder written in C."""
    inner = margin + "  "
    if isinstance(value, dict) and value:
        brackets = "{}"
        lines = [f"{_on_one_line(key)}: {_laid_out(each, inner)}" for key, each in value.items()]
    elif isinstance(value, list) and value:
        brackets = "[]"
        lines = list(map(_on_one_line, value))
    else:
        return _on_one_line(value)
    body = f",\n{inner}".join(lines)
    return f"{brackets[0]}\n{inner}{body}\n{margin}{brackets[1]}"
