"""What an observation said before the owner edited it.

An earlier wording is a row of `candidates`, with the receipts that it rested on. So it is forgotten, and left out of
an export, together with its observation or any of those messages.
"""

from __future__ import annotations

import json
import sqlite3
from typing import TypedDict

from digital_twin.store import clock, meta
from digital_twin.store.audience import Audience


class EarlierWording(TypedDict):
    value: str
    until: str | None  # the day of the edit, where that is known


def replace(db: sqlite3.Connection, observation_id: int, value: str, session_id: int) -> None:
    """Give the observation a new wording, and keep the present one as history."""
    receipts = db.execute("SELECT message_id, quote FROM evidence WHERE observation_id = ?", (observation_id,))
    quoted = json.dumps(list(map(list, receipts)), ensure_ascii=False)
    copied = "dimension, facet, trait, value, specificity, context, origin, private"
    db.execute(
        f"INSERT INTO candidates (id, session_id, action, observation_id, {copied}, receipts, proposed_at, status)"
        f" SELECT ?, ?, 'edit', id, {copied}, ?, ?, 'replaced' FROM observations WHERE id = ?",
        (meta.new_id(db, "candidates"), session_id, quoted, clock.now(), observation_id),
    )
    db.execute("UPDATE observations SET value = ? WHERE id = ?", (value, observation_id))
    # The lines of the portrait that rested on the old wording go with their citations. A struck one stays struck.
    db.execute(
        "DELETE FROM links WHERE to_id = ? AND kind = 'cites'"
        " AND (SELECT status FROM observations WHERE id = from_id) != 'struck'",
        (observation_id,),
    )


def earlier(db: sqlite3.Connection, observation_id: int, audience: Audience) -> list[EarlierWording]:
    """Return the earlier wordings that the audience may see, oldest first."""
    rows = db.execute(
        "SELECT c.action, c.value, c.proposed_at, c.receipts, c.value = o.value AS is_present FROM candidates AS c"
        " JOIN observations AS o ON o.id = c.observation_id"
        f" WHERE o.id = ? AND c.status IN ('applied', 'replaced') AND {audience.sql('c')} ORDER BY c.id",
        (observation_id,),
    ).fetchall()
    rows = [row for row in rows if _may_read_receipts(db, row["receipts"], audience)]
    edited: list[EarlierWording] = [
        {"value": row["value"], "until": row["proposed_at"][:10]} for row in rows if row["action"] == "edit"
    ]
    # Where an edit kept no row of its own, the agent's proposal still tells what the wording was.
    dated = {each["value"] for each in edited}
    proposed = dict.fromkeys(row["value"] for row in rows if not row["is_present"] and row["value"] not in dated)
    undated: list[EarlierWording] = [{"value": value, "until": None} for value in proposed]
    return undated + edited


def edited(db: sqlite3.Connection) -> set[int]:
    """Return the ids of the observations that the owner has reworded."""
    rows = db.execute(
        "SELECT observation_id FROM candidates WHERE action = 'edit' UNION SELECT e.observation_id FROM evidence AS e"
        " CROSS JOIN messages AS m ON m.id = e.message_id WHERE e.kind = 'owner' AND m.kind = 'correction'"
    )
    return {observation_id for (observation_id,) in rows}


def _may_read_receipts(db: sqlite3.Connection, receipts: str, audience: Audience) -> bool:
    withheld = f"SELECT 1 FROM messages WHERE id = ? AND {audience.withheld_sql()}"
    return not any(db.execute(withheld, (message_id,)).fetchone() for message_id, _ in json.loads(receipts))
