"""`workspace/inbox/`, where other programs drop files that the owner has not looked at."""

from __future__ import annotations

import os

from digital_twin.importers import walk
from digital_twin.importers.documents import UNKNOWN
from digital_twin.importers.entries import OWNER, PROSE, TABLE, Entry
from digital_twin.store.home import Home


def path(home: Home) -> str:
    return os.path.join(home.workspace, "inbox")


def is_empty(home: Home) -> bool:
    return not os.path.isdir(path(home)) or next(walk.walk(path(home)), None) is None


def holds(home: Home, other: str) -> bool:
    """Say whether a path lies in the inbox, as it is written or through a link."""
    return any(
        os.path.join(resolve(other), "").startswith(os.path.join(resolve(path(home)), ""))
        for resolve in (os.path.abspath, os.path.realpath)
    )


def without_assumed_owner(entry: Entry) -> Entry:
    """Leave it open whose a document is.

    Elsewhere a document that names no author is the owner's. Here it could be anyone's.
    """
    if entry.kind in (PROSE, TABLE) and entry.own:
        speaker = UNKNOWN if entry.speaker == OWNER else entry.speaker
        return entry._replace(own=None, speaker=speaker)
    return entry
