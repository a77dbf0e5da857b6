"""Find the stored messages that a file still holds.

If the importers did not yield such a message, they passed it over. Any other has merely vanished from the export.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial

from digital_twin.importers.files import File
from digital_twin.importers.formats.mail import mailboxes
from digital_twin.ingest import wording
from digital_twin.ingest.redacted import REDACTION
from digital_twin.ingest.wording import Run
from digital_twin.sessions.imported import Row
from digital_twin.store.ledger import tokens

_CHARS_AT_A_TIME = 2**20
_MESSAGE_ID = re.compile(r"^message-id:\s*(?:<([^<>]+)>|(.+))", re.IGNORECASE | re.MULTILINE)
_JSON_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|.)")
_EMOJI = re.compile("[\U00010000-\U0010ffff]")  # JSON writes these as two escapes.
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|\]\([^()]*\)|\[\[[^\[\]|]*\||[*`]")
_WORD_BREAK = re.compile(r"</w:p>|<w:(?:br|tab)\b[^<>]*>")


def mail_ids(file: File) -> Iterator[str]:
    return filter(None, map(mail_id, mailboxes.mails(file)))


def mail_id(mail: str) -> str | None:
    found = _MESSAGE_ID.search(mail.partition("\n\n")[0])
    if found is None:
        return None
    return found[1].replace(" ", "") if found[1] else found[2].strip()


class Search:
    """Looks for every word of some messages, in one file after another."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._by_one_run: dict[Run, list[tuple[Row, set[Run]]]] = {}
        self._wanted: set[Run] = set()
        for row in rows:
            lines = REDACTION.sub("\n", _EMOJI.sub("\n", row.text)).split("\n")
            if runs := {run for line in lines for run in wording.runs(tokens(line))}:
                self._by_one_run.setdefault(max(runs, key=len), []).append((row, runs))
                self._wanted |= runs
        self._lengths = set(map(len, self._wanted))

    def held_by(self, file: File) -> Iterator[Row]:
        if not self._wanted:
            return
        seen: set[Run] = set()
        for text in _readings(file):
            words = tokens(text)
            for length in self._lengths:
                seen |= self._wanted.intersection(zip(*(words[start:] for start in range(length))))
        for run in seen:
            yield from (row for row, runs in self._by_one_run.get(run, ()) if runs <= seen)


def _readings(file: File) -> Iterator[str]:
    """Yield the file's text a piece at a time, as it is written and without its markup."""
    if file.suffix == ".docx" and file.archive and (body := file.archive.find("word/document.xml")):
        yield html.unescape(_MARKUP.sub("", _WORD_BREAK.sub(" ", body.read_text())))
    elif file.head:
        with file.open_text() as stream:
            before = ""
            for piece in iter(partial(stream.read, _CHARS_AT_A_TIME), ""):
                text, before = before + piece, piece[-1000:]
                if file.suffix in (".json", ".jsonl", ".js"):
                    yield _JSON_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
                else:
                    yield from {text, *(html.unescape(_MARKUP.sub(gap, text)) for gap in ("", " "))}
