"""What a prompt came to, for an interface to pass on."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from digital_twin.sessions.live_message import Record

    # It answers the prompt: the name of a view in interfaces/outcome_views.py, and what that view shows.
    Report = tuple[str, object]


class Kept:
    def __init__(self, record: Record, message_id: int | None, *, duplicate: bool = False, warning: str = "") -> None:
        self.record = record
        self.message_id = message_id  # None while only the transcript holds it
        self.duplicate = duplicate
        self.warning = warning


class Outcome:
    def __init__(self, *, notice: str = "", context: str = "", refusal: str = "", report: Report | None = None) -> None:
        self.notices = [notice] if notice else []  # for the owner
        self.context = [context] if context else []  # for the agent
        self.refusal = refusal  # the prompt goes no further, and is handed back
        self.report = report
        self.kept: Kept | None = None
