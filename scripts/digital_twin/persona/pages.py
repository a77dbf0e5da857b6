"""A page is the claims under one subject, as dense dated lines. It is never stored, so it is never out of date."""

from __future__ import annotations

import sqlite3

from digital_twin.persona.claims import Claim
from digital_twin.store.kinds import Basis, Share
from digital_twin.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    _Claim = TypeVar("_Claim", bound=Claim)

_LINE_CHARS = 300
_ASIDE_CHARS = 100


def is_on_a_page(claim: Claim) -> bool:
    """Return whether a page lists it. Counted habits and rules are told apart from the pages."""
    return claim.status == "active" and not claim.is_habit and not claim.is_rule


def by_subject(claims: Iterable[_Claim]) -> dict[str, list[_Claim]]:
    """Return the pages, the fullest first, each with its newest claim first."""
    pages: dict[str, list[_Claim]] = {}
    for claim in sorted(filter(is_on_a_page, claims), key=lambda each: (each.last_seen, each.id), reverse=True):
        pages.setdefault(claim.page, []).append(claim)
    return dict(sorted(pages.items(), key=lambda page: (-len(page[1]), page[0])))


def newest_ids(db: sqlite3.Connection, subject: str, count: int) -> list[int]:
    """Return the ids of the current claims that were last filed under a subject."""
    query = "SELECT id FROM observations WHERE subject = ? AND status = 'active' ORDER BY id DESC LIMIT ?"
    return [each for (each,) in db.execute(query, (subject, count))]


def line(claim: Claim) -> str:
    """Return a claim as an agent reads it: "Lives in Porto (#12, 2024-03-14); before: Lives in Lyon (2021-05-02)"."""
    marks = [f"#{claim.id}", claim.last_seen]
    if claim.basis == Basis.INFERRED:
        marks.append("inferred")
    if claim.share == Share.SENSITIVE:
        marks.append("sensitive")
    if claim.private:
        marks.append("private")
    marks += [f"against #{other.id}" for kind, other in claim.links if kind == "contradicts"][:2]
    text = clip(claim.value, _LINE_CHARS)
    if claim.context:
        text += f" [{clip(claim.context, _ASIDE_CHARS)}]"
    text += f" ({', '.join(marks)})"
    for older in replaced_by(claim)[:1]:
        text += f"; before: {clip(older.value, _ASIDE_CHARS)} ({older.last_seen})"
    return text


def replaced_by(claim: Claim) -> list[Claim]:
    """Return what the claim took the place of, the latest first. A duplicate that it absorbed is no earlier state."""
    its_messages = {each.message_id for each in claim.evidence}
    older = [other for kind, other in claim.links if kind == "supersedes"]
    changed = [other for other in older if any(each.message_id not in its_messages for each in other.evidence)]
    return sorted(changed, key=lambda other: (other.last_seen, other.id), reverse=True)
