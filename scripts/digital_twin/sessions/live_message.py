"""One live message, as the fallback transcript and the database both receive it."""

from __future__ import annotations

import os

from digital_twin.errors import TwinError
from digital_twin.sessions.redaction import redact
from digital_twin.store import clock
from digital_twin.store.kinds import MessageKind
from digital_twin.text import whole_characters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from digital_twin.foreign_json import Json

MAX_MESSAGE_CHARS = 2_000_000
OWNER = "owner"
ASSISTANT = "assistant"
GUEST = "guest"

# What the owner wrote, as against what they pasted, picked or ran, and the agent's replies.
OWN_KINDS = frozenset({MessageKind.TYPED, MessageKind.SAMPLE, MessageKind.RULE, MessageKind.CORRECTION})


class Record:
    def __init__(self, kind: str, text: str, *, uuid: str, time: str, private: bool, mode: str) -> None:
        self.kind = kind
        self.text = text
        self.uuid = uuid
        self.time = time
        self.private = private
        self.mode = mode

    @classmethod
    def create(cls, kind: str, text: str, *, private: bool, mode: str, uuid: str | None = None) -> Record:
        if len(text) > MAX_MESSAGE_CHARS:
            raise TwinError(f"A message may hold {MAX_MESSAGE_CHARS:,} characters; this has {len(text):,}. Split it.")
        return cls(kind, sanitize(text), uuid=uuid or new_uuid(), time=clock.now(), private=private, mode=mode)

    @classmethod
    def from_json(cls, fields: Json) -> Record:
        kind, text, uuid, time, private, mode = map(fields.__getitem__, _FIELDS)
        return cls(kind, text, uuid=uuid, time=time, private=private, mode=mode)

    @property
    def own(self) -> bool:
        return self.kind in OWN_KINDS

    @property
    def voice(self) -> bool:
        return self.own and self.kind != MessageKind.CORRECTION

    @property
    def speaker(self) -> str:
        if self.kind in (MessageKind.REPLY, MessageKind.SIMULATION):
            return ASSISTANT
        return GUEST if self.kind == MessageKind.GUEST else OWNER


_FIELDS = ("kind", "text", "uuid", "time", "private", "mode")


def sanitize(text: str) -> str:
    """Return the text as it may be stored: in whole characters, and without credentials."""
    return redact(whole_characters(text))


def new_uuid() -> str:
    """Return a random UUID, of version 4. The uuid module takes longer to import than a message takes to store."""
    digits = os.urandom(16).hex()
    variant = "89ab"[int(digits[16], 16) % 4]
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:]}"
