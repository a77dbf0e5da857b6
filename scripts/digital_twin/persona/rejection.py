"""Reject an observation or take that back, and settle what follows for those that it replaced or absorbed."""

from __future__ import annotations

import sqlite3

# One that was replaced has the candidate that replaced it, unless that was forgotten. One that was merged has
# also passed on all of its evidence.
_IS_MERGE = (
    "NOT EXISTS (SELECT 1 FROM candidates"
    " WHERE action = 'supersede' AND observation_id = links.from_id AND target_id = links.to_id)"
    " AND NOT EXISTS (SELECT 1 FROM evidence WHERE observation_id = links.to_id"
    " AND message_id NOT IN (SELECT message_id FROM evidence WHERE observation_id = links.from_id))"
)


def reject(db: sqlite3.Connection, observation_id: int) -> None:
    """Reject it with the duplicates that it absorbed. If it had wrongly replaced an older claim, that stands again."""
    duplicates = with_duplicates(db, observation_id)
    db.executemany("UPDATE observations SET status = 'rejected' WHERE id = ?", zip(duplicates))
    _settle(db, observation_id)


def restore(db: sqlite3.Connection, observation_id: int) -> None:
    """Undo `reject`. If something has replaced it meanwhile, it comes back as history."""
    duplicates = with_duplicates(db, observation_id)
    db.executemany("UPDATE observations SET status = 'active' WHERE id = ?", zip(duplicates))
    _settle(db, observation_id)


def step_aside(db: sqlite3.Connection, observation_id: int) -> None:
    """Let what an observation replaced or absorbed stand again, before it is deleted."""
    db.execute("UPDATE observations SET status = 'rejected' WHERE id = ?", (observation_id,))
    _settle(db, observation_id)


def with_duplicates(db: sqlite3.Connection, observation_id: int) -> list[int]:
    """Return the observation and those that were merged into it, directly or not."""
    return _behind(db, observation_id, _IS_MERGE)


def _settle(db: sqlite3.Connection, observation_id: int) -> None:
    """Make it, and each one behind it, current unless something later that is not rejected has taken its place."""
    for each in _behind(db, observation_id):
        successor = db.execute(
            "WITH RECURSIVE later (id) AS (SELECT ?1"
            " UNION SELECT from_id FROM links JOIN later ON to_id = later.id WHERE kind = 'supersedes')"
            " SELECT 1 FROM later JOIN observations USING (id) WHERE id != ?1 AND status != 'rejected'",
            (each,),
        ).fetchone()
        status = "superseded" if successor else "active"
        db.execute("UPDATE observations SET status = ? WHERE id = ? AND status != 'rejected'", (status, each))


def _behind(db: sqlite3.Connection, observation_id: int, link_condition: str = "1") -> list[int]:
    """Return the observation and all that it superseded, directly or not, by links that meet the condition."""
    rows = db.execute(
        "WITH RECURSIVE behind (id) AS (SELECT ? UNION SELECT to_id FROM links JOIN behind ON from_id = behind.id"
        f" WHERE kind = 'supersedes' AND {link_condition}) SELECT id FROM behind",
        (observation_id,),
    )
    return [each for (each,) in rows]
