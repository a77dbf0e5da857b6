"""Tell apart, in a prompt, what the owner typed, what they pasted, and what a machine sent."""

from __future__ import annotations

from binascii import crc32

from digital_twin import prompt_blocks
from digital_twin.prompt_blocks import CLIENT, MARKUP, PASTED, TYPED, first_visible, is_invisible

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
_HASH_SIGNS = ("#", "＃", "﹟")
_SEPARATORS = ":,.;!?—–，：。、；！？،؛؟"
_LONGEST_NAME = max(map(len, DIRECTIVES))
_LAST_LATIN_LETTER = "\u024f"
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_NOTIFICATION_OPENS = "<task-notification>"
_SCHEDULED_PREFIX_CHARS = 500  # The client shortens a long scheduled prompt when it lists it.


class Prompt:
    def __init__(self, text: str) -> None:
        parts = [(kind, part) for kind, part in prompt_blocks.split(text) if kind != CLIENT]
        typed = "\n".join(part.strip() for kind, part in parts if kind == TYPED).strip()
        named, rest = _split_directives(typed)
        # A guard counts wherever it was plainly meant: missing one would record what was meant to be kept back.
        self.guard = next((name for name in GUARDS if name in named), "")
        self.directive = next((name for name in named if name not in GUARDS), self.guard)
        if parts and parts[0][0] == PASTED and rest and not self.guard:
            self.directive, rest = "", typed
        # #mine claims what comes with it, but not a block that a client may have put in front.
        while self.directive == "mine" and parts[0][0] == MARKUP:
            del parts[0]
        self.typed = rest
        self.pasted = [part for kind, part in parts if kind in (PASTED, MARKUP)]
        self.is_deliberate = self.directive in ("remember", "mine")
        self.is_command = not self.directive and _is_slash_command(rest)


def is_from_machine(text: str, scheduled: list[int]) -> bool:
    """Return whether nobody typed it: it is scheduled, a notification, or nothing but the client's own blocks."""
    if scheduled and checksum(text) in scheduled:
        return True
    parts = prompt_blocks.split(text)
    for kind, part in parts:
        if kind != CLIENT:
            return bool(scheduled) and checksum(part) in scheduled
        if part.startswith(_NOTIFICATION_OPENS):
            return True
    return bool(parts)


def checksum(prompt: str) -> int:
    return crc32(prompt.strip()[:_SCHEDULED_PREFIX_CHARS].encode(errors="replace"))


def _split_directives(typed: str) -> tuple[list[str], str]:
    """The first word, and a second when one of the two is a guard, as in "#remember #private ..."."""
    first, rest = _leading_directive(typed)
    second, after = _leading_directive(rest)
    if first and second and (first in GUARDS or second in GUARDS):
        return [first, second], after
    return [first] if first else [], rest


def _leading_directive(typed: str) -> tuple[str, str]:
    """Return the directive and the text after it. Keyboards add invisible marks and full-width forms unasked."""
    end = first_visible(typed)
    if not typed.startswith(_HASH_SIGNS, end):
        return "", typed
    name, end = "", end + 1
    while name not in DIRECTIVES:
        if end == len(typed) or typed[end].isspace() or len(name) >= _LONGEST_NAME:
            return "", typed
        if not is_invisible(typed[end]):
            name += typed[end].translate(_FROM_FULL_WIDTH).lower()
        end += 1
    if _continues_word(typed[end : end + 10]):
        return "", typed
    rest = typed[end:].removeprefix("-").lstrip(_SEPARATORS)
    return name, rest[first_visible(rest) :]


def _continues_word(after: str) -> bool:
    """Return whether the name goes on, as in #metaphor, #meta-analysis and #dev2. Another script starts a new word."""
    after = after.translate(_FROM_FULL_WIDTH).removeprefix("-")
    letter = after.lstrip("0123456789")[:1]
    if letter.isalpha():
        return letter <= _LAST_LATIN_LETTER
    return after.startswith(tuple("0123456789_'’/"))


def _is_slash_command(typed: str) -> bool:
    """`/review this` is one; `/etc/hosts is broken` is prose."""
    if not typed.startswith("/"):
        return False
    name = typed.split(maxsplit=1)[0][1:]
    return bool(name) and all(character.isalnum() or character in "-_:." for character in name)
