"""Every expected value here was worked out from the formulas, not by running the code."""

from datetime import date, timedelta

import pytest

from digital_twin.persona import scoring
from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.store import clock
from tests.support import candidate


@pytest.mark.parametrize(
    ("messages", "owner_stated", "days", "contradictions", "specificity", "expected"),
    [
        (1, False, 0, 0, "specific", 0.2152),  # 0.268941 × 0.8
        (2, False, 0, 0, "precise", 0.5),
        (3, False, 365, 1, "general", 0.2632),  # 0.731059 × 0.75 × 0.8 × 0.6
        (1, True, 0, 0, "precise", 0.9526),  # counted as 5
        (7, True, 0, 0, "precise", 0.9933),
        (2, False, 5000, 0, "vague", 0.1),  # recency stops at 0.5
        (2, False, -30, 0, "precise", 0.5),  # and at 1
        (2, False, 0, 9, "precise", 0.1),  # consistency stops at 0.2
    ],
)
def test_confidence(messages, owner_stated, days, contradictions, specificity, expected):
    factors = scoring.factors(
        messages=messages, owner_stated=owner_stated, days=days, contradictions=contradictions, specificity=specificity
    )
    assert factors.confidence == expected


@pytest.mark.parametrize(
    ("readiness", "weakest", "expected"),
    [
        (0.1499, 0.0, "broad"),
        (0.15, 0.0, "weakest_dimensions"),
        (0.30, 0.0, "specific_gaps"),
        (0.40, 0.0, "calibration"),
        (0.70, 0.49, "calibration"),
        (0.65, 0.50, "impersonation"),
    ],
)
def test_readiness_picks_the_strategy(readiness, weakest, expected):
    assert scoring.strategy(readiness, {**dict.fromkeys(DIMENSIONS, 0.9), "humor_wit": weakest}) == expected


def test_a_facet_pools_its_messages_and_readiness_averages_everything(twin):
    twin.learn("never going back to an office")
    twin.learn("cities should ban cars downtown", trait="cars", value="Against cars", specificity="precise")
    confidence = twin.exported("confidence")
    assert confidence["per_facet"]["stances"] == 0.45  # 0.5 × (0.8 + 1.0) / 2
    assert confidence["per_dimension"]["values_opinions"] == 0.075  # ÷ 6
    assert confidence["overall_readiness"] == 0.0107  # ÷ 7
    assert len(confidence["blocking_reasons"]) == 8


def test_the_same_text_said_twice_supports_a_claim_once(twin):
    twin.learn("never going back to an office")
    twin.learn("Never going back  to an office", session="s2")
    assert [(each["evidence_count"], each["confidence"]) for each in twin.observations()] == [(1, 0.2152)]
    twin.learn("home is where I work", session="s3")
    assert [(each["evidence_count"], each["confidence"]) for each in twin.observations()] == [(2, 0.4)]


def test_confidence_fades_from_the_day_that_the_message_was_written(twin):
    twin.learn("never going back to an office")
    twin.run("export_model", "--as-of", clock.today() + timedelta(days=365))
    assert twin.observations()[0]["confidence"] == 0.1614  # 0.268941 × 0.75 × 0.8


def test_exports_are_the_same_bytes_everywhere(twin):
    twin.log("Ich mag kein Büro 🏢, and I miss the office lunches")
    twin.propose([candidate("mag kein Büro 🏢", trait=f"trait_{n}", value=f"Größe {n}") for n in range(12)])
    twin.propose(candidate("miss the office lunches", action="contradict", trait="trait_3", value="Misses it"))
    twin.finalize()
    surroundings = [
        {"PYTHONHASHSEED": "1", "TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONUTF8": "0"},
        {"PYTHONHASHSEED": "2", "TZ": "America/Adak", "LC_ALL": "C.UTF-8"},
        {"PYTHONHASHSEED": "3", "TZ": "UTC", "LC_ALL": "tr_TR.ISO-8859-9"},
    ]
    exports = []
    for number, env in enumerate(surroundings):
        for as_of in ([], ["--as-of", date(2031, 1, 1)]):
            folder = twin.scratch / f"export {number} {len(as_of)}"
            twin.run("export_model", "--model-dir", folder, *as_of, env=env, process=True)
            exports.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert sorted(exports[0]) == ["confidence.json", "gaps.json", "personality.json"]
    assert exports == exports[:2] * 3
