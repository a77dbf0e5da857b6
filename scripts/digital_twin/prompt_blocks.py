"""Split a prompt into what was typed, what was pasted, and what the client put there by itself."""

from __future__ import annotations

import re

TYPED = "typed"
PASTED = "pasted"
MARKUP = "markup"  # an unknown block at either end, which may be a newer client's or the owner's own
CLIENT = "client"

_PASTE = "pasted_content"
# Clients' tags have a dash or an underscore in their names, unlike the HTML that someone may ask about.
_TAG = r"<(/?)([a-z]+[-_][a-z0-9_-]{1,60}|terminal(?= name=|>)|browser(?= tab|>))(?: [^<>\n]{0,1000})?/?>"
_CLIENT_PREFIXES = ("ide_", "local-command-")
_CLIENT_NAMES = """
    system-reminder task-notification scheduled-task user-prompt-submit-hook session-start-hook browser_instruction
    command-name command-message command-args bash-input bash-stdout bash-stderr user-memory-input teammate-message
    hook_context session_context untrusted_context
    environment_context user_instructions user_shell_command turn_aborted in-app-browser-context system_reminder
"""
_PLACEHOLDER = r"\[(?:Image|Pasted text) #\d+[^\]\n]{0,30}\]"
# Codex's editor extension marks its context with headings instead of tags.
_CODEX_CONTEXT = ("# Context from my IDE setup:", "# Files mentioned by the user:", "# Selected text:")
_CODEX_REQUESTS = ("\n## My request for Codex:", "\n## My request:")
_INVISIBLE_YET_PRINTABLE = "\u034f\u115f\u1160\u2800\u3164\ufe0e\ufe0f\uffa0\ufffc"


def split(text: str) -> list[tuple[str, str]]:
    """Return the prompt's parts in order, each with its kind. The hook and the importer both read prompts so."""
    parts = []
    for kind, part in _split_at_tags(text) if "<" in text else [(TYPED, text)]:
        if kind == TYPED and "[" in part and " #" in part:
            parts.append((kind, re.sub(_PLACEHOLDER, "", part)))
        else:
            parts.append((kind, part))
    return _without_codex_context([(kind, part) for kind, part in parts if part.strip()])


def is_invisible(character: str) -> bool:
    """Return whether it leaves no ink, as spaces, direction marks and joiners do not."""
    return character == " " or not character.isprintable() or character in _INVISIBLE_YET_PRINTABLE


def first_visible(text: str, start: int = 0) -> int:
    """Return the position of the first visible character from `start` on, or the text's length."""
    while start < len(text) and is_invisible(text[start]):
        start += 1
    return start


def _split_at_tags(text: str) -> list[tuple[str, str]]:
    tags = list(re.finditer(_TAG, text))
    closings = _closing_tags(text, tags)
    parts: list[tuple[str, str]] = []
    position, visible, nothing_typed, text_end = 0, first_visible(text), True, len(text.rstrip())
    for tag in tags:
        start, name = tag.start(), tag[2]
        if start < position or tag[1]:
            continue
        closing = closings.get(start)
        end = closing.end() if closing else len(text)
        stands_apart = start == visible or text[start - 1] == "\n"
        is_at_edge = (nothing_typed and start == visible) or (stands_apart and end == text_end)
        # A block whose closing tag is missing runs to the end: doubtful words are not the owner's.
        if tag[0].startswith(f'<{_PASTE} id="'):
            block = (PASTED, text[tag.end() : closing.start() if closing else end].strip("\r\n"))
        elif _is_clients(tag) and (stands_apart or (closing and text[start - 1] != "`")):
            if not closing and text.startswith(" ", tag.end()):
                continue  # a sentence about the tag
            block = (CLIENT, text[start:end])
        elif closing and is_at_edge and not name.isalpha():
            block = (MARKUP, text[start:end])
        else:
            continue
        if start != visible:
            parts.append((TYPED, text[position:start]))
            nothing_typed = False
        parts.append(block)
        position, visible = end, first_visible(text, end)
    return [*parts, (TYPED, text[position:])]


def _is_clients(tag: re.Match[str]) -> bool:
    name = tag[2]
    if name.isalpha():
        return " " in tag[0]
    return name.startswith(_CLIENT_PREFIXES) or name in _CLIENT_NAMES.split()


def _closing_tags(text: str, tags: list[re.Match[str]]) -> dict[int, re.Match[str]]:
    """Map each opening tag's position to the tag that closes it.

    Selected text can hold a closing tag of its own, so of several in a row the last one counts, unless a sentence
    merely mentions it.
    """
    closings: dict[int, re.Match[str]] = {}
    nearest: dict[str, re.Match[str]] = {}
    in_a_row: set[str] = set()
    for tag in reversed(tags):
        # A paste's closing tag repeats its id.
        name = tag[0].lstrip("</") if tag[2] == _PASTE else tag[2]
        if tag[0].endswith("/>"):
            closings[tag.start()] = tag
        elif not tag[1]:
            in_a_row.discard(name)
            if name in nearest:
                closings[tag.start()] = nearest[name]
        elif name not in in_a_row:
            nearest[name] = tag
            if tag[2] != _PASTE and text[tag.start() - 1] not in " `'\"":
                in_a_row.add(name)
    return closings


def _without_codex_context(parts: list[tuple[str, str]]) -> list[tuple[str, str]]:
    typed = [index for index, (kind, _) in enumerate(parts) if kind == TYPED]
    if not typed or not parts[typed[0]][1].lstrip().startswith(_CODEX_CONTEXT):
        return parts
    for index in reversed(typed):
        text = parts[index][1]
        context, heading, request = text.rpartition(max(_CODEX_REQUESTS, key=text.rfind))
        if heading:
            return [(CLIENT, context), (TYPED, request), *parts[index + 1 :]]
    return parts
