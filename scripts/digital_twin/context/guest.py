"""Read the whole model once for a guest, so that no later prompt has to know the correspondents' names."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING, NamedTuple

from digital_twin.persona import affairs, claims, model, portrait, publish, sensitivity
from digital_twin.persona.claims import Claim
from digital_twin.persona.last_export import DIGEST_CHARS
from digital_twin.sessions import sources
from digital_twin.sessions.names import Names
from digital_twin.store import clock
from digital_twin.store.audience import PUBLIC, Audience, clearance, for_guest
from digital_twin.store.database import reading
from digital_twin.store.kinds import Share
from digital_twin.text import counted

if TYPE_CHECKING:
    from digital_twin.persona.last_export import WorkingDigest

HOW_TO_ALLOW = "`twin about --sensitive` lists what is sensitive, and `twin review ID --share LEVEL` changes it."


class Survey(NamedTuple):
    cleared: str  # marks of the texts that carry nobody's affairs
    told: int
    sensitive: int
    about_others: int
    published_sources: int

    @property
    def audience(self) -> Audience:
        return for_guest(self.cleared)

    def describe(self) -> str:
        return (
            f"A guest can learn {counted(self.told, 'observation')} and read "
            f"{counted(self.published_sources, 'published source')}. Withheld: {self.sensitive:,} sensitive, "
            f"{self.about_others:,} about other people, all that is private, and your other messages and notes. "
            f"{HOW_TO_ALLOW}"
        )


def survey(db: sqlite3.Connection) -> Survey:
    with reading(db), model.gc_paused():
        others = affairs.names_of_correspondents(db)
        known = claims.read(db, PUBLIC)
        harmless = {key: each for key, each in known.items() if _is_work(each) or not affairs.are_in(each, others)}
        lines = [each for each in portrait.written(db, harmless, PUBLIC) if not _adds_a_name(each, harmless, others)]
        published = len(sources.published(db))
    texts = [each.wording for each in harmless.values()] + [each.wording for each in lines]
    cleared = clearance(texts + [_harmless_quote(each, others) for each in harmless.values()])
    guest = for_guest(cleared)
    active = [each for each in known.values() if each.status == "active"]
    told = sum(map(guest.allows_claim, active))
    sensitive = sum(each.share == Share.SENSITIVE for each in active)
    return Survey(cleared, told, sensitive, len(active) - told - sensitive, published)


def digest(db: sqlite3.Connection, audience: Audience) -> WorkingDigest:
    with reading(db):
        return publish.working_digest(db, model.load(db, clock.today()), audience, DIGEST_CHARS)


def _is_work(claim: Claim) -> bool:
    """A claim that is `work` only by its facet may be about anything."""
    return claim.share == Share.WORK and claim.is_marked


def _adds_a_name(line: portrait.Line, known: dict[int, Claim], others: Names) -> bool:
    return others.are_in(line.text) and not any(others.are_in(known[each].value) for each in line.cites)


def _harmless_quote(claim: Claim, others: Names) -> str:
    """Return the newest quote that may be passed on."""
    if claim.is_habit or claim.share == Share.SENSITIVE:
        return ""
    open_ones = (each.quote for each in claim.evidence if not sensitivity.is_confided(each.message_start))
    return next((each for each in open_ones if not sensitivity.is_sensitive(each) and not others.are_in(each)), "")
