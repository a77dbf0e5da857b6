"""The turns of a conversation with an AI, with what the owner pasted kept apart from what they typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from digital_twin.foreign_json import Json
from digital_twin.importers import json_stream, lines
from digital_twin.importers.entries import ASSISTANT, OWNER, PROMPT, Entry, Item, Skipped
from digital_twin.importers.files import File
from digital_twin.prompts import Prompt

PASTED = "pasted"
# A fence that is never closed, like a pasted mail, runs to the end: doubtful words are not the owner's.
_MARKED = re.compile(
    r"""(```|\"\"\"|^[ \t]*~~~)(?s:.*?)(?:(?:^[ \t]*)?\1[`~]*|\Z)"""
    r"|^[ \t]*>(?![_.]<|:[-(]).*\n?"
    r"|^(?:-+ ?(?:Forwarded|Original) message|From: .*\n(?:Sent|To|Date|Subject): |On .{8,200} wrote:$)(?s:.*)",
    re.MULTILINE | re.IGNORECASE,
)
_LONG_FENCE = re.compile(r"(?<!`)(`{4,})(?!`).*?(?:\1|\Z)", re.DOTALL)
_NOT_WORDS = re.compile(r"^\s*\d+[.)]|\W+")
_TELLING_CHARS = 40  # A line this long that repeats the assistant's was copied from it.
_UUID_CHARS = 32


class AssistantChat:
    def __init__(self, conversation: str, title: str | None) -> None:
        self._conversation, self._title = conversation, title
        self._answered: set[int] = set()

    def turn(self, message_id: object, time: str | None) -> Entry:
        """An id that is too short to be unique across exports is only noted."""
        name = str(message_id or "")
        uid = name if len(name) >= _UUID_CHARS else None
        return Entry(PROMPT, OWNER, "", time, True, self._conversation, self._title, uid, name or None)

    def answer(self, turn: Entry, text: str) -> Iterator[Entry]:
        self._answered.update(filter(None, map(_fingerprint, text.split("\n"))))
        if text.strip():
            yield turn._replace(speaker=ASSISTANT, text=text.strip(), own=False)

    def prompt(self, turn: Entry, text: str, pasted: list[str]) -> Iterator[Entry]:
        """`pasted` is what the file itself sets apart, such as attachments."""
        foreign = list(pasted)
        typed: list[str] = []

        def set_aside(match: re.Match[str]) -> str:
            foreign.append(match[0])
            return ""

        for line in _MARKED.sub(set_aside, _LONG_FENCE.sub(set_aside, text.replace("\r\n", "\n"))).split("\n"):
            (foreign if self._answered and _fingerprint(line) in self._answered else typed).append(line)
        if own := "\n".join(typed).strip():
            yield turn._replace(text=own)
        if others := "\n".join(filter(None, map(str.strip, foreign))):
            yield turn._replace(speaker=PASTED, text=others, own=False, uid=turn.uid and f"{turn.uid}/pasted")


def _fingerprint(line: str) -> int | None:
    """Copying from the screen drops the Markdown, so only letters and digits count."""
    words = _NOT_WORDS.sub("", line) if len(line) >= _TELLING_CHARS else ""
    return hash(words) if len(words) >= _TELLING_CHARS else None


def obeying_guards(items: Iterator[Item]) -> Iterator[Item]:
    """Drop each exchange whose prompt starts with #meta, and mark as private each that starts with #private."""
    guard = ""
    for item in items:
        if not isinstance(item, Entry):
            yield item
            continue
        prompt = Prompt(item.text) if item.own else None
        if prompt:
            guard = prompt.guard
        if guard == "meta":
            yield Skipped("off the record")
        elif guard:
            yield item._replace(text=prompt.typed if prompt else item.text, private=True)
        else:
            yield item


def read_conversations(file: File, read_one: Callable[[Json], Iterator[Item]]) -> Iterator[Item]:
    """An export is a list of conversations, such a list under "conversations", or a single one."""
    is_list = re.match(r'\s*(\[|\{[^\[{]*"conversations"\s*:\s*\[)', file.head)
    paths = ["*", "conversations.*"] if is_list else [""]
    for _, conversation in json_stream.values(file, *paths):
        try:
            yield from obeying_guards(read_one(conversation))
        except lines.SHAPE_ERRORS:
            yield lines.MALFORMED
