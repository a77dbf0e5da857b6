"""Make stored messages private, with all that rests on them, as if they had been imported so."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.learning import finalize
from digital_twin.persona import gaps
from digital_twin.recall import session_tags
from digital_twin.sessions import messages, session_table
from digital_twin.store import meta


def make_private(db: sqlite3.Connection, message_ids: list[int]) -> None:
    session_ids = messages.set_private(db, message_ids, True)
    listed = ",".join(map(str, message_ids))
    # Counted habits are counted again without them.
    quoting = f"SELECT observation_id FROM evidence WHERE message_id IN ({listed}) AND kind != 'measured'"
    db.execute(f"UPDATE observations SET private = 1 WHERE id IN ({quoting})")
    db.execute(f"UPDATE gaps SET private = 1 WHERE observation_id IN ({quoting})")
    db.execute(f"UPDATE trials SET private = 1 WHERE message_id IN ({listed})")
    hidden = set(message_ids)
    learned_in = set()
    for row in db.execute("SELECT id, session_id, receipts FROM candidates").fetchall():
        if any(message_id in hidden for message_id, _ in json.loads(row["receipts"])):
            db.execute("UPDATE candidates SET private = 1 WHERE id = ?", [row["id"]])
            db.execute("UPDATE gaps SET private = 1 WHERE key = ?", [gaps.doubt_key(row["id"])])
            learned_in.add(row["session_id"])
    for session_id in learned_in:
        session_table.rewrite(db, session_id, finalize.summary_of(db, session_id))
    for session_id in session_ids | learned_in:
        session_table.hide_agent_summary(db, session_id)
    session_tags.store(db, session_tags.of_sessions(db, session_ids | learned_in))
    meta.touch_model(db)
