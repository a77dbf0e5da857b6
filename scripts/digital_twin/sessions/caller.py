"""The agent that calls an operation, and what its session allows it to see and to store."""

from __future__ import annotations

import json
import sqlite3

from digital_twin.errors import TwinError
from digital_twin.rules import projects
from digital_twin.sessions import impersonation, messages, session_table, state
from digital_twin.sessions.live_message import new_uuid
from digital_twin.sessions.state import OFF, OPEN, PRIVATE
from digital_twin.store import clock
from digital_twin.store.audience import Audience
from digital_twin.store.home import Home
from digital_twin.store.ledger import Ledger
from digital_twin.store.text_columns import strings_in


class Caller:
    """Whoever calls an operation. Without a session's key, nothing private is given out."""

    def __init__(
        self, home: Home, key: str | None = None, scope: str = "home", agent: str | None = None, folder: str = ""
    ) -> None:
        self.home, self.key = home, key
        self.agent = agent  # the id of a sub-agent within the session
        self.folder = folder  # where it works, outside the home
        self.is_owner = False
        self.state = state.load(home, key) if key else state.State()
        self.state.working_only = scope == "working"
        if scope != "home" and not (key and state.exists(home, key)):
            self.state.paused = state.OUTSIDE  # No hook has said that this project is captured.
        if folder and not self.state.places:
            self.state.places = projects.marks(folder)
        self.adopted_session_keys: set[str] = set()  # keys of the sessions written to for want of its own

    @classmethod
    def owner(cls, home: Home) -> Caller:
        """Return the owner as a caller, for the terminal and the page. It may change more, but sees no more."""
        caller = cls(home)
        caller.is_owner = True
        return caller

    @property
    def audience(self) -> Audience:
        return self.state.audience

    @property
    def is_recorded(self) -> bool:
        return self.state.privacy(self.state.reply) != OFF

    @property
    def stores_private(self) -> bool:
        return self.state.privacy(self.state.reply, deliberate=True) == PRIVATE

    def require_may_call(self, tool: str) -> None:
        if reason := impersonation.refusal(self.state, tool):
            raise TwinError(reason)

    def require_can_store(self) -> None:
        """Raise unless work may be saved. It may from any project, but not from an exchange that is held back."""
        if self.state.privacy(self.state.reply, deliberate=True) != OPEN:
            raise TwinError(
                "This exchange is private or off the record, so its work is not saved. Give it in your reply."
            )

    def refuse_forgotten(self, sent: object) -> None:
        if Ledger(self.home).mentions(strings_in(json.dumps(sent))):
            raise TwinError("This holds something that the owner had the twin forget. Leave that out.")

    def note_drafting(self) -> None:
        """Have the session's later prompts compared with drafts, since a short paste looks like typing."""
        if self.key:
            with state.Editing(self.home, self.key) as session:
                session.drafted = True

    def queue_for_approval(self, task_id: int) -> None:
        """Have the hook show the owner the exact text of that task at the end of the turn."""
        if self.key:
            with state.Editing(self.home, self.key) as session:
                session.awaiting.append(task_id)

    def require_recorded(self) -> None:
        if not self.is_recorded:
            raise TwinError("This exchange is off the record, so nothing from it is stored. Carry on without saving.")
        if self.state.impersonating:
            raise TwinError("Nothing is learned during impersonation, since a guest may be typing.")

    def session_id(self, db: sqlite3.Connection) -> int | None:
        row = session_table.by_key(db, self.key) if self.key else None
        return None if row is None else int(row["id"])

    def session_has_private(self, db: sqlite3.Connection) -> bool:
        """Whether anything in the session was private. A doubt or a topic has no quote, and could come from it."""
        return self.stores_private or messages.any_private(db, self.session_id(db))

    def open_session(self, db: sqlite3.Connection, quoted_session_id: int | None = None) -> int:
        """Return the id of the session that the caller's writes belong to, opening it if need be."""
        key = self.key or session_table.likeliest_key(db, quoted_session_id) or f"agent-{new_uuid()}"
        if not self.key:
            Caller(self.home, key).require_recorded()
            self.adopted_session_keys.add(key)
        return session_table.open_live(db, key, clock.now())
