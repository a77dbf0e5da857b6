"""The kinds of writing whose habits are kept apart."""

from __future__ import annotations

from digital_twin.store.kinds import MessageKind

COMMIT = "commit"
REGISTERS = ("chat", "mail", "prose", "speech", COMMIT)

# A kind of message that is not listed, such as a post or what is typed to the twin, is chat.
_OF_KIND = {
    MessageKind.MAIL: "mail",
    MessageKind.PROSE: "prose",
    MessageKind.SAMPLE: "prose",
    MessageKind.SPEECH: "speech",
    MessageKind.COMMIT: COMMIT,
}


def of_kind(kind: str) -> str:
    return _OF_KIND.get(kind, "chat")
