"""Conversations as the owner's page lists them: private ones included, and marked."""

from __future__ import annotations

import json
import sqlite3
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from digital_twin import spelling
from digital_twin.sessions import order, session_table
from digital_twin.sessions.live_message import ASSISTANT, OWNER
from digital_twin.sessions.session_table import IS_CONVERSATION
from digital_twin.store.audience import PUBLIC

_OPENING_MESSAGES = 20  # in which to look for who takes part
_MOST_PEOPLE = 4
_NO_PERSON = (OWNER, ASSISTANT, "unknown", "forwarded", "pasted", "quoted")
# An imported conversation's key begins with the format that it was read in.
_APP = "CASE kind WHEN 'live' THEN 'live' ELSE substr(key, 1, instr(key, ':') - 1) END"
_FILTERED_TEXT = (
    "printf('%s %s %s %s %s', name, title, agent_summary, tags,"
    " (SELECT group_concat(DISTINCT speaker || ' ' || coalesce(recipients, '')) FROM"
    f" (SELECT speaker, recipients FROM messages WHERE session_id = s.id ORDER BY id LIMIT {_OPENING_MESSAGES})))"
)


class Wanted(NamedTuple):
    """A filter. Whatever is empty admits all."""

    words: str = ""
    app: str = ""
    source_id: int = 0


class Whereabouts(TypedDict):
    name: str
    title: str | None
    app: str
    file: str | None
    people: list[str]  # other than the owner


if TYPE_CHECKING:

    class SessionDetails(Whereabouts, session_table.Facts):
        private: bool  # of the summary
        all_private: bool  # of the messages


def latest(db: sqlite3.Connection, wanted: Wanted) -> list[int]:
    """Return the ids of the conversations that are wanted, the last active first."""
    text = _FILTERED_TEXT if (words := spelling.fold(wanted.words).split()) else "''"
    rows = db.execute(
        f"SELECT id, {text} FROM sessions AS s WHERE {IS_CONVERSATION} AND (?1 = '' OR ?1 = {_APP})"
        " AND (?2 = 0 OR id IN (SELECT session_id FROM messages WHERE source_id = ?2))"
        " ORDER BY active_at DESC, id DESC",
        (wanted.app, wanted.source_id),
    )
    if not words:
        return [session_id for session_id, _ in rows]
    return [session_id for session_id, text in rows if all(map(spelling.fold(text).__contains__, words))]


def apps(db: sqlite3.Connection) -> list[str]:
    return [app for (app,) in db.execute(f"SELECT DISTINCT {_APP} FROM sessions WHERE {IS_CONVERSATION} ORDER BY 1")]


def whereabouts(db: sqlite3.Connection, session_id: int) -> Whereabouts:
    row = db.execute(
        f"SELECT name, title, {_APP} AS app, (SELECT path FROM sources WHERE id = source_id) AS file"
        " FROM sessions WHERE id = ?",
        (session_id,),
    ).fetchone()
    people = _people(db, session_id)
    return {"name": row["name"], "title": row["title"], "app": row["app"], "file": row["file"], "people": people}


def details(db: sqlite3.Connection, session_id: int) -> SessionDetails:
    row = db.execute(
        "SELECT *, (SELECT count(*) FROM messages WHERE session_id = ?1) AS messages,"
        f" EXISTS (SELECT 1 FROM messages WHERE session_id = ?1 AND {PUBLIC.sql()}) AS has_public"
        " FROM sessions WHERE id = ?1",
        (session_id,),
    ).fetchone()
    return {
        **whereabouts(db, session_id),
        **session_table.facts(row, row["agent_summary"]),
        "private": bool(row["agent_summary"] and row["agent_summary_private"]),
        "all_private": bool(row["messages"] and not row["has_public"]),
    }


def count_before(db: sqlite3.Connection, session_id: int, message_id: int) -> int | None:
    """Return how many messages precede one in a conversation, or None if it is not there."""
    this = db.execute(
        "SELECT written_at FROM messages WHERE id = ? AND session_id = ?", (message_id, session_id)
    ).fetchone()
    if this is None:
        return None
    earlier = "id < ?3" if order.follows_ids(db, session_id) else "(coalesce(written_at, ''), id) < (?2, ?3)"
    query = f"SELECT count(*) FROM messages WHERE session_id = ?1 AND {earlier}"
    return int(db.execute(query, (session_id, this[0] or "", message_id)).fetchone()[0])


def _people(db: sqlite3.Connection, session_id: int) -> list[str]:
    """Return the others who speak as it opens or, if none does, those to whom the owner writes."""
    opening = db.execute(
        "SELECT speaker, own, recipients FROM messages WHERE session_id = ? ORDER BY id LIMIT ?",
        (session_id, _OPENING_MESSAGES),
    ).fetchall()
    speakers = [speaker for speaker, own, _ in opening if not own and speaker not in _NO_PERSON]
    named = speakers or [name for _, _, recipients in opening for name in json.loads(recipients or "[]")]
    return list(dict.fromkeys(filter(None, named)))[:_MOST_PEOPLE]
