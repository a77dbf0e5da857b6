"""The model as Markdown, for a person to read. Stored text cannot become markup, a link or an image."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator

from digital_twin.persona import identity_file, model, portrait, scoring
from digital_twin.persona.dimensions import DIMENSIONS
from digital_twin.portable.dump import Write
from digital_twin.portable.row_filter import ExportRowFilter
from digital_twin.rules import scopes
from digital_twin.store import clock, meta
from digital_twin.store.audience import Audience
from digital_twin.store.home import Home

_QUOTES = 3
_LINKS = {"contradicts": "Contradicts", "contextualizes": "In other circumstances", "supersedes": "Earlier"}
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_MARKUP = re.compile(r"[\\`*_\[\]{}#|~$!@^=%]|:(?=\S)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= |$)", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def write(home: Home, db: sqlite3.Connection, out: Write, audience: Audience) -> int:
    """Write the profile, and return how many observations were left out."""
    known = model.load(db, clock.today(), audience)
    lines = portrait.lines(db, known.observations, audience)
    out("\n\n".join(_blocks(known, lines, meta.owner_name(db), identity_file.read(home), audience)) + "\n")
    return ExportRowFilter(db, audience).count("observations")


def _blocks(
    known: model.Model, lines: list[portrait.Line], owner: str | None, own_account: str, audience: Audience
) -> Iterator[str]:
    yield f"# {_plain(owner or 'A digital twin')}"
    yield (
        f"As of {known.as_of.isoformat()}, {'with' if audience.private else 'without'} private items. "
        f"Readiness is {known.readiness:.2f}: it says how much evidence there is, not how accurate this is."
    )
    if lines:
        yield "## Portrait"
        yield "\n".join(f"- {_plain(line.text)}" for line in lines)
    if own_account:
        yield "## In their own words"
        for line in own_account.splitlines():
            heading = re.fullmatch(r"#+ +(.+)", line)
            yield f"### {_plain(heading[1])}" if heading else _plain(line)
    for dimension, facets in DIMENSIONS.items():
        yield f"## {_title(dimension)} ({known.per_dimension[dimension]:.2f})"
        filled = [facet for facet in facets if known.facets[facet].observations]
        for facet in filled:
            yield f"### {_title(facet)}"
            yield "\n".join(line for each in known.facets[facet].observations for line in _lines(each))
        if not filled:
            yield "Nothing is known yet."


def _lines(each: model.Observation) -> Iterator[str]:
    notes = [f"confidence {each.confidence:.2f}"]
    if each.confidence < scoring.TENTATIVE_BELOW:
        notes.append("tentative")
    if each.private:
        notes.append("private")
    yield f"- {_plain(each.value)} ({', '.join(notes)})"
    if each.scope:
        yield f"  - Holds {_plain(scopes.describe(each.scope))}"
    if each.context:
        yield f"  - When: {_plain(each.context)}"
    yield from (f"  - “{_plain(quote)}”" for quote in each.quotes[:_QUOTES] if quote)
    yield from (f"  - {_LINKS[kind]}: {_plain(other.value)}" for kind, other in each.links if kind in _LINKS)


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _CONTROL.sub(" ", text).strip()).translate(_ENTITIES)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
