"""Of the twin's drafts that came back as sent, how many the owner left unchanged.

It is counted afresh from the stored messages, so a second import adds nothing and what is forgotten drops out.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from typing import TypedDict

from digital_twin.calibration.fidelity import Share, share
from digital_twin.drafting import fingerprints
from digital_twin.drafting.fingerprints import Draft, DraftIndex
from digital_twin.sessions.live_message import ASSISTANT
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import MessageKind, TaskKind

_FEW = 20


class SentDrafts(TypedDict):
    checked: int
    sent: int
    unchanged: Share | None
    changed_after_advice: int  # The change may be the agent's, made because the check asked for it.
    note: str


def summary(db: sqlite3.Connection) -> SentDrafts:
    (checked,) = db.execute(
        f"SELECT count(*) FROM tasks WHERE kind = ? AND {PUBLIC.sql()}", (TaskKind.DRAFT,)
    ).fetchone()
    drafts: dict[int, Draft] = {}
    versions: dict[int, list[str]] = {}
    for draft, text in _returned(db) if checked else ():
        if PUBLIC.allows(draft.private):
            drafts[draft.id] = draft
            versions.setdefault(draft.id, []).append(text)
    changed = [
        draft
        for draft in drafts.values()
        # A chat draft may have been sent a line at a time.
        if not any(
            fingerprints.is_unchanged(draft, text) for text in (*versions[draft.id], "\n".join(versions[draft.id]))
        )
    ]
    advised = sum(draft.was_advised for draft in changed)
    return {
        "checked": checked,
        "sent": len(drafts),
        "unchanged": share(len(drafts) - len(changed), len(drafts)),
        "changed_after_advice": advised,
        "note": _note(len(drafts), advised),
    }


def _returned(db: sqlite3.Connection) -> Iterator[tuple[Draft, str]]:
    """Yield each message that the owner sent and that began as a draft, with that draft."""
    index = DraftIndex(db)
    # An import files such a message as the assistant's. In a chat with an assistant, it is the draft itself.
    imported = db.execute(
        "SELECT text, written_at FROM messages WHERE speaker = ? AND source_id IS NOT NULL AND kind != ?"
        f" AND {PUBLIC.sql()} ORDER BY id",
        (ASSISTANT, MessageKind.PROMPT),
    )
    for text, written_at in imported:
        if draft := index.source_of(text, written_at, fingerprints.SHARE_THAT_IS_A_DRAFT):
            yield draft, text
    given = {draft.pasted_as: draft for draft in index if draft.pasted_as is not None}
    for (text,) in db.execute(f"SELECT text FROM messages WHERE kind = ? AND {PUBLIC.sql()}", (MessageKind.PASTED,)):
        if draft := given.get(fingerprints.checksum_of(text)):
            yield draft, text


def _note(sent: int, advised: int) -> str:
    if not sent:
        return "A draft comes back when you import what you sent, or paste it with #mine."
    notes = ["A draft that you dropped or wrote anew is not recognised, so the true share may be lower."]
    if sent < _FEW:
        notes.insert(0, f"Fewer than {_FEW} are too few to go by.")
    if advised:
        notes.append(
            f"In {advised:,} of the changed ones the check had asked for a change, which the agent may have made."
        )
    return " ".join(notes)
