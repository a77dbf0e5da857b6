"""What `twin_study` does: hand out samples or everything, and take what a reader says about its batch."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from digital_twin.learning import study
from digital_twin.learning.reading import batches
from digital_twin.learning.reading.not_mine import disown
from digital_twin.sessions.caller import Caller


def answer(
    caller: Caller,
    all: bool = False,
    start: bool = False,
    finished: int | None = None,
    not_mine: Sequence[str] = (),
    merge: Sequence[Sequence[int]] = (),
) -> Mapping[str, object]:
    caller.require_recorded()
    if merge or not (all or not_mine or finished is not None):
        return study.next_batch(caller, start, merge)
    reply: dict[str, object] = {"not_mine": disown(caller, not_mine)} if not_mine else {}
    if all:
        return {**reply, **batches.for_agent(caller, start=start, finished=finished)}
    if finished is not None:
        batches.stop_after(caller, finished)
        reply["finished"] = finished
    return reply
