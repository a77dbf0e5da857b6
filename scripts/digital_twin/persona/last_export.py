"""What the last export of the model left behind. A session start reads it, so this imports little."""

from __future__ import annotations

import os
import sqlite3

from digital_twin import __version__
from digital_twin.store import clock, meta
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from digital_twin.persona.digest import Entry
    from digital_twin.sessions.session_table import LastSession

    class _OwnAccount(TypedDict, total=False):
        about: str  # from identity.md; only a brief has it

    class Identity(_OwnAccount):
        name: str | None
        purpose: str | None

    class Rule(TypedDict):
        id: int
        text: str

    class NextQuestion(TypedDict):
        id: str
        facet: str
        question: str

    class Outline(TypedDict):
        portrait: list[str]
        writing: list[str]
        subjects: list[str]
        pages: dict[str, list[str]]  # claims by subject, a line each
        model: dict[str, list[Entry]]  # claims by dimension, in full

    class WorkingDigest(Outline):
        """What a project outside the home is told."""

        identity: Identity
        rules: list[Rule]
        rules_not_shown: int

    class Interviewing(TypedDict):
        """What a session in the home is told besides."""

        first_conversation: bool
        readiness: float
        strategy: str
        observations: int
        last_session: LastSession | None
        declined_topics: list[str]
        next_questions: list[NextQuestion]

    class Digest(WorkingDigest, Interviewing):
        working: WorkingDigest


MODEL_FILES = ("personality.json", "confidence.json", "gaps.json")
DIGEST_CHARS = 7050
WORKING_DIGEST_CHARS = 2500
MADE_BY = f"{__version__}/5"  # Raise the number when the same database would be exported differently.


def current_digest(home: Home, db: sqlite3.Connection) -> Digest | None:
    """Return the digest kept by the last export, if that export still holds."""
    last = meta.get(db, MetaKey.EXPORT, {})
    holds = (last.get("revision"), last.get("day"), last.get("version")) == (
        meta.revision(db),
        clock.today().isoformat(),
        MADE_BY,
    )
    if holds and all(os.path.exists(os.path.join(home.model, name)) for name in MODEL_FILES):
        digest: Digest = last["digest"]
        return digest
    return None
