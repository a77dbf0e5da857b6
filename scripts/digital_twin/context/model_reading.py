"""What `twin_model` shows an agent, in replies of bounded size."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import TypedDict

from digital_twin.context import about
from digital_twin.context.correspondent import Correspondent
from digital_twin.errors import TwinError
from digital_twin.persona import digest, model, pages, portrait, subjects
from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS
from digital_twin.rules import conflicts, scopes
from digital_twin.sessions.caller import Caller
from digital_twin.store import clock
from digital_twin.store.audience import Audience
from digital_twin.store.database import connect, reading
from digital_twin.text import size, suggestion, take_within
from digital_twin.today.items import Item
from digital_twin.today.report import ON_A_SCREEN

_REPLY_CHARS = 6000
_PAGES_CHARS = 20_000  # They are read whole before a portrait is written, so in few calls.


class _Withholding(TypedDict, total=False):
    withheld: str


class Summary(_Withholding):
    readiness: float
    per_dimension: dict[str, float]
    rules: list[str]
    model: dict[str, list[digest.Entry]]


class _OfAPage(_Withholding, total=False):
    subject: str
    correspondent: Correspondent
    open: dict[str, list[Item]]


class Listing(_OfAPage):
    observations: list[digest.Entry]
    total: int
    next_offset: int | None


class _Portrait(_Withholding, total=False):
    portrait: list[portrait.LineView]


class Pages(_Portrait):
    pages: dict[str, list[str]]
    total: int
    next_offset: int | None


def read(caller: Caller, part: str | None = None, offset: int = 0) -> Summary | Listing | Pages:
    """Return the best of everything, or else the pages, the rules, a dimension, a facet or a subject."""
    reply = _read(caller, part, offset)
    if note := caller.audience.withheld_note:
        reply["withheld"] = note
    return reply


def _read(caller: Caller, part: str | None, offset: int) -> Summary | Listing | Pages:
    with connect(caller.home) as db, reading(db):
        scored = model.load(db, clock.today(), caller.audience)
        if part == "pages":
            return _pages(db, scored, caller.audience, offset)
        if part == "rules":
            return _listing(digest.rules(scored), offset)
        if part in DIMENSIONS or part in DIMENSION_OF:
            return _listing(_of_facets(scored, part), offset)
        if part is not None:
            return _page(db, scored, caller.audience, part, offset)
    in_force = scopes.in_force(digest.rules(scored), caller.audience.places)
    return {
        "readiness": scored.readiness,
        "per_dimension": scored.per_dimension,
        "rules": take_within(_REPLY_CHARS // 4, conflicts.listed(in_force).values()),
        "model": digest.best_of_each(scored, _REPLY_CHARS * 3 // 4),
    }


def _listing(listed: Sequence[model.Observation], offset: int) -> Listing:
    shown = take_within(_REPLY_CHARS, (digest.entry(each, width=1000) for each in listed[offset:]))
    following = offset + max(len(shown), 1)
    return {"observations": shown, "total": len(listed), "next_offset": following if following < len(listed) else None}


def _of_facets(scored: model.Model, part: str) -> list[model.Observation]:
    """A subject may have a facet's name, as "goals" often does. Its claims then follow the facet's own."""
    facets = DIMENSIONS.get(part, (part,))
    own = sorted((each for name in facets for each in scored.facets[name].observations), key=model.rank)
    by_subject = pages.by_subject(scored.active)
    namesakes = by_subject.get(subjects.spelled_as(part, by_subject), [])
    return own + [each for each in namesakes if each.facet not in facets]


def _page(db: sqlite3.Connection, scored: model.Model, audience: Audience, name: str, offset: int) -> Listing:
    try:
        page = about.page(db, audience, name)
    except about.NoSuchPageError:
        hint = suggestion(name, [*DIMENSIONS, *DIMENSION_OF, *pages.by_subject(scored.active)])
        hint = hint or f" The dimensions are {', '.join(DIMENSIONS)}, and the part `pages` has every subject."
        raise TwinError(f"{name[:60]!r} is neither a dimension nor a facet, nor a subject.{hint}") from None
    reply = _listing([scored.observations[each["id"]] for each in page["claims"] + page["mentions"]], offset)
    reply["subject"] = page["subject"]
    if page["correspondent"] and offset == 0:
        reply["correspondent"] = page["correspondent"]
        reply["open"] = {section: items[:ON_A_SCREEN] for section, items in page["open"].items()}
    return reply


def _pages(db: sqlite3.Connection, scored: model.Model, audience: Audience, offset: int) -> Pages:
    listed = [claim for members in pages.by_subject(scored.active).values() for claim in members]
    reply: Pages = {"pages": {}, "total": len(listed), "next_offset": None}
    if offset == 0 and (written := portrait.written(db, scored.observations, audience)):
        reply["portrait"] = [line.describe() for line in written]
    room = _PAGES_CHARS - size(reply)
    for place, claim in enumerate(listed[offset:], offset):
        line = pages.line(claim)
        room -= size(line) + 1 + (0 if claim.page in reply["pages"] else size(claim.page) + 3)
        if room < 0:
            reply["next_offset"] = place
            break
        reply["pages"].setdefault(claim.page, []).append(line)
    return reply
