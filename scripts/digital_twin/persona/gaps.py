"""The `gaps` table: doubts to clear up, questions already put, and topics that the owner declined."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from digital_twin.persona.observations import ObservationFields
from digital_twin.persona.questions import Question
from digital_twin.store import clock, meta
from digital_twin.store.audience import PUBLIC, Audience

_CONTRADICTION_RESTS = timedelta(days=7)


class Doubt(NamedTuple):
    key: str
    facet: str
    trait: str
    text: str


def doubt_key(candidate_id: int) -> str:
    return f"doubt_{candidate_id}"


def missed_trial_key(trial_id: int) -> str:
    return f"trial:{trial_id}"


def missed_rehearsal_key(trial_id: int) -> str:
    return f"miss_{trial_id}"


def open_doubt(
    db: sqlite3.Connection, key: str, claim: ObservationFields, observation_id: int | None, session_id: int | None
) -> None:
    db.execute(
        "INSERT INTO gaps (key, kind, facet, trait, text, observation_id, session_id, status, private, updated_at)"
        " SELECT ?1, 'doubt', ?2, ?3, ?4, ?5, ?6, 'open', ?7, ?8 WHERE NOT EXISTS (SELECT 1 FROM gaps"
        " WHERE kind = 'doubt' AND status = 'open' AND (facet, trait, text, private) = (?2, ?3, ?4, ?7))",
        (key, claim.facet, claim.trait, claim.value, observation_id, session_id, claim.private, clock.now()),
    )
    meta.touch_model(db)


def close_doubts(db: sqlite3.Connection, claim: ObservationFields, observation_id: int) -> None:
    db.execute(
        "UPDATE gaps SET status = 'closed', updated_at = ? WHERE kind = 'doubt' AND status != 'closed'"
        " AND (observation_id = ? OR facet = ? AND trait = ?)",
        (clock.now(), observation_id, claim.facet, claim.trait),
    )


def close_doubts_about(db: sqlite3.Connection, observation_id: int) -> None:
    db.execute(
        "UPDATE gaps SET status = 'closed', updated_at = ? WHERE kind = 'doubt' AND observation_id = ?",
        (clock.now(), observation_id),
    )


def open_doubts(db: sqlite3.Connection) -> list[Doubt]:
    rows = db.execute(
        f"SELECT key, facet, trait, text FROM gaps WHERE kind = 'doubt' AND status = 'open' AND {PUBLIC.sql()}"
        " AND NOT EXISTS (SELECT 1 FROM observations AS o WHERE o.id = gaps.observation_id"
        f" AND (o.status = 'rejected' OR {PUBLIC.withheld_sql('o')} OR NOT EXISTS (SELECT 1 FROM evidence AS e"
        f" CROSS JOIN messages AS m ON m.id = e.message_id WHERE e.observation_id = o.id AND {PUBLIC.sql('m')})))"
        " ORDER BY updated_at DESC, key"
    )
    return [Doubt(*row) for row in rows]


def mark(db: sqlite3.Connection, questions: Iterable[Question], status: str) -> None:
    """Note that questions were asked or skipped, so that they are not offered again."""
    for question in questions:
        db.execute(
            "INSERT INTO gaps (key, kind, facet, status, updated_at) VALUES (?1, ?2, ?3, ?4, ?5)"
            " ON CONFLICT (key) DO UPDATE SET status = ?4, updated_at = ?5 WHERE status IN ('open', 'asked')",
            (question.id, question.kind, question.facet, status, clock.now()),
        )
        meta.touch_model(db)


def used(db: sqlite3.Connection, as_of: date) -> dict[str, str]:
    """Return the facet of every question that was put, by its id. A contradiction that remains comes up again."""
    rows = db.execute(
        "SELECT key, facet FROM gaps WHERE kind != 'topic' AND status != 'open'"
        " AND NOT (kind = 'contradiction' AND status = 'asked' AND updated_at < ?)",
        ((as_of - _CONTRADICTION_RESTS).isoformat(),),
    )
    return dict(rows.fetchall())


def decline(db: sqlite3.Connection, topic: str, *, store_private: bool) -> None:
    db.execute(
        "INSERT OR IGNORE INTO gaps (key, kind, text, status, private, updated_at)"
        " VALUES ('topic:' || ?1, 'topic', ?1, 'declined', ?2, ?3)",
        (topic, store_private, clock.now()),
    )
    meta.touch_model(db)


def allow(db: sqlite3.Connection, topic: str) -> bool:
    meta.touch_model(db)
    return db.execute("DELETE FROM gaps WHERE key = 'topic:' || ?", (topic,)).rowcount > 0


def declined(db: sqlite3.Connection, audience: Audience) -> list[str]:
    rows = db.execute(f"SELECT text FROM gaps WHERE kind = 'topic' AND {audience.sql()} ORDER BY key")
    return [topic for (topic,) in rows]
