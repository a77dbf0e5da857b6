"""Put FHIR's data types into words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from digital_twin.foreign_json import Json

_MAX_DEPTH = 6


def words(value: Any, depth: int = 0) -> str:
    """A concept, quantity, range, period, note or reference, or a list of them."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or depth > _MAX_DEPTH:
        return ""
    if isinstance(value, list):
        return ", ".join(filter(None, (words(each, depth + 1) for each in value)))
    if not isinstance(value, dict):
        return str(value).strip()
    if value.get("value") is not None:
        return f"{value.get('comparator', '')}{value['value']} {value.get('unit') or value.get('code') or ''}".strip()
    for first, joiner, second in (("low", "to", "high"), ("start", "to", "end"), ("numerator", "per", "denominator")):
        if first in value or second in value:
            one, other = words(value.get(first), depth + 1), words(value.get(second), depth + 1)
            if one and other:
                return f"{one} {joiner} {other}"
            return f"from {one}" if one else f"up to {other}"
    if "unit" in value:  # a quantity without its number
        return ""
    codings = sorted(value.get("coding") or [], key=lambda coding: "display" not in coding)[:1]
    parts = [value.get("text"), value.get("display"), codings, value.get("concept"), value.get("manifestation")]
    return next(filter(None, (words(part, depth + 1) for part in [*parts, value.get("code")])), "")


def choice(resource: Json, name: str) -> Any:
    """The value of `name[x]`, whose key ends in its type."""
    fitting = (value for key, value in resource.items() if key.startswith(name) and key[len(name) :][:1].isupper())
    return resource.get(name) or next(fitting, None)


def code(value: Any) -> str:
    """A status, which is a concept in R4 and a plain code before."""
    if isinstance(value, dict):
        value = next((each["code"] for each in value.get("coding") or [] if "code" in each), None) or words(value)
    return str(value or "").lower().replace(" ", "-")


def patient_names(patient: Json) -> Iterator[str]:
    """Yield each way to write the patient's name, the usual one first."""
    for name in patient.get("name") or []:
        given, family = name.get("given") or [], words(name.get("family"))
        for first in dict.fromkeys((" ".join(given[:1]), " ".join(given))):
            yield from (f"{first} {family}".strip(), f"{family} {first}".strip())
        yield name.get("text") or ""
