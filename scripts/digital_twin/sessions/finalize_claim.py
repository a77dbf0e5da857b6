"""The claim that lets one process at a time finalize a session, and silences one that stalled."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from digital_twin.errors import ClaimLost
from digital_twin.store import clock
from digital_twin.store.database import writing

TIMEOUT_MINUTES = 2.0


class FinalizeClaim:
    def __init__(self, db: sqlite3.Connection, session_id: int, token: str) -> None:
        self.db = db
        self.session_id = session_id
        self._token = token

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A write transaction that refreshes the heartbeat. Raises ClaimLost, having written nothing."""
        with writing(self.db):
            beat = self.db.execute(
                "UPDATE sessions SET heartbeat_at = ? WHERE id = ? AND claim_token = ?",
                (clock.now(), self.session_id, self._token),
            )
            if not beat.rowcount:
                raise ClaimLost("Another process took over finalizing this session. Nothing more is needed.")
            yield

    def release(self) -> None:
        """Call it inside the last `writing()`, so that the work and the release commit together."""
        self.db.execute("UPDATE sessions SET claim_token = NULL, heartbeat_at = NULL WHERE id = ?", (self.session_id,))


def take(db: sqlite3.Connection, session_id: int, timeout_minutes: float = TIMEOUT_MINUTES) -> FinalizeClaim | None:
    """None while another holder is alive. A heartbeat far in the future was left before the clock was set back."""
    token = os.urandom(16).hex()
    with writing(db):
        taken = db.execute(
            "UPDATE sessions SET claim_token = ?, heartbeat_at = ?"
            " WHERE id = ? AND (claim_token IS NULL OR heartbeat_at <= ? OR heartbeat_at > ?)",
            (token, clock.now(), session_id, clock.now(minutes=-timeout_minutes), clock.now(minutes=TIMEOUT_MINUTES)),
        )
    return FinalizeClaim(db, session_id, token) if taken.rowcount else None
