"""What a prompt came to, for an interface to pass on."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from digital_twin.learning.recording import Kept


class Outcome:
    def __init__(self, *, notice: str = "", context: str = "", refusal: str = "") -> None:
        self.notices = [notice] if notice else []  # for the owner
        self.context = [context] if context else []  # for the agent
        self.refusal = refusal  # the prompt goes no further, and is handed back
        self.report: tuple[str, dict[str, Any]] | None = None  # a named report that answers the prompt
        self.kept: Kept | None = None
