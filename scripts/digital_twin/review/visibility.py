"""Hide an observation from agents or show it again, with the messages from which search would tell the same."""

from __future__ import annotations

import json
import sqlite3
from typing import TypedDict

from digital_twin.persona import observations
from digital_twin.recall import session_tags
from digital_twin.sessions import messages, session_table, sources
from digital_twin.store.audience import PUBLIC
from digital_twin.text import counted


class Change(TypedDict):
    """What came of it. The lists hold the ids of other observations."""

    result: str  # all of it, in sentences for the owner
    messages: int  # how many were hidden or shown
    also_hidden: list[int]
    also_shown: list[int]
    held_by: list[int]  # private ones that keep some of its messages private


def hide(db: sqlite3.Connection, observation_id: int) -> Change:
    shown_before = _shown(db)
    quoted = _quoted(db, observation_id, PUBLIC.sql("m"))
    for session_id in _mark(db, observation_id, quoted, private=True):
        session_table.hide_agent_summary(db, session_id)
    others = sorted(shown_before - _shown(db) - {observation_id})

    said = ["It is private now."]
    if quoted:
        said.append(f"Also private: {counted(len(quoted), 'message')} that it quotes.")
    if _has_examples(db, observation_id):
        said.append("The messages that are examples of the habit stay as they are.")
    if others:
        said.append(f"This also hides what rests on nothing else: {_named(others)}.")
    return {"result": " ".join(said), "messages": len(quoted), "also_hidden": others, "also_shown": [], "held_by": []}


def show(db: sqlite3.Connection, observation_id: int) -> Change:
    """Show it, and those of its messages that nothing else keeps private."""
    shown_before = _shown(db)
    hidden = _quoted(db, observation_id, PUBLIC.withheld_sql("m"))
    holders = {each: _private_ones_resting_on(db, each) - {observation_id} for each in hidden}
    # What was said in private is given away only for a belief that rests on nothing else.
    confided = hidden & _said_in_private(db)
    if confided == _quoted(db, observation_id):
        confided = set()
    freed = {each for each in hidden - confided if not holders[each]}
    _mark(db, observation_id, freed, private=False)
    shown = _shown(db)
    others = sorted(shown - shown_before - {observation_id})
    held_by = sorted(set().union(*holders.values()))

    if observations.status_of(db, observation_id) == "rejected":
        said = ["It is no longer private, but stays rejected."]
    elif observation_id in shown:
        said = ["Agents can see it again."]
    else:
        said = ["It is no longer private, but agents cannot see it while all of its messages are."]
    if freed:
        said.append(f"Also visible: {counted(len(freed), 'message')} that it quotes.")
    if confided:
        said.append(f"Still private: {counted(len(confided), 'message')} that you gave in private.")
    if held_by:
        said.append(f"A message stays private while a private observation rests on it: {_named(held_by)}.")
    if others:
        said.append(f"This also shows what rests on the same words: {_named(others)}.")
    return {
        "result": " ".join(said),
        "messages": len(freed),
        "also_hidden": [],
        "also_shown": others,
        "held_by": held_by,
    }


def is_shown(db: sqlite3.Connection, observation_id: int) -> bool:
    return observation_id in _shown(db)


def _mark(db: sqlite3.Connection, observation_id: int, message_ids: set[int], *, private: bool) -> set[int]:
    """Mark the observation and the messages, and return the sessions of those messages."""
    db.execute("UPDATE observations SET private = ? WHERE id = ?", (private, observation_id))
    session_ids = messages.set_private(db, sorted(message_ids), private)
    session_tags.store(db, session_tags.of_sessions(db, session_ids))
    return session_ids


def _quoted(db: sqlite3.Connection, observation_id: int, condition: str = "1") -> set[int]:
    """Return the messages that it quotes. A counted habit's examples say nothing of it, and are not among them."""
    rows = db.execute(
        "SELECT m.id FROM evidence AS e CROSS JOIN messages AS m ON m.id = e.message_id"
        f" WHERE e.observation_id = ? AND e.kind != 'measured' AND {condition}",
        (observation_id,),
    )
    return {message_id for (message_id,) in rows}


def _has_examples(db: sqlite3.Connection, observation_id: int) -> bool:
    query = "SELECT 1 FROM evidence WHERE observation_id = ? AND kind = 'measured'"
    return db.execute(query, (observation_id,)).fetchone() is not None


def _shown(db: sqlite3.Connection) -> set[int]:
    """Return the observations that an agent can see. A habit that loses its examples is counted again."""
    rows = db.execute(
        f"SELECT id FROM observations AS o WHERE status != 'rejected' AND {PUBLIC.sql('o')} AND (origin = 'measured' OR"
        " EXISTS (SELECT 1 FROM evidence AS e CROSS JOIN messages AS m ON m.id = e.message_id"
        f" WHERE e.observation_id = o.id AND {PUBLIC.sql('m')}))"
    )
    return {observation_id for (observation_id,) in rows}


def _private_ones_resting_on(db: sqlite3.Connection, message_id: int) -> set[int]:
    """Return the private observations that quote the message, with those that still await finalization."""
    stored = db.execute(
        "SELECT o.id FROM evidence AS e JOIN observations AS o ON o.id = e.observation_id"
        f" WHERE e.message_id = ? AND e.kind != 'measured' AND {PUBLIC.withheld_sql('o')}",
        (message_id,),
    ).fetchall()
    pending = db.execute(
        "SELECT observation_id, receipts FROM candidates"
        f" WHERE status = 'pending' AND action != 'uncertain' AND {PUBLIC.withheld_sql()}"
    )
    return {row[0] for row in stored} | {row[0] for row in pending if message_id in dict(json.loads(row[1]))}


def _said_in_private(db: sqlite3.Connection) -> set[int]:
    """Return the quoted messages that are private in their own right: sent with #private, or imported so."""
    proposed = db.execute(f"SELECT receipts FROM candidates WHERE action != 'edit' AND {PUBLIC.withheld_sql()}")
    found = {message_id for (receipts,) in proposed for message_id, _ in json.loads(receipts)}
    for source_id, options in db.execute("SELECT id, options FROM sources").fetchall():
        if json.loads(options).get("private"):
            found.update(row[0] for row in db.execute("SELECT id FROM messages WHERE source_id = ?", (source_id,)))
    for key in sources.private_conversations(db):
        in_it = "SELECT m.id FROM messages AS m JOIN sessions AS s ON s.id = m.session_id WHERE s.key = ?"
        found.update(row[0] for row in db.execute(in_it, (key,)))
    return found


def _named(observation_ids: list[int]) -> str:
    return ", ".join(f"#{each}" for each in observation_ids)
