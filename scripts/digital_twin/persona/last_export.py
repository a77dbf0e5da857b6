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
    from typing import Any

MODEL_FILES = ("personality.json", "confidence.json", "gaps.json")
DIGEST_CHARS = 6000
WORKING_DIGEST_CHARS = 2500


def current_digest(home: Home, db: sqlite3.Connection) -> dict[str, Any] | None:
    """Return the digest kept by the last export, if that export still holds."""
    last = meta.get(db, MetaKey.EXPORT, {})
    holds = (last.get("revision"), last.get("day"), last.get("version")) == (
        meta.revision(db),
        clock.today().isoformat(),
        __version__,
    )
    if holds and all(os.path.exists(os.path.join(home.model, name)) for name in MODEL_FILES):
        return dict(last["digest"])
    return None
