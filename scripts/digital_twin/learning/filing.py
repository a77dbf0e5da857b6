"""Carry out the agent's tidying of subjects: merging them, filing observations under them, and noting changes."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from digital_twin.errors import TwinError
from digital_twin.persona import claims, observations, pages, proposals, resolution, subjects
from digital_twin.persona.claims import Claim
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import Share
from digital_twin.text import clip, whole_number

MAX_ENTRIES = 200


class Filed(NamedTuple):
    claims: int
    now_history: list[int]


def file(db: sqlite3.Connection, sent: Sequence[object]) -> Filed:
    """Apply every entry or, at the first fault, raise."""
    if len(sent) > MAX_ENTRIES:
        raise TwinError(f"Send at most {MAX_ENTRIES} subjects at a time.")
    known = {key: each for key, each in claims.read(db, PUBLIC).items() if pages.is_on_a_page(each)}
    filed = [_file_one(db, entry, known) for entry in sent]
    return Filed(sum(each.claims for each in filed), [key for each in filed for key in each.now_history])


def _file_one(db: sqlite3.Connection, entry: object, known: Mapping[int, Claim]) -> Filed:
    given = entry if isinstance(entry, dict) else {}
    faults: list[str] = []
    name, also = proposals.subject_of(given, faults), proposals.other_words(given, faults)
    if faults or not name:
        raise TwinError(f"Nothing was filed. {' '.join(faults) or 'Each entry needs a `subject`.'}")
    existing = {each.page for each in known.values()}
    name = subjects.spelled_as(name, existing)
    moved = [_claim(known, each) for each in _listed(given.get("ids"))]
    for other in _listed(given.get("merge")):
        page = subjects.spelled_as(str(other), existing)
        if page not in existing:
            raise TwinError(f"Nothing was filed: there is no subject {clip(page, 60)!r}. twin_model lists them.")
        moved += [each for each in known.values() if each.page == page]
    states = [_claim(known, each) for each in _listed(given.get("changed"))]
    now_history = _put_in_order(db, states)
    moved += [each for each in states if each not in moved]
    staying = [each for each in known.values() if each.page == name and each not in moved]
    if not moved and not staying:
        raise TwinError(f"Nothing was filed: {name!r} is new, so give the `ids` or the subjects to `merge` into it.")
    subjects.file_under(db, [each.id for each in moved], name)
    if also:
        worded = moved if given.get("ids") else _taking_page_words([*moved, *staying])
        subjects.add_words(db, [each.id for each in worded], also)
    for each in moved:
        each.subject = name
    return Filed(len(moved), now_history)


def _taking_page_words(page: Sequence[Claim]) -> list[Claim]:
    """Return the claims that get a whole page's words.

    Words drawn from a sensitive claim could give it away on a claim that a guest may see. And they are broad, so in
    other projects they would bring work claims that a prompt is not about.
    """
    sensitive = [each for each in page if each.share == Share.SENSITIVE]
    return sensitive or [each for each in page if each.share != Share.WORK]


def _put_in_order(db: sqlite3.Connection, states: Sequence[Claim]) -> list[int]:
    """Have each state of one thing supersede the one before it, by the times of their quotes. Return the replaced."""
    if len(states) == 1:
        raise TwinError("Nothing was filed: `changed` needs both ids, of the earlier claim and of the later one.")
    by_time = {resolution.last_said(db, each.id): each for each in states}
    if len(by_time) < len(states) or "" in by_time:
        raise TwinError("Nothing was filed: the quotes of the claims in `changed` need different dates. Leave it out.")
    in_order = [by_time[time] for time in sorted(by_time)]
    for earlier, later in zip(in_order, in_order[1:]):
        if earlier.vouched_on:
            raise TwinError(f"Nothing was filed: the owner confirmed #{earlier.id}. Ask them whether it still holds.")
        observations.supersede(db, later.id, earlier.id)
    return [each.id for each in in_order[:-1]]


def _claim(known: Mapping[int, Claim], given: object) -> Claim:
    claim = known.get(whole_number(str(given)) or 0)
    if claim is None:
        raise TwinError(f"Nothing was filed: {clip(str(given), 20)} is not the id of a claim on a page.")
    return claim


def _listed(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
