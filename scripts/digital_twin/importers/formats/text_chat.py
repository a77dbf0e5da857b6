"""A chat or a transcript saved as text or Markdown, in any layout whose turns can be told apart."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from digital_twin.importers import chat
from digital_twin.importers.entries import CHAT, PROSE, SPEECH, BadFile, Entry, Item, Options, OwnerHint
from digital_twin.importers.files import File
from digital_twin.importers.talk import labels, openings, turns
from digital_twin.importers.talk.layouts import Layout

# From the first of these lines on, a message holds what other people did to it.
_REACTIONS = re.compile(r"^\s*(?:\(- .*: .* -\)|(?:Tapbacks|Reactions):)$(?s:.*)", re.MULTILINE)
_ATTACHMENT = re.compile(r"!?\[[^\[\]\n]*\]\(\./media/[^\n]*?\)|^(?:/|~/|attachments/)\S.*\.\w{2,5}$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\[[^\[\]\n]{1,30}\]|☎.*")  # "[Sticker]" or a call, in any language
_TRANSCRIPT = re.compile(r"trans[ck]ri|caption", re.IGNORECASE)
_HEADER_CHARS = 120  # such as "Chat with Tomas, saved on Friday"


def recognises(file: File) -> bool:
    return turns.layout_of(file) is not None


def read(file: File, options: Options) -> Iterator[Item]:
    layout = turns.layout_of(file)
    if layout is None:
        raise BadFile("No line names a speaker.")
    return read_as(layout, file, options)


def read_as(layout: Layout, file: File, options: Options) -> Iterator[Item]:
    blank = Entry(_kind(file, layout, options), chat.UNKNOWN, "", title=file.stem)
    yield from (OwnerHint(name) for name in layout.speakers if labels.is_a("you", name))
    for number, turn in enumerate(turns.read(file, layout, options)):
        said = [line for line in turn.lines if not labels.pattern("notice").fullmatch(line.strip())]
        if (
            number == 0
            and layout.is_timed
            and layout.speakers
            and not turn.speaker
            and sum(map(len, said)) < _HEADER_CHARS
        ):
            said = []
        if len(said) < len(turn.lines):
            yield chat.NOTICE
        if said:
            yield from _items(blank._replace(time=turn.time), turn.speaker, _text(said, layout), layout)


def _kind(file: File, layout: Layout, options: Options) -> str:
    if layout.is_doubtful and {name.casefold() for name in layout.speakers}.isdisjoint(
        map(str.casefold, options.names)
    ):
        return PROSE  # It may be a note after all. As prose it is context, until --mine says otherwise.
    is_transcript = layout.is_recording or _TRANSCRIPT.search(f"{file.stem} {file.head[:300]}")
    return SPEECH if is_transcript else CHAT


def _items(entry: Entry, speaker: str, text: str, layout: Layout) -> Iterator[Item]:
    if not text or _PLACEHOLDER.fullmatch(text) or text in labels.phrases("placeholder"):
        yield chat.NO_TEXT
    elif speaker:
        own = True if labels.is_a("me", speaker) else None
        yield from chat.without_quotes(entry._replace(speaker=speaker, text=text, own=own))
    else:
        # Among named speakers, a nameless one is nobody that --me could mean.
        yield entry._replace(text=text, own=False if layout.speakers and entry.kind != PROSE else None)


def _text(lines: list[str], layout: Layout) -> str:
    text = "\n".join(lines)
    if lines[0].startswith(("\t", " ")):
        text = textwrap.dedent(text)
    text = _ATTACHMENT.sub("", _REACTIONS.sub("", text)).strip()
    is_tabbed = any(shape.frame == openings.TAB for shape in layout.shapes)
    if is_tabbed and "\n" in text and text[0] == text[-1] == '"':  # as a spreadsheet quotes a cell
        return text[1:-1].replace('""', '"')
    return text
