"""Who is reading, and what they may see. Nothing else in the program decides that."""

from __future__ import annotations

import os
from binascii import crc32

from digital_twin.store.kinds import Share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol

    class Claim(Protocol):
        @property
        def id(self) -> int: ...

        @property
        def private(self) -> bool: ...

        @property
        def share(self) -> str: ...

        @property
        def wording(self) -> str: ...

        @property
        def scope(self) -> str | None: ...


_MARK_CHARS = 8
PUBLISHED_SOURCES = """SELECT id FROM sources WHERE instr(options, '"public": true')"""
# These are said whether or not anything was found, since a guest would learn from the difference.
_WITHHELD_FROM_GUEST = (
    "Sensitive matters, other people's affairs and unpublished messages are always withheld from a guest. Where the "
    "twin has nothing, say that you cannot speak to it here, as the owner decides what is shared. Deny nothing."
)
_WITHHELD_AT_WORK = (
    "Personal and sensitive matters and unpublished messages are withheld in this project. The owner can allow them "
    "with `twin connect CLIENT --full`, or one source with `twin sources ID --public on`."
)


class Audience:
    """A reader of the twin. The default sees what any agent of the owner's may see at home."""

    def __init__(
        self,
        *,
        private: bool = False,
        working_only: bool = False,
        sensitive: bool = True,
        cleared: str | None = None,
        simulated: bool = True,
        session_id: int | None = None,
        places: list[int] | None = None,
        drafting: bool = False,
    ) -> None:
        self.private = private  # sees private items
        self.working_only = working_only  # is in another project, and is told only of the working self
        self.sensitive = sensitive  # may be told what is sensitive
        self.cleared = cleared  # for a guest: marks of the only texts that they may be told
        self.simulated = simulated  # is shown what either side said during impersonation
        self.session_id = session_id  # the conversation that it takes part in, whose private messages it has heard
        self.places = places or []  # `place_mark` of each folder that its project lies in
        self.drafting = drafting

    def in_session(self, session_id: int | None) -> Audience:
        return Audience(**{**vars(self), "session_id": session_id})

    def without_simulated(self) -> Audience:
        return Audience(**{**vars(self), "simulated": False})

    def without_private(self) -> Audience:
        return Audience(**{**vars(self), "private": False})

    def for_draft(self) -> Audience:
        """Return it as the writer of a text that is meant to leave the machine."""
        return Audience(**{**vars(self), "private": False, "sensitive": False, "drafting": True})

    @property
    def is_guest(self) -> bool:
        return self.cleared is not None

    @property
    def withheld_note(self) -> str:
        """Return what a reply says of all that this reader is never told; empty for the owner's agent at home."""
        if self.is_guest:
            return _WITHHELD_FROM_GUEST
        return _WITHHELD_AT_WORK if self.working_only else ""

    def allows(self, is_private: bool) -> bool:
        """Whether it may see a row with that mark."""
        return self.private or not is_private

    def allows_claim(self, claim: Claim) -> bool:
        if not self.allows(claim.private):
            return False
        if self.cleared is not None and not _is_cleared(claim.wording, self.cleared):
            return False
        if claim.scope and not self._allows_scope(claim.scope):
            return False
        if self.working_only:
            return claim.share == Share.WORK
        return self.sensitive or claim.share != Share.SENSITIVE

    def _allows_scope(self, scope: str) -> bool:
        """A scope may name a folder or a person, which is no business of a guest's or of another project's."""
        kind, _, name = scope.partition(":")
        if self.is_guest:
            return kind == "writing" and name not in ("code", "commit")
        if self.working_only and kind == "project":
            return place_mark(name) in self.places
        return not self.working_only or kind == "writing" or self.drafting

    def allows_quote(self, quote: str, *, is_example: bool) -> bool:
        """Whether it may read this quote of a claim that it may know. A habit's examples are scraps of any message."""
        if self.cleared is None:
            return not self.working_only
        return not is_example and _is_cleared(quote, self.cleared)

    @property
    def reads_messages(self) -> bool:
        """Whether it may read the owner's unpublished messages, and every quote that claims rest on."""
        return not self.working_only and not self.is_guest

    @property
    def reads_notes(self) -> bool:
        """Whether it may read the knowledge base."""
        return not self.is_guest

    def sql(self, alias: str = "") -> str:
        """Return a condition that holds for the rows that it may see, in any table with a `private` column."""
        # The partial index messages_in_voice is used only for exactly this wording.
        return "1" if self.private else f"NOT {_column(alias)}"

    def withheld_sql(self, alias: str = "") -> str:
        """Return the opposite of `sql`."""
        return "0" if self.private else _column(alias)

    def summary_sql(self) -> str:
        """Return a condition on the sessions whose summary by the agent it may see."""
        return "1" if self.private else "NOT agent_summary_private"

    def searchable_sql(self, alias: str) -> str:
        """Return a condition on the messages that a search may find for it."""
        if self.reads_messages:
            return self.receipts_sql(alias)
        return f"{published_sql(alias)} AND {self.receipts_sql(alias)}"

    def receipts_sql(self, alias: str) -> str:
        """Return a condition on the messages that can bear out a claim for it, whether or not it may read them."""
        standing = f"{self.sql(alias)} AND {stands_sql(alias)}"
        if self.simulated:
            return standing
        return f"{standing} AND {alias}.kind NOT IN ('guest', 'simulation')"

    def quotable_sql(self) -> str:
        """Return a condition on the messages that it may quote: those that it may see, and those that it has heard."""
        return f"({self.sql()} OR session_id = {self._session_sql})"

    def resolvable_sql(self) -> str:
        """Return a condition on the claims that it may build on: those that it may see, and those that it proposed."""
        proposed = f"SELECT observation_id FROM candidates WHERE session_id = {self._session_sql}"
        return f"({self.sql()} OR id IN ({proposed}))"

    @property
    def _session_sql(self) -> str:
        return "NULL" if self.session_id is None else str(int(self.session_id))


