"""After a draft is written: check it, and tell the owner's edits from the twin's wording."""

from __future__ import annotations

from contextlib import suppress

from digital_twin.drafting import edits, fingerprints, unsupported_numbers
from digital_twin.drafting.draft_context import refuse_long
from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.sessions.caller import Caller
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import clock
from digital_twin.store.audience import PUBLIC
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MessageKind
from digital_twin.voice import voice_check
from digital_twin.voice.likeness import Likeness


class _Checked(Likeness):
    unsupported: list[str]  # amounts and dates that the agent was not given


class DraftCheck(_Checked, total=False):
    note: str


def check(
    caller: Caller, draft: str, request: str = "", thread: str = "", to: str = "", register: str | None = None
) -> DraftCheck:
    """Score a draft, list its unsupported figures, and save it so that it is known if it comes back.

    Only its fingerprint, which holds none of its text, is kept off the record and during impersonation, when the draft
    and its recipient may repeat what a guest said.
    """
    refuse_long(draft, request, thread, to)
    if not draft.strip():
        raise TwinError("The draft is empty. Send its text.")
    invented = unsupported_numbers.unsupported(draft, f"{request}\n{thread}")
    likeness = voice_check.check(caller.home, draft, register)
    with connect(caller.home) as db, writing(db):
        fingerprints.save(
            db,
            caller.session_id(db),
            sanitize(draft),
            sanitize(to),
            store_private=caller.stores_private,
            keep_text=caller.is_recorded and not caller.state.impersonating,
            was_advised=bool(invented or likeness["reasons"]),
        )
    caller.note_drafting()
    checked: DraftCheck = {
        "score": likeness["score"],
        "verdict": likeness["verdict"],
        "reasons": likeness["reasons"],
        "basis": likeness["basis"],
        "unsupported": invented[:30],
    }
    if invented:
        checked["note"] = "These are in neither the request nor the thread. Remove them, or ask the owner."
    return checked


def split_owner_edits(home: Home, kind: str, text: str, *, remember: bool) -> tuple[list[tuple[str, str]], str]:
    """Split the owner's text into (kind, text) parts, and say what the agent should know if it began as a draft."""
    with suppress(StoreUnavailable), connect(home, wait=2) as db:
        index = fingerprints.DraftIndex(db)
        draft = index.source_of(text, clock.now(), fingerprints.SHARE_THAT_SHOWS_AN_EDIT)
        if draft is None:
            return [(kind, text)], ""
        parts = [
            (MessageKind.PASTED, text),
            *((MessageKind.CORRECTION, written) for written in index.not_drafted(text)),
        ]
        told = "This began as the twin's draft, so only the owner's changes are evidence."
        if kind == MessageKind.SAMPLE and remember:
            with suppress(StoreUnavailable), writing(db):
                fingerprints.note_sent(db, draft, sanitize(text))
        if not draft.text or not PUBLIC.allows(draft.private):
            return parts, told
        found = edits.compare(draft.text, sanitize(text))
        if remember and (found.changes or found.lessons):
            with suppress(StoreUnavailable), writing(db):
                fingerprints.note_edits(db, draft, found)
        return parts, f"{told} Changed: {'; '.join([*found.lessons, *found.changes]) or 'nothing'}."
    return [(kind, text)], ""
