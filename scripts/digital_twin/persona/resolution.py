"""Work out which claim a candidate supports, and which one it sets itself against."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from digital_twin.errors import TwinError
from digital_twin.persona.observations import COLUMNS, ObservationFields, comparable, ledger_item
from digital_twin.persona.proposals import Proposal
from digital_twin.persona.quotes import QuoteMatch
from digital_twin.store import clock
from digital_twin.store.audience import PUBLIC, Audience, with_private
from digital_twin.store.kinds import Origin
from digital_twin.store.ledger import Ledger
from digital_twin.text import clip

PRECEDE = "precede"  # what a `supersede` becomes when its quote is the older one

# Claims in force, and those waiting for finalization, so that a session can build on what it has just proposed.
_KNOWN = f"""
    SELECT * FROM (
        SELECT id, {COLUMNS} FROM observations WHERE status = 'active'
        UNION ALL
        SELECT observation_id, {COLUMNS} FROM candidates WHERE status = 'pending' AND action != 'uncertain'
            AND NOT EXISTS (SELECT 1 FROM observations WHERE id = candidates.observation_id)
    ) WHERE id NOT IN (SELECT target_id FROM candidates WHERE status = 'pending' AND action = 'supersede')
        AND id NOT IN (SELECT observation_id FROM candidates WHERE status = 'pending' AND action = '{PRECEDE}')
