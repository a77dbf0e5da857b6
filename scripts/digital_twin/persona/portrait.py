"""The portrait: short lines by the agent, each shown only while all the claims that it cites still stand."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict

from digital_twin.persona import pages, sensitivity
from digital_twin.persona.claims import Claim
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import Basis, Origin, PortraitStatus, Share

_PLAIN_LINES = 12
_PLAIN_LINE_CHARS = 160


class LineView(TypedDict):
    id: int | None  # None for a line that code made
    text: str
    cites: list[int]
    share: str


class Line(NamedTuple):
    id: int
    text: str
    cites: list[int]
    share: str  # the strictest among what it cites
    private: bool = False
    by_owner: bool = False  # edited or confirmed by the owner, so that no revision replaces it

    @property
    def scope(self) -> None:
        return None

    @property
    def wording(self) -> str:
        return f"{self.id}\n{self.text}"

    def describe(self) -> LineView:
        return {"id": self.id or None, "text": self.text, "cites": self.cites, "share": self.share}


def lines(db: sqlite3.Connection, claims: Mapping[int, Claim], audience: Audience) -> list[Line]:
    """Return the written portrait or, until there is one, a plain one. `claims` are all that the audience may know."""
    return written(db, claims, audience) or plain(claims)


def written(db: sqlite3.Connection, claims: Mapping[int, Claim], audience: Audience) -> list[Line]:
    shown = []
    for row in db.execute("SELECT * FROM observations WHERE status = ? ORDER BY id", (PortraitStatus.LINE,)):
        ids = [each for (each,) in db.execute("SELECT to_id FROM links WHERE from_id = ? ORDER BY 1", (row["id"],))]
        cited = [claims[each] for each in ids if each in claims and claims[each].status == "active"]
        if not cited or len(cited) < len(ids):
            continue
        share = row["owner_share"] or _share_of(row["value"], cited)
        line = Line(row["id"], row["value"], ids, share, bool(row["private"]), row["origin"] == Origin.REVIEWED)
        if audience.allows_claim(line):
            shown.append(line)
    return shown


def plain(claims: Mapping[int, Claim]) -> list[Line]:
    """Return a line for each of the fullest pages, made of whole claims, those that the owner said first."""
    made = []
    for subject, members in pages.by_subject(claims.values()).items():
        cited = _as_many_as_fit(sorted(members, key=lambda each: each.basis != Basis.SAID))
        if cited:
            text = f"{subject[0].upper()}{subject[1:]}: " + "; ".join(each.value.rstrip(".") for each in cited) + "."
            ids = sorted(each.id for each in cited)
            made.append(Line(0, text, ids, _strictest(cited), any(each.private for each in cited)))
        if len(made) == _PLAIN_LINES:
            break
    return made


def _as_many_as_fit(claims: Sequence[Claim]) -> list[Claim]:
    """Leave out a claim that holds only in a context, or is contradicted: without that it would mislead."""
    kept = []
    room = _PLAIN_LINE_CHARS
    for claim in claims:
        is_disputed = any(kind == "contradicts" for kind, _ in claim.links)
        if len(claim.value) <= room and not claim.context and not is_disputed:
            kept.append(claim)
            room -= len(claim.value) + 2
    return kept


def _share_of(text: str, cited: Sequence[Claim]) -> str:
    # The line may say more than it cites. Where the owner has judged a claim, the word list is not asked again.
    if not any(each.owner_share for each in cited) and sensitivity.is_sensitive(text):
        return Share.SENSITIVE
    return _strictest(cited)


def _strictest(claims: Sequence[Claim]) -> str:
    return max((each.share for each in claims), key=Share.LEVELS.index)
