"""Signal, as signal-export writes it. Its lines are shaped like WhatsApp's, and its quotes and reactions are not."""

from __future__ import annotations

import re
from collections.abc import Iterator

from digital_twin.importers.entries import Item, Options
from digital_twin.importers.files import File
from digital_twin.importers.formats import text_chat
from digital_twin.importers.talk import openings
from digital_twin.importers.talk.layouts import Layout

_OPENING = re.compile(r"\s*\[\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?\] [^\n:]{1,100}:\s")
_LAYOUT = Layout(frozenset({openings.Shape(openings.COLON, "", True)}), frozenset({"Me"}), is_timed=True)


def recognises(file: File) -> bool:
    return (file.suffix == ".md" or "] Me: " in file.head) and bool(_OPENING.match(file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    return text_chat.read_as(_LAYOUT, file, options)
