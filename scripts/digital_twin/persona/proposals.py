"""Read a candidate as the agent sent it, naming every fault in its shape together with the mend."""

from __future__ import annotations

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS
from digital_twin.persona.observations import MAX_VALUE_CHARS
from digital_twin.persona.quotes import MIN_WORDS
from digital_twin.persona.scoring import DEPTH
from digital_twin.persona.subjects import MAX_ALSO, MAX_ALSO_CHARS, MAX_SUBJECT_CHARS
from digital_twin.sessions.live_message import sanitize
from digital_twin.store.kinds import Basis, Share
from digital_twin.text import clip, count_words, squeeze, suggestion, whole_number

ACTIONS = ("new", "confirm", "contradict", "supersede", "uncertain")
STATING_ACTIONS = ("new", "contradict", "supersede")
_MAX_CHARS = {"trait": 80, "value": MAX_VALUE_CHARS, "context": 300, "quote": 2000, "subject": MAX_SUBJECT_CHARS}
_DERIVED_TRAIT_CHARS = 30
_MAX_SOURCES = 50


@dataclass
class Proposal:
    """A field that is absent or faulty is empty."""

    action: str = ""
    facet: str = ""
    trait: str = ""
    value: str = ""
    specificity: str = ""
    context: str = ""
    quote: str = ""
    subject: str = ""
    also: str | None = None
    basis: str = ""
    share: str = ""
    observation_id: int | None = None
    source_message_ids: list[int] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def parse(sent: object) -> Proposal:
    if not isinstance(sent, dict):
        return Proposal(faults=["A candidate is a JSON object: action, dimension, facet, trait, value, quote."])
    given = {key: value for key, value in sent.items() if value is not None and value != ""}
    if "subject" in given:
        given = {**_defaults(given), **given}
    faults: list[str] = []
    proposal = Proposal(
        action=_choice({"action": "new", **given}, "action", ACTIONS, faults),
        facet=_facet(given, faults),
        trait="_".join(_text(given, "trait", faults).lower().replace("-", " ").split()),
        value=_text(given, "value", faults),
        specificity=_choice(given, "specificity", tuple(DEPTH), faults),
        context=_text(given, "context", faults),
        quote=_text(given, "quote", faults),
        subject=subject_of(given, faults),
        also=other_words(given, faults),
        basis=_choice(given, "basis", (Basis.SAID, Basis.INFERRED), faults),
        share=_choice(given, "share", Share.LEVELS, faults),
        observation_id=_id(given["observation_id"], "observation_id", faults) if "observation_id" in given else None,
        source_message_ids=_ids(given.get("source_message_ids", []), faults),
        faults=faults,
    )
    faults += [f"{name} is missing: {why}." for name, why in _required(proposal, given) if name not in given]
    if proposal.quote and proposal.action != "uncertain" and count_words(proposal.quote) < MIN_WORDS:
        faults.append(f"quote is too short: copy at least {MIN_WORDS} consecutive words of the owner's.")
        proposal.quote = ""
    return proposal


def subject_of(given: Mapping[str, Any], faults: list[str]) -> str:
    return squeeze(_text(given, "subject", faults).replace("_", " "))


def other_words(given: Mapping[str, Any], faults: list[str]) -> str | None:
    """Return `also` as it is stored. It may be a list, or one text with commas."""
    sent = given.get("also") or []
    listed = sent if isinstance(sent, list) else [sent]
    if not all(isinstance(each, str) for each in listed):
        faults.append("also must be a list of words.")
        return None
    words = [word for each in listed for word in map(squeeze, sanitize(each).split(",")) if word]
    if len(words) > MAX_ALSO or any(len(word) > MAX_ALSO_CHARS for word in words):
        faults.append(f"also holds up to {MAX_ALSO} words or phrases of up to {MAX_ALSO_CHARS} characters: shorten it.")
        return None
    return ", ".join(dict.fromkeys(words)) or None


def _defaults(given: Mapping[str, Any]) -> dict[str, str]:
    """Return what a claim with a subject may leave out, so that filing a fact takes few tokens."""
    defaults = {"specificity": "specific"}
    if "observation_id" in given:
        return defaults
    if "dimension" not in given:
        defaults["facet"] = "life_history"
    if given.get("action", "new") == "new" and isinstance(given.get("value"), str):
        # The same sentence gets the same trait, so that filing it twice only confirms it.
        words = "_".join(re.findall(r"[^\W_]+", sanitize(given["value"][:MAX_VALUE_CHARS]).lower()))
        if len(words) > _DERIVED_TRAIT_CHARS:
            words = f"{words[:_DERIVED_TRAIT_CHARS].rpartition('_')[0]}_{zlib.crc32(words.encode()):x}"
        defaults["trait"] = words or "fact"
    return defaults


def _required(proposal: Proposal, given: Mapping[str, Any]) -> list[tuple[str, str]]:
    required = []
    if "observation_id" not in given:
        required.append(("facet", "name one, or give observation_id"))
        if proposal.action != "uncertain":
            required.append(("trait", "give a short snake_case name such as remote_work, or observation_id"))
    if proposal.action in STATING_ACTIONS:
        required.append(("value", "state the claim in a sentence"))
        required.append(("specificity", f"use one of {', '.join(DEPTH)}"))
    if proposal.action != "uncertain":
        required.append(("quote", "copy the owner's exact words, or use action uncertain"))
    elif "trait" not in given and "observation_id" not in given:
        required.append(("value", "say what is in doubt"))
    return required


def _facet(given: Mapping[str, Any], faults: list[str]) -> str:
    dimension = _choice(given, "dimension", tuple(DIMENSIONS), faults)
    facet = given.get("facet")
    if dimension and isinstance(facet, str) and DIMENSION_OF.get(facet, dimension) != dimension:
        faults.append(f"facet {facet} belongs to {DIMENSION_OF[facet]}, not {dimension}: change one of them.")
        return ""
    return _choice(given, "facet", DIMENSIONS[dimension] if dimension else tuple(DIMENSION_OF), faults)


def _choice(given: Mapping[str, Any], name: str, choices: tuple[str, ...], faults: list[str]) -> str:
    if name not in given:
        return ""
    if given[name] in choices:
        return str(given[name])
    shown = clip(sanitize(str(given[name])), 40)
    faults.append(f"{name} {shown!r} is unknown: use one of {', '.join(choices)}.{suggestion(shown, choices)}")
    return ""


def _text(given: Mapping[str, Any], name: str, faults: list[str]) -> str:
    if name not in given:
        return ""
    value = given[name]
    if not isinstance(value, str) or not value.replace("-", " ").strip():
        faults.append(f"{name} must be text: send a string with words in it.")
    elif len(value) > _MAX_CHARS[name]:
        faults.append(f"{name} has {len(value):,} characters: shorten it to {_MAX_CHARS[name]:,}.")
    else:
        return squeeze(sanitize(value))
    return ""


def _id(value: object, name: str, faults: list[str]) -> int | None:
    number = whole_number(str(value))
    if number is None:
        faults.append(f"{name} must hold whole numbers: use ids as the twin gave them.")
    return number


def _ids(values: object, faults: list[str]) -> list[int]:
    if not isinstance(values, list) or len(values) > _MAX_SOURCES:
        faults.append(f"source_message_ids must be a list of at most {_MAX_SOURCES} ids: mend it or leave it out.")
        return []
    ids = [_id(value, "source_message_ids", faults) for value in values]
    return [each for each in ids if each is not None]