PUBLIC = Audience()
OWNER = Audience(private=True)
OTHER_PROJECT = Audience(working_only=True)


def for_guest(cleared: str) -> Audience:
    """Return a guest who may be told the texts of a `clearance`. What is new or reworded since then is withheld."""
    return Audience(sensitive=False, cleared=cleared)


def clearance(texts: Iterable[str]) -> str:
    """Return marks by which the texts are known again. They hold none of their words."""
    return "".join(sorted(set(map(_mark, texts))))


def place_mark(folder: str) -> int:
    return crc32(os.path.normcase(folder).encode(errors="replace"))


def published_sql(alias: str) -> str:
    """Return a condition on the messages of sources that the owner marked as published work."""
    return f"{alias}.source_id IN ({PUBLISHED_SOURCES})"


def with_private(included: bool) -> Audience:
    """Return the audience of a command that takes --private, or of something that is itself private or not."""
    return OWNER if included else PUBLIC


# An answer in the terminal is filed as it was given, with itself as the only receipt.
_REJECTED_ANSWERS = (
    "SELECT said.message_id FROM candidates AS filed"
    " CROSS JOIN observations AS claim ON claim.id = filed.observation_id"
    " CROSS JOIN evidence AS said ON said.observation_id = claim.id"
    " WHERE filed.origin = 'interview' AND claim.status = 'rejected'"
    " AND filed.receipts LIKE '[[' || said.message_id || ',%'"
)


def stands_sql(alias: str) -> str:
    """Return a condition that fails for a message which is nothing but a wording that the owner does not stand by.

    That is a rule or an edit since rejected or edited again, a rejected answer from the terminal interview, or the
    twin's own wording, stored as a confirmation.
    """
    edited_since = (
        "said.quote != claim.value AND EXISTS (SELECT 1 FROM evidence AS edit CROSS JOIN messages AS later"
        " ON later.id = edit.message_id WHERE edit.observation_id = claim.id AND edit.kind = 'owner'"
        " AND later.kind = 'correction' AND later.id > said.message_id)"
    )
    return (
        f"({alias}.id NOT IN ({_REJECTED_ANSWERS})"
        f" AND ({alias}.kind NOT IN ('rule', 'correction', 'choice') OR NOT EXISTS (SELECT 1 FROM evidence AS said"
        f" CROSS JOIN observations AS claim ON claim.id = said.observation_id WHERE said.message_id = {alias}.id"
        f" AND said.kind = 'owner' AND ({alias}.kind = 'choice' OR claim.status = 'rejected' OR {edited_since}))))"
    )


def _is_cleared(text: str, cleared: str) -> bool:
    """Bisect the marks where they lie: to split thousands of them would slow every prompt of a guest's."""
    mark, low, high = _mark(text), 0, len(cleared) // _MARK_CHARS
    while low < high:
        middle = (low + high) // 2
        if cleared[middle * _MARK_CHARS : (middle + 1) * _MARK_CHARS] < mark:
            low = middle + 1
        else:
            high = middle
    return cleared.startswith(mark, low * _MARK_CHARS)


def _mark(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):0{_MARK_CHARS}x}"


def _column(alias: str) -> str:
    return f"{alias}.private" if alias else "private"
