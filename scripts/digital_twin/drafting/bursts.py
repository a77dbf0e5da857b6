"""Chat as it was sent: messages in quick succession, with nobody else's in between, are one burst."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import NamedTuple

from digital_twin.drafting.correspondence import PastMessage
from digital_twin.store.kinds import MessageKind
from digital_twin.voice.set_phrases import Written

_BURST_PAUSE = timedelta(minutes=5)
_CONVERSATION_PAUSE = timedelta(hours=4)


class Burst(NamedTuple):
    """One or more messages of a chat, oldest first, or one message of another kind."""

    messages: list[PastMessage]
    written: Written

    @property
    def first(self) -> PastMessage:
        return self.messages[0]

    @property
    def text(self) -> str:
        return self.written.text


def of(rows: list[PastMessage]) -> list[Burst]:
    """Return the bursts of the owner's messages, newest first."""
    runs: list[list[PastMessage]] = []
    for row in sorted(rows, key=lambda row: (row.session_id, row.written_at or "", row.id)):
        if runs and abs(row.id - runs[-1][-1].id) == 1 and _follows(runs[-1][-1], row, _BURST_PAUSE):
            runs[-1].append(row)
        else:
            runs.append([row])
    goes_on = [False, *(_follows(run[-1], later[0], _CONVERSATION_PAUSE) for run, later in zip(runs, runs[1:])), False]
    bursts = []
    for place, run in enumerate(runs):
        text = "\n".join(row.text for row in run)
        is_chat = run[0].kind == MessageKind.CHAT
        written = Written(text, run[0].recipients or "", is_chat, not goes_on[place], not goes_on[place + 1])
        bursts.append(Burst(run, written))
    return sorted(bursts, key=lambda burst: (burst.first.written_at or "", burst.first.id), reverse=True)


def _follows(earlier: PastMessage, later: PastMessage, pause: timedelta) -> bool:
    if not (earlier.kind == later.kind == MessageKind.CHAT and earlier.written_at and later.written_at):
        return False
    if (earlier.session_id, earlier.recipients) != (later.session_id, later.recipients):
        return False
    return datetime.fromisoformat(later.written_at[:19]) - datetime.fromisoformat(earlier.written_at[:19]) <= pause
