"""Tell apart, in a prompt, what the owner typed, what they pasted, and what a machine sent."""

from __future__ import annotations

from binascii import crc32

# live/directives.py says what each does. The names are here too, since every prompt is checked against them.
DIRECTIVES = frozenset(
    {
        "approve",
        "calibrate",
        "commands",
        "dev",
        "disclosure",
        "end",
        "forget",
        "impersonate",
        "interview",
        "meta",
        "mine",
        "private",
        "reject",
        "remember",
        "reveal",
        "status",
        "study",
    }
)
GUARDS = ("meta", "private")  # the stricter first
REPORTS = frozenset({"commands", "status", "end", "forget"})  # answered by the twin, with no model call
_PASTE_OPENS = '<pasted_content id="'
_NOTIFICATION_OPENS = "<task-notification>"
_SCHEDULED_PREFIX_CHARS = 500  # The client shortens a long scheduled prompt when it lists it.


class Prompt:
    def __init__(self, text: str) -> None:
        typed, self.pasted = _split_pastes(text)
        named, rest = _split_directives(typed)
        # A guard counts wherever it was plainly meant: missing one would record what was meant to be kept back.
        self.guard = next((name for name in GUARDS if name in named), "")
        self.directive = next((name for name in named if name not in GUARDS), self.guard)
        if text.lstrip().startswith(_PASTE_OPENS) and rest and not self.guard:
            self.directive, rest = "", typed
        self.typed = rest
        self.is_deliberate = self.directive in ("remember", "mine")
        self.is_command = not self.directive and _is_slash_command(rest)


def is_from_machine(text: str, scheduled: list[int]) -> bool:
    return text.lstrip().startswith(_NOTIFICATION_OPENS) or (bool(scheduled) and checksum(text) in scheduled)


def checksum(prompt: str) -> int:
    return crc32(prompt.strip()[:_SCHEDULED_PREFIX_CHARS].encode(errors="replace"))


def _split_pastes(text: str) -> tuple[str, list[str]]:
    """A block whose closing tag is missing runs to the end: doubtful words are not the owner's."""
    typed, pasted, position = [], [], 0
    while (start := text.find(_PASTE_OPENS, position)) >= 0 and (tag_end := text.find(">", start)) >= 0:
        closing = "</" + text[start + 1 : tag_end + 1]
        end = text.find(closing, tag_end)
        end = len(text) if end < 0 else end
        typed.append(text[position:start])
        pasted.append(text[tag_end + 1 : end].strip("\r\n"))
        position = end + len(closing)
    typed.append(text[position:])
    return "\n".join(filter(None, map(str.strip, typed))), [block for block in pasted if block.strip()]


def _split_directives(typed: str) -> tuple[list[str], str]:
    """The first word, and a second when one of the two is a guard, as in "#remember #private ..."."""
    first, rest = _leading_directive(typed)
    second, after = _leading_directive(rest)
    if first and second and (first in GUARDS or second in GUARDS):
        return [first, second], after
    return [first] if first else [], rest


def _leading_directive(typed: str) -> tuple[str, str]:
    if not typed.startswith("#"):
        return "", typed
    end = 1
    while end < len(typed) and (typed[end].isalnum() or typed[end] in "_-'’/"):
        end += 1
    name = typed[1:end].lower()
    return (name, typed[end:].lstrip(":,.;!?—–，：").strip()) if name in DIRECTIVES else ("", typed)


def _is_slash_command(typed: str) -> bool:
    """`/review this` is one; `/etc/hosts is broken` is prose."""
    if not typed.startswith("/"):
        return False
    name = typed.split(maxsplit=1)[0][1:]
    return bool(name) and all(character.isalnum() or character in "-_:." for character in name)
