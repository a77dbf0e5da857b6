"""Writes to observations, their evidence and their links."""

from __future__ import annotations

import hashlib
import re
import sqlite3
from typing import NamedTuple

from digital_twin.persona import subjects
from digital_twin.persona.dimensions import DIMENSION_OF
from digital_twin.rules import scopes
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC, with_private
from digital_twin.store.kinds import Basis, Origin, Share
from digital_twin.text import clip, squeeze

MAX_VALUE_CHARS = 1000
_OPPOSING = "kind IN ('contradicts', 'contextualizes')"


class ObservationFields(NamedTuple):
    """What an observation says, apart from its evidence."""

    facet: str
    trait: str
    value: str
    specificity: str
    context: str | None = None
    origin: str = Origin.AGENT
    private: bool = False
    subject: str | None = None
    also: str | None = None  # other words for it, parted by ", "
    basis: str | None = None
    share: str | None = None

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> ObservationFields:
        return cls(*(row[field] for field in cls._fields))


COLUMNS = ", ".join(ObservationFields._fields)
PLACES = ", ".join("?" * len(ObservationFields._fields))


def comparable(text: str) -> str:
    return squeeze(text).casefold().rstrip(".!")


def ledger_item(facet: str, trait: str) -> tuple[str, ...]:
    """Return how the ledger of forgotten things knows an observation."""
    return "trait", facet, trait


def status_of(db: sqlite3.Connection, observation_id: int) -> str | None:
    row = db.execute("SELECT status FROM observations WHERE id = ?", (observation_id,)).fetchone()
    return None if row is None else str(row[0])


def insert(db: sqlite3.Connection, observation_id: int, claim: ObservationFields, status: str = "active") -> None:
    db.execute(
        f"INSERT INTO observations (id, dimension, status, created_at, {COLUMNS}) VALUES (?, ?, ?, ?, {PLACES})",
        (observation_id, DIMENSION_OF[claim.facet], status, clock.now(), *claim),
    )
    meta.touch_model(db)


