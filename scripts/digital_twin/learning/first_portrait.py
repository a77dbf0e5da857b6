"""A first interview ends with a first portrait."""

from __future__ import annotations

import sqlite3

from digital_twin.persona import claims, portrait
from digital_twin.sessions.caller import Caller
from digital_twin.store.database import connect, reading
from digital_twin.store.kinds import MessageKind, PortraitStatus

_ENOUGH_CLAIMS = 8
REQUEST = (
    "Enough is known for a first portrait, which #end shows the owner. Before you offer to stop, send twin_propose a "
    "`portrait`: a few short lines that a friend would recognise, each citing the observations that it rests on."
)


def is_due(db: sqlite3.Connection) -> bool:
    """Return whether there is enough for a portrait, and the agent has written none."""
    statuses = (PortraitStatus.LINE, PortraitStatus.STRUCK)
    if db.execute("SELECT 1 FROM observations WHERE status IN (?, ?)", statuses).fetchone():
        return False
    (known,) = db.execute(
        "SELECT (SELECT count(*) FROM observations WHERE status = 'active' AND origin != 'measured')"
        " + (SELECT count(*) FROM candidates WHERE status = 'pending' AND action = 'new')"
    ).fetchone()
    return bool(known >= _ENOUGH_CLAIMS)


def to_show(caller: Caller) -> list[portrait.LineView]:
    """Return the portrait if the caller's session is the only one in which the owner has told the twin anything."""
    audience = caller.audience.without_private()
    with connect(caller.home) as db, reading(db):
        session_id = caller.session_id(db)
        if db.execute(
            "SELECT 1 FROM messages WHERE session_id = ? AND kind = ?", (session_id, MessageKind.GUEST)
        ).fetchone():
            return []  # They may still be looking.
        interviews = db.execute(
            "SELECT DISTINCT m.session_id FROM evidence AS e CROSS JOIN messages AS m ON m.id = e.message_id"
            " WHERE e.kind = 'quote' AND m.kind = ? LIMIT 2",
            (MessageKind.TYPED,),
        )
        if [each for (each,) in interviews] != [session_id]:
            return []
        return [line.describe() for line in portrait.lines(db, claims.read(db, audience), audience)]
