"""Know a stored message again although redaction, which improves between releases, now treats its text differently."""

from __future__ import annotations

import re
import sqlite3

from digital_twin.sessions import imported
from digital_twin.sessions.imported import Message

_MARK = "[REDACTED:"
REDACTION = re.compile(r"\[REDACTED:[^\]]*\]")


class EarlierRedactions:
    """Looks through one stored conversation, whose messages are known by their words."""

    def __init__(self, db: sqlite3.Connection, key: str) -> None:
        self._db = db
        self._key = key
        self._redacted: dict[str, dict[str, str]] = {}
        for uuid, text in imported.holding(db, key, _MARK):
            self._redacted.setdefault(_minute(uuid), {})[uuid] = text
        self._taken: set[str] = set()

    def uuid_of(self, message: Message) -> str:
        """Return the UUID under which the message is stored, or else its own."""
        minute = _minute(message.uuid)
        stored = self._redacted.get(minute, {})
        if _MARK in message.text:
            stored = dict(imported.holding(self._db, self._key, "", minute))
        if message.uuid not in stored:
            for uuid, text in stored.items():
                if uuid not in self._taken and (_covers(text, message.text) or _covers(message.text, text)):
                    self._taken.add(uuid)
                    return uuid
        self._taken.add(message.uuid)
        return message.uuid


def _minute(uuid: str) -> str:
    return uuid.partition("#")[0][: len("YYYY-MM-DDTHH:MM")]


def _covers(redacted: str, other: str) -> bool:
    """Return whether a text is the other one with some stretches redacted. Equal texts are matched elsewhere."""
    first, *rest = REDACTION.split(redacted)
    if not rest or redacted == other or not other.startswith(first) or not (first + "".join(rest)).strip():
        return False
    place = len(first)
    for part in rest[:-1]:
        place = other.find(part, place)
        if place < 0:
            return False
        place += len(part)
    return other[place:].endswith(rest[-1])
