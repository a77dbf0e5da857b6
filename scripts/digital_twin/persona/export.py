"""The three files of `model/`: the same bytes for the same database and day."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from digital_twin.persona import scoring
from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.persona.model import Model
from digital_twin.persona.questions import Question

FORMAT = 1
EXPORTED_GAPS = 50


def render(model: Model, owner: str | None, gaps: Sequence[Question]) -> dict[str, bytes]:
    header = {"format": FORMAT, "as_of": model.as_of.isoformat()}
    documents = {
        "personality.json": {**header, "owner": owner, "dimensions": dimensions(model)},
        "confidence.json": {**header, **confidence(model)},
        "gaps.json": {**header, "gaps": [question.describe() for question in gaps]},
    }
    return {name: (json.dumps(body, ensure_ascii=False, indent=2) + "\n").encode() for name, body in documents.items()}


def dimensions(model: Model) -> dict[str, dict[str, list[dict[str, Any]]]]:
    return {
        dimension: {facet: [each.describe() for each in model.facets[facet].observations] for facet in facets}
        for dimension, facets in DIMENSIONS.items()
    }


def confidence(model: Model) -> dict[str, Any]:
    return {
        "overall_readiness": model.readiness,
        "strategy": model.strategy,
        "per_dimension": model.per_dimension,
        "per_facet": {name: round(facet.score, 4) for name, facet in model.facets.items()},
        "blocking_reasons": scoring.blocking_reasons(model.readiness, model.per_dimension),
    }
