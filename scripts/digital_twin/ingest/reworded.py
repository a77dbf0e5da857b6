"""Know what was forgotten in another shape: as a copy, cut shorter, quoted in a reply, or parted by speaker.

The ledger knows a message as it was stored, perhaps by an earlier importer. The file still holds the original.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from digital_twin.importers import documents
from digital_twin.importers.entries import CHAT, MAIL, OWNER, PROMPT, PROSE, SPEECH, Entry
from digital_twin.importers.files import File
from digital_twin.importers.formats.mail import mailboxes, mime
from digital_twin.importers.passages import passages
from digital_twin.ingest.mending.still_there import mail_id
from digital_twin.ingest.staging import mail_uuid, short_hash
from digital_twin.ingest.wording import Wording
from digital_twin.sessions.live_message import sanitize
from digital_twin.store.ledger import Ledger, tokens
from digital_twin.text import squeeze

Item = tuple[str, ...]

_OPENING_WORDS = 12
_LINES_TRIED = 100
_TELLING_WORDS = 5  # A shorter mail is known in a quotation only at its end.
_NOTE_FORMATS = {".txt": "plain_text", ".text": "plain_text", "": "plain_text", ".md": "markdown"}
_MAX_NOTE_BYTES = 8 * 2**20
_EMPHASIS = dict.fromkeys(map(ord, "*`"))


class Reworded:
    """Judges the entries of one file, in the order in which they are read.

    What it finds out about forgotten mail is added to `learned`. Once the ledger has that, the files are read again.
    `is_old_home` says that earlier importers may have stored what was forgotten.
    """

    def __init__(self, ledger: Ledger, file: File, learned: set[Item], *, is_old_home: bool) -> None:
        self._ledger = ledger
        self._file = file
        self._learned = learned
        self._is_history_forgotten = False
        self._mails = mailboxes.mails(file) if is_old_home else iter(())

    def was_forgotten(self, entry: Entry) -> bool:
        if not self._ledger:
            return False
        if entry.kind in (CHAT, SPEECH, PROMPT) or (entry.kind == PROSE and entry.speaker != OWNER):
            return self._is_in_forgotten_passage(entry.text)
        if entry.kind != MAIL:
            return False
        if entry.own is False:
            return self._is_history_forgotten or self._quotes_forgotten_mail(entry.text)
        is_forgotten = self._is_forgotten_mail(entry)
        self._is_history_forgotten = is_forgotten or self._has_id(f"{entry.uid}#fwd")
        return is_forgotten

    def _is_forgotten_mail(self, entry: Entry) -> bool:
        words = tokens(entry.text)
        as_copy = ("mail", entry.time or "", entry.address or "", *words)
        if self._ledger.has(*as_copy):
            return True
        was_said = any(self._ledger.has_message("", entry.time, text) for text in self._wordings(entry))
        if not was_said and not self._has_id(entry.uid):
            return False
        self._learned.add(as_copy)
        if words:
            self._learned.add(_as_quoted(words))
        return True

    def _wordings(self, entry: Entry) -> Iterator[str]:
        """Yield a mail's text, and each longer one that it may once have been stored with."""
        yield entry.text
        raw = next((mail for mail in self._mails if mail_id(mail) == entry.uid), None) if entry.uid else None
        if raw is None:
            return
        lines = [line for line in mime.body(mime.parse(raw)).split("\n") if line.strip() and not line.startswith(">")]
        for text in accumulate(lines[:_LINES_TRIED], "{} {}".format):
            if len(text) > len(entry.text):
                yield text

    def _has_id(self, uid: str | None) -> bool:
        return uid is not None and self._ledger.has("uuid", mail_uuid(uid))

    def _quotes_forgotten_mail(self, history: str) -> bool:
        """Return whether a forgotten mail starts at any line."""
        lines = [tokens(line) for line in history.split("\n")]
        words = [word for line in lines for word in line]
        start = 0
        for line in filter(None, lines):
            lengths = range(_TELLING_WORDS, _OPENING_WORDS + 1)
            if any(self._ledger.has(*_as_quoted(words[start : start + length])) for length in lengths):
                return True
            start += len(line)
        return False

    def _is_in_forgotten_passage(self, text: str) -> bool:
        if not self._forgotten_passages:
            return False
        return self._forgotten_wording.holds(text) or any(map(Wording([text]).holds, self._forgotten_passages))

    @cached_property
    def _forgotten_wording(self) -> Wording:
        return Wording(self._forgotten_passages)

    @cached_property
    def _forgotten_passages(self) -> list[str]:
        """Return those that were forgotten while the file was taken for a note."""
        if self._file.suffix not in _NOTE_FORMATS or self._file.size > _MAX_NOTE_BYTES:
            return []
        format_name = _NOTE_FORMATS[self._file.suffix]
        conversation = short_hash(f"{format_name}:{short_hash(self._file.label, 16)}", 5)
        day = documents.day_in(self._file.stem)
        found = []
        for text in _as_a_note(self._file):
            digest = short_hash(f"{format_name} {OWNER} None {text}", 8)
            if self._ledger.has_message(f"#{digest}:{conversation}.1", day, text):
                found.append(text)
        return found


def _as_quoted(words: list[str]) -> Item:
    return ("mail opens with", *words[:_OPENING_WORDS])


def _as_a_note(file: File) -> Iterator[str]:
    body = documents.read_note(file).body
    for text in {body, body.translate(_EMPHASIS)}:
        lines = ("" if line.startswith("#") else line.rstrip() for line in text.split("\n"))
        for passage in passages("\n".join(lines).split("\n\n")):
            yield squeeze(sanitize(passage))
