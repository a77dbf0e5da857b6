"""A client's session ends. Most that end outside the home stored nothing, so this imports little."""

from __future__ import annotations

from digital_twin.sessions import transcript
from digital_twin.sessions.state import OUTSIDE, Editing, discard, load
from digital_twin.store import files
from digital_twin.store.home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from digital_twin.learning.finalize import FinalizeResult


def end(home: Home, key: str) -> FinalizeResult:
    """Take back what the session was allowed, and finalize it. One that recorded nothing elsewhere leaves no trace."""
    if load(home, key).paused == OUTSIDE and not transcript.read(home, key):
        discard(home, key)
        return {"session": None, "status": "empty", "replayed": 0, "applied": 0, "torn": 0, "learned": []}
    from digital_twin.learning.finalize import finalize
    from digital_twin.learning.reading import leases

    with Editing(home, key) as state:
        state.reset_consent()
        state.ended = True  # If this process is killed, the next start finalizes the session without waiting.
    files.remove_abandoned(home.states)
    result = finalize(home, key)
    leases.release_session(home, key)
    return result