def text_hash(text: str) -> int:
    """Return the number by which evidence knows that two messages say the same."""
    digest = hashlib.blake2b(squeeze(text).casefold().encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def enrich(db: sqlite3.Connection, observation_id: int, confirming: ObservationFields) -> None:
    """Take over what a confirmation adds: a first subject, more words, that it was said, and a stricter share."""
    row = db.execute("SELECT * FROM observations WHERE id = ?", (observation_id,)).fetchone()
    if confirming.private and PUBLIC.allows(row["private"]):
        return  # Nothing learned in private is written on a public claim.
    basis = Basis.SAID if confirming.basis == Basis.SAID and row["basis"] != Basis.COUNTED else row["basis"]
    # Without a share it is as its facet has it, so `work` could open it up.
    is_stricter = confirming.share in Share.LEVELS[Share.LEVELS.index(row["share"] or Share.WORK) + 1 :]
    db.execute(
        "UPDATE observations SET subject = ?, also = ?, basis = ?, share = ? WHERE id = ?",
        (
            row["subject"] or confirming.subject,
            subjects.joined_words(row["also"], confirming.also),
            basis,
            confirming.share if is_stricter else row["share"],
            observation_id,
        ),
    )


def add_evidence(db: sqlite3.Connection, observation_id: int, message_id: int, quote: str, kind: str) -> None:
    (text,) = db.execute("SELECT text FROM messages WHERE id = ?", (message_id,)).fetchone()
    db.execute(
        "INSERT OR IGNORE INTO evidence (observation_id, message_id, kind, quote, text_hash) VALUES (?, ?, ?, ?, ?)",
        (observation_id, message_id, kind, quote, text_hash(text)),
    )
    meta.touch_model(db)


def remember(
    db: sqlite3.Connection, message_id: int, text: str, *, store_private: bool, scope: str | None = None
) -> int:
    """File what the owner stated outright, and return its id. Stating it again adds evidence, not a second rule."""
    its_readers = with_private(store_private)
    stated = db.execute(
        "SELECT id, value FROM observations"
        f" WHERE facet = 'preferences' AND origin = 'owner' AND status = 'active' AND {its_readers.sql()}"
        " AND scope IS ?",
        (scope,),
    ).fetchall()
    observation_id = next((row["id"] for row in stated if comparable(row["value"]) == comparable(text)), None)
    if observation_id is None:
        observation_id = meta.new_id(db, "observations")
        trait = f"remembered_{observation_id}"
        insert(
            db,
            observation_id,
            ObservationFields("preferences", trait, text, "precise", origin=Origin.OWNER, private=store_private),
        )
        set_scope(db, observation_id, scope)
    add_evidence(db, observation_id, message_id, text, "owner")
    return int(observation_id)


def set_scope(db: sqlite3.Connection, rule_id: int, scope: str | None) -> None:
    """A rule that the owner gives to code or a project is told there, even if it has a word such as "diagnosis"."""
    db.execute(
        "UPDATE observations SET scope = ?, owner_share = coalesce(owner_share, ?) WHERE id = ?",
        (scope, Share.WORK if scopes.is_about_code(scope) else None, rule_id),
    )


def record(db: sqlite3.Connection, message_id: int, trait: str, value: str, *, store_private: bool) -> None:
    """File a fact from a calendar or a health record. One that the owner rejected or edited stays so."""
    trait = "_".join(re.findall(r"\w+", trait.lower()))[:80]
    value = clip(value, MAX_VALUE_CHARS)
    row = db.execute(
        "SELECT id FROM observations WHERE facet = 'life_history' AND trait = ?1"
        " AND origin IN ('record', 'reviewed') AND (value = ?2"
        " OR id IN (SELECT observation_id FROM candidates WHERE action = 'edit' AND value = ?2))",
        (trait, value),
    ).fetchone()
    observation_id = meta.new_id(db, "observations") if row is None else row["id"]
    if row is None:
        insert(
            db,
            observation_id,
            ObservationFields("life_history", trait, value, "precise", origin=Origin.RECORD, private=store_private),
        )
    (text,) = db.execute("SELECT substr(text, 1, 300) FROM messages WHERE id = ?", (message_id,)).fetchone()
    add_evidence(db, observation_id, message_id, text, "record")


def withdraw_evidence(db: sqlite3.Connection, message_id: int) -> None:
    """Remove the evidence from a message that turned out not to be the owner's."""
    if db.execute("DELETE FROM evidence WHERE message_id = ?", (message_id,)).rowcount:
        prune(db)


def prune(db: sqlite3.Connection) -> None:
    """Drop the observations that have nothing left to rest on."""
    db.execute(
        "DELETE FROM observations WHERE status IN ('active', 'superseded')"
        " AND id NOT IN (SELECT observation_id FROM evidence)"
    )
    meta.touch_model(db)


def contradict(db: sqlite3.Connection, observation_id: int, other_id: int) -> None:
    db.execute(
        "INSERT OR IGNORE INTO links VALUES (?, ?, 'contradicts')",
        (max(observation_id, other_id), min(observation_id, other_id)),
    )
    _explain_contradictions(db, observation_id)


def supersede(db: sqlite3.Connection, observation_id: int, old_id: int) -> None:
    db.execute("INSERT OR REPLACE INTO links VALUES (?, ?, 'supersedes')", (observation_id, old_id))
    db.execute("UPDATE observations SET status = 'superseded' WHERE id = ? AND status = 'active'", (old_id,))
    # What the owner marked sensitive stays so when the agent updates it, or merges it into another.
    db.execute(
        "UPDATE observations SET owner_share = 'sensitive' WHERE id = ? AND owner_share IS NULL"
        " AND (SELECT owner_share FROM observations WHERE id = ?) = 'sensitive'",
        (observation_id, old_id),
    )
    meta.touch_model(db)


def absorb(db: sqlite3.Connection, observation_id: int, duplicate_id: int) -> None:
    """Pass the duplicate's evidence and contradictions to the observation. The duplicate stays as history."""
    db.execute(
        "INSERT OR IGNORE INTO evidence (observation_id, message_id, kind, quote, text_hash)"
        " SELECT ?, message_id, kind, quote, text_hash FROM evidence WHERE observation_id = ?",
        (observation_id, duplicate_id),
    )
    opposed = db.execute(
        f"SELECT from_id + to_id - ?1 FROM links WHERE {_OPPOSING} AND ?1 IN (from_id, to_id)", (duplicate_id,)
    )
    for (other_id,) in opposed.fetchall():
        if other_id != observation_id:
            contradict(db, observation_id, other_id)
    duplicate = db.execute("SELECT * FROM observations WHERE id = ?", (duplicate_id,)).fetchone()
    enrich(db, observation_id, ObservationFields.from_row(duplicate))
    # A line may cite both. REPLACE then drops one link without the trigger that would take the line along.
    db.execute(
        "UPDATE OR REPLACE links SET to_id = ? WHERE to_id = ? AND kind = 'cites'", (observation_id, duplicate_id)
    )
    supersede(db, observation_id, duplicate_id)


def set_context(db: sqlite3.Connection, observation_id: int, context: str, *, store_private: bool) -> None:
    """Say when an observation holds. A context learned in private is not written on a public one."""
    may_hold_it = PUBLIC.withheld_sql() if store_private else "1"
    db.execute(f"UPDATE observations SET context = ? WHERE id = ? AND {may_hold_it}", (context, observation_id))
    _explain_contradictions(db, observation_id)


def _explain_contradictions(db: sqlite3.Connection, observation_id: int) -> None:
    """Two claims stop contradicting each other when they hold in different contexts."""
    db.execute(
        "UPDATE links SET kind = CASE"
        " WHEN (SELECT lower(context) FROM observations WHERE id = from_id)"
        " IS (SELECT lower(context) FROM observations WHERE id = to_id) THEN 'contradicts' ELSE 'contextualizes' END"
        f" WHERE {_OPPOSING} AND (from_id = ?1 OR to_id = ?1)",
        (observation_id,),
    )
    meta.touch_model(db)
