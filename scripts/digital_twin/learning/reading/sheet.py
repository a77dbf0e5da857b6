"""Lay messages out as plain dated text, up to a size.

Only this module starts a line at the margin. People's further lines are indented, so none can pass for a speaker.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence

from digital_twin.learning.reading.episodes import Message
from digital_twin.store.kinds import MessageKind
from digital_twin.text import clip, squeeze

LEGEND = (
    '"==" opens a conversation or document, "@" a day. "ME:" is the owner, a capital letter is someone else, "+" is '
    "the last speaker's next message, and an indented line goes on with the one above."
)
_NAME_CHARS = 60
_TITLE_CHARS = 100
_NAMED_RECIPIENTS = 3
_KEPT_WITH_THE_ANSWER = 3


class Sheet:
    """The text of one batch, and which messages are on it."""

    def __init__(self, room: int, length: Callable[[str], int], most_own: int) -> None:
        self._size = self._room = room
        self._length = length
        self._most_own = most_own
        self._entries: list[tuple[Message, str]] = []
        self.cut_at: int | None = None  # where the last message breaks off, if it does

    @property
    def text(self) -> str:
        return "".join(entry for _, entry in self._entries)

    @property
    def ids(self) -> list[int]:
        return [message.id for message, _ in self._entries]

    @property
    def own(self) -> int:
        """Return how many of the owner's messages end on it."""
        return sum(bool(message.own) for message, _ in self._entries) - (self.cut_at is not None)

    def add(self, title: str | None, messages: Sequence[Message], read_up_to: Mapping[str, int]) -> bool:
        """Add an episode's messages for as long as they fit, and return whether all did."""
        marks, own, first = _Marks(title), self.own, len(self._entries)
        is_nearly_full = self._room < self._size // 3
        for message in messages:
            if own >= self._most_own and (message.own or message is messages[0]):
                return False
            start = read_up_to.get(str(message.id), 0)
            lead = marks.before(message) + ("…" if start else "")
            entry = _entry(lead, message.text[start:])
            if self._length(entry) > self._room:
                if is_nearly_full:  # The next batch may go to another reader, who should have the episode's start too.
                    del self._entries[first:]
                elif self._room < self._size // 2:
                    self._hold_back_question(first)
                else:
                    self._add_part(message, lead, start)
                return False
            self._entries.append((message, entry))
            self._room -= self._length(entry)
            own += bool(message.own)
        return True

    def _hold_back_question(self, first_of_episode: int) -> None:
        """Leave others' last lines for the next batch, where the owner's answer to them is."""
        least = max(first_of_episode, len(self._entries) - _KEPT_WITH_THE_ANSWER, 1)
        while len(self._entries) > least and not self._entries[-1][0].own:
            self._entries.pop()

    def _add_part(self, message: Message, lead: str, start: int) -> None:
        part = message.text[start : start + self._room]
        while len(part) > 1 and self._length(_entry(lead, f"{part}…")) > self._room:
            part = part[: len(part) * 9 // 10]
        for parting in ("\n", ". ", " "):
            if (end := part.rfind(parting)) > len(part) // 2:
                part = part[: end + len(parting)]
                break
        self._entries.append((message, _entry(lead, f"{part}…")))
        if message.own:
            self.cut_at = start + len(part)


class _Marks:
    """What stands before each message of one episode: whatever has changed since the last."""

    def __init__(self, title: str | None) -> None:
        self._title = title or ""
        self._letters: dict[str, str] = {}
        self._last: Message | None = None
        self._about = ""

    def before(self, message: Message) -> str:
        last, self._last = self._last, message
        lines = [] if last else [f"== {message.kind} {_name(self._title, _TITLE_CHARS)}".rstrip()]
        if last is None or last.day != message.day:
            lines.append(f"@ {message.day or 'undated'}")
        about = self._what_about(message)
        if about and about != self._about:
            self._about = about
            lines.append(f"({about})")
        if not lines and last and (last.own, last.speaker) == (message.own, message.speaker):
            return "+ "
        return "\n".join([*lines, f"{self._speaker(message)}: "])

    def _what_about(self, message: Message) -> str:
        """Return a mail's subject and addressees, or a passage's place in its document."""
        parts = []
        if message.heading and message.heading != self._title and message.kind != MessageKind.COMMIT:
            parts.append(_name(message.heading, _TITLE_CHARS))
        if message.own and message.recipients:
            parts.append("to " + ", ".join(map(_name, json.loads(message.recipients)[:_NAMED_RECIPIENTS])))
        return " ".join(parts)

    def _speaker(self, message: Message) -> str:
        if message.own:
            return "ME"
        if message.speaker in self._letters:
            return self._letters[message.speaker]
        initial = next(filter(str.isalpha, message.speaker.upper()), "X")
        alike = sum(letter[0] == initial for letter in self._letters.values())
        letter = self._letters[message.speaker] = f"{initial}{alike + 1}" if alike else initial
        return f"{letter} ({_name(message.speaker)})"


def _name(text: str, limit: int = _NAME_CHARS) -> str:
    return clip(squeeze(text), limit)


def _entry(lead: str, text: str) -> str:
    return lead + "\n ".join(filter(None, map(squeeze, text.splitlines()))) + "\n"
