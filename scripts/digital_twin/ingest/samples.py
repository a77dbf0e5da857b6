"""Pick a few of the messages that an import took as the owner's, so that a mistake is seen at once."""

from __future__ import annotations

from typing import NamedTuple, TypedDict
from zlib import crc32

from digital_twin.sessions.imported import Message
from digital_twin.store.audience import PUBLIC
from digital_twin.text import squeeze

_SHOWN = 5
_OPENING_CHARS = 110
_ENDING_CHARS = 60  # Other people's words are most often at the end.


class Sample(TypedDict):
    format: str
    time: str | None
    text: str


class _Drawn(NamedTuple):
    lot: int
    conversation: str
    sample: Sample


class Samples:
    """Draws one message of each format and rough length. The same import always draws the same ones."""

    def __init__(self) -> None:
        self._drawn: dict[tuple[str, int, int], _Drawn] = {}

    def offer(self, conversation: str, message: Message) -> None:
        """Consider a message. An agent may be reading the report, so a private one is never drawn."""
        if not PUBLIC.allows(message.private):
            return
        format_name = conversation.partition(":")[0]
        lot = crc32(message.uuid.encode(errors="replace"))
        group = (format_name, len(message.text).bit_length(), lot % _SHOWN)
        if group not in self._drawn or lot < self._drawn[group].lot:
            sample = Sample(format=format_name, time=message.written_at, text=_both_ends(message.text))
            self._drawn[group] = _Drawn(lot, conversation, sample)

    def chosen(self) -> list[Sample]:
        """Return a few that differ in format, then in conversation, then in length. The first is of the longest."""
        remaining = sorted(self._drawn, key=lambda group: (-group[1], self._drawn[group].lot))
        chosen: list[tuple[str, int, int]] = []

        def novelty(group: tuple[str, int, int]) -> tuple[bool, bool, int]:
            return (
                all(group[0] != each[0] for each in chosen),
                all(self._drawn[group].conversation != self._drawn[each].conversation for each in chosen),
                min((abs(group[1] - each[1]) for each in chosen), default=0),
            )

        while remaining and len(chosen) < _SHOWN:
            chosen.append(max(remaining, key=novelty))
            text = self._drawn[chosen[-1]].sample["text"]
            remaining = [group for group in remaining if self._drawn[group].sample["text"] != text]
        return [self._drawn[group].sample for group in chosen]


def _both_ends(text: str) -> str:
    words = squeeze(text)
    if len(words) <= _OPENING_CHARS + _ENDING_CHARS:
        return words
    return f"{words[:_OPENING_CHARS].rstrip()} … {words[-_ENDING_CHARS:].lstrip()}"
