"""A conversation with an AI, saved as text or Markdown by Cursor, SpecStory, a browser extension or by hand."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.importers.assistant_chat import AssistantChat
from digital_twin.importers.entries import BadFile, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.talk import labels, turns

# Programs put their own words under the user's label: notices in tags, skills, expanded commands and summaries.
_NOT_TYPED = re.compile(
    r"^(?:-?<(?P<tag>[a-z]+[-_][\w-]+)[ >].*?(?:</(?P=tag)>|\Z)"
    r"|(?:#{1,6} |Base directory for this skill: |This session is being continued |\[Request interrupted ).*)",
    re.MULTILINE | re.DOTALL,
)


def recognises(file: File) -> bool:
    layout = turns.layout_of(file)
    return layout is not None and layout.is_with_ai


def read(file: File, options: Options) -> Iterator[Item]:
    layout = turns.layout_of(file)
    if layout is None:
        raise BadFile("No line names the user or the assistant.")
    chat = AssistantChat("", file.stem)
    for turn in turns.read(file, layout, options):
        entry, text = chat.turn(None, turn.time), "\n".join(turn.lines)
        if not turn.speaker:
            yield Skipped("heading of an export")
        elif labels.is_a("assistant", turn.speaker):
            yield from chat.answer(entry, text)
        else:
            if not labels.is_prompter(turn.speaker):
                entry = entry._replace(speaker=turn.speaker, own=None)
            yield from chat.prompt(entry, _NOT_TYPED.sub("", text), [each[0] for each in _NOT_TYPED.finditer(text)])