"""


class Refused(TwinError):
    """The candidate does not fit what is already known."""


class Known(NamedTuple):
    id: int
    claim: ObservationFields


class Resolution(NamedTuple):
    action: str
    claim: ObservationFields
    supported: int | None = None  # None when the claim is new
    target: int | None = None


def resolve(db: sqlite3.Connection, proposal: Proposal, audience: Audience, *, store_private: bool) -> Resolution:
    """Return what the proposal does, or raise Refused. An agent is never told of a claim that it may not see."""
    addressed = _addressed(db, proposal, audience)
    facet = proposal.facet
    trait = proposal.trait
    if addressed:
        facet = facet or addressed.claim.facet
        trait = trait or addressed.claim.trait
    claim = ObservationFields(
        facet,
        trait,
        proposal.value,
        proposal.specificity,
        proposal.context or None,
        private=store_private,
        subject=proposal.subject or None,
        also=proposal.also,
        basis=proposal.basis or None,
        share=proposal.share or None,
    )
    siblings = _known(db, audience, "facet = ? AND trait = ?", facet, trait)
    same = next((each for each in siblings if comparable(each.claim.value) == comparable(proposal.value)), None)
    others = [each for each in siblings if each != same]

    if proposal.action == "uncertain":
        doubted = addressed.claim.private if addressed else False
        return Resolution(
            "uncertain", claim._replace(private=store_private or doubted), None, addressed and addressed.id
        )
    if proposal.action == "confirm":
        return _confirmation(addressed or same or _only(others, claim), claim)
    if proposal.action == "new":
        if same:
            return _confirmation(same, claim)
        if others:
            raise Refused(
                f"{facet}/{trait} already says {_listed(others)}. Send it again with action confirm (the same claim), "
                "contradict (both were said) or supersede (it has changed), or under another trait."
            )
        return Resolution("new", claim)

    is_only_target = addressed is None and not others
    if same and (is_only_target or (addressed and addressed.id == same.id)):
        raise Refused(f"That is what #{same.id} already says. Use action confirm, or give the differing value.")
    target = addressed or _only(others, claim)
    if proposal.action == "supersede" and target.claim.origin in (Origin.OWNER, Origin.REVIEWED):
        raise Refused(f"The owner stated #{target.id} outright. Use action contradict, and ask them which holds.")
    if same:
        return Resolution(proposal.action, same.claim, same.id, target.id)
    return Resolution(proposal.action, _in_place_of(target, claim), None, target.id)


def in_order_of_time(db: sqlite3.Connection, resolution: Resolution, matches: list[QuoteMatch]) -> Resolution:
    """Make old words, met while reading an import, the state before what the owner has said since."""
    if resolution.action != "supersede" or not matches:
        return resolution
    quoted = last_said(db, resolution.supported, [each.message_id for each in matches])
    if quoted and quoted < last_said(db, resolution.target):
        return resolution._replace(action=PRECEDE)
    return resolution


def last_said(db: sqlite3.Connection, observation_id: int | None, more_ids: Sequence[int] = ()) -> str:
    """Return the time of the newest message behind a claim, applied or waiting. It is empty where none has one."""
    its_own, more = (",".join(map(str, ids)) for ids in (_message_ids(db, observation_id), more_ids))
    (time,) = db.execute(
        "SELECT coalesce(max(written_at), '') FROM messages"
        f" WHERE (id IN ({its_own}) AND {PUBLIC.sql()} OR id IN ({more})) AND written_at <= ?",
        (clock.now(),),  # A later time was written before the clock was set back.
    ).fetchone()
    return str(time)


def filed_as_history(
    db: sqlite3.Connection, proposal: Proposal, matches: list[QuoteMatch], audience: Audience
) -> int | None:
    """Return the id of a replaced claim with these words and this message, so that reading it again revives nothing."""
    if proposal.action not in ("new", "supersede") or not matches:
        return None
    rows = db.execute(
        "SELECT o.id, o.value FROM evidence CROSS JOIN observations AS o ON o.id = observation_id"
        f" WHERE message_id = ? AND o.status = 'superseded' AND {audience.sql('o')}",
        (matches[0].message_id,),
    )
    return next((each for each, value in rows if comparable(value) == comparable(proposal.value)), None)


def refuse_rejected(db: sqlite3.Connection, claim: ObservationFields, matches: list[QuoteMatch]) -> None:
    """Refuse a claim that the owner rejected or hid, whether under its trait, in its words, or from its quote.

    A wording that they edited away is refused too.
    """
    its_readers = with_private(claim.private)
    rejected = db.execute(
        "SELECT o.facet, o.trait, o.value, e.quote FROM observations AS o"
        " LEFT JOIN evidence AS e ON e.observation_id = o.id "
        f" WHERE o.status = 'rejected' OR ({its_readers.withheld_sql('o')} AND o.reviewed_at IS NOT NULL)"
    )
    quotes = {match.quote for match in matches}
    for facet, trait, value, quote in rejected:
        if comparable(value) == comparable(claim.value) or (
            facet == claim.facet and (trait == claim.trait or quote in quotes)
        ):
            raise Refused(
                "The owner rejected or withheld this claim. Leave it out; they can restate it with #remember."
            )
    edits = db.execute(
        "SELECT c.value, o.value FROM candidates AS c JOIN observations AS o ON o.id = c.observation_id"
        " WHERE c.action = 'edit'"
    )
    if any(comparable(earlier) == comparable(claim.value) != comparable(present) for earlier, present in edits):
        raise Refused("The owner has put this claim in other words. Read the model, and confirm their wording.")


def refuse_forgotten(ledger: Ledger, claim: ObservationFields, matches: list[QuoteMatch]) -> None:
    items = [ledger_item(claim.facet, claim.trait), ("claim", comparable(claim.value))]
    items += [("quote", claim.facet, match.quote) for match in matches]
    texts = (claim.trait, claim.value, claim.context, claim.subject, claim.also)
    if any(ledger.has(*item) for item in items) or any(map(ledger.mentions, texts)):
        raise Refused("The owner had the twin forget this. Leave it out, here and in what you say.")


def _message_ids(db: sqlite3.Connection, observation_id: int | None) -> list[int]:
    applied = db.execute("SELECT message_id FROM evidence WHERE observation_id = ?", (observation_id,)).fetchall()
    waiting = db.execute(
        "SELECT receipts FROM candidates WHERE status = 'pending' AND observation_id = ?", (observation_id,)
    )
    return [each[0] for each in (*applied, *(receipt for (listed,) in waiting for receipt in json.loads(listed)))]


def _addressed(db: sqlite3.Connection, proposal: Proposal, audience: Audience) -> Known | None:
    if proposal.observation_id is None:
        return None
    found = _known(db, audience, "id = ?", proposal.observation_id)
    if not found:
        raise Refused(f"No current observation has id {proposal.observation_id}. Read the model for its ids.")
    return found[0]


def _known(db: sqlite3.Connection, audience: Audience, condition: str, *values: object) -> list[Known]:
    rows = db.execute(f"{_KNOWN} AND {audience.resolvable_sql()} AND {condition} ORDER BY id", values)
    return list({row["id"]: Known(row["id"], ObservationFields.from_row(row)) for row in rows}.values())


def _confirmation(known: Known, proposed: ObservationFields) -> Resolution:
    private = known.claim.private or proposed.private
    additions = {name: getattr(proposed, name) for name in ("context", "subject", "also", "basis", "share")}
    return Resolution("confirm", known.claim._replace(private=private, **additions), known.id)


def _in_place_of(target: Known, claim: ObservationFields) -> ObservationFields:
    """Put a claim on the page of the one that it opposes, and guard it as closely, unless it says otherwise."""
    if target.claim.private and not claim.private:
        return claim
    return claim._replace(
        subject=claim.subject or target.claim.subject,
        also=claim.also or target.claim.also,
        share=claim.share or target.claim.share,
    )


def _only(known: list[Known], claim: ObservationFields) -> Known:
    if not known:
        raise Refused(f"Nothing is known under {claim.facet}/{claim.trait}. Use action new, or give observation_id.")
    if len(known) > 1:
        raise Refused(f"{claim.facet}/{claim.trait} says {_listed(known)}. Give the observation_id that you mean.")
    return known[0]


def _listed(known: list[Known]) -> str:
    return " and ".join(f"#{each.id} {clip(each.claim.value, 120)!r}" for each in known[:5])
