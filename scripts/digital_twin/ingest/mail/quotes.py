"""Compare what the owner's replies quote with the mails that are there."""

from __future__ import annotations

import re
import sqlite3
from collections import deque
from collections.abc import Iterator
from itertools import accumulate, groupby

from digital_twin.importers.chat import FORWARDED
from digital_twin.importers.header_runs import ADDRESS, CLOCK, DATE
from digital_twin.importers.signatures import Signatures
from digital_twin.ingest.mail import index
from digital_twin.ingest.mail.index import Mail, letters
from digital_twin.store.ledger import Ledger

_PARAGRAPH_BREAK = re.compile(r"\n\n")
_LOOKED_BACK = 5
_TELLING_LETTERS = 40
_LETTERS_UNDER_ATTRIBUTION = 10


def cut_unmarked(scratch: sqlite3.Connection) -> None:
    """End each of the owner's mails where it goes on with an earlier mail by someone else."""
    mails = index.select(scratch, "WHERE NOT is_quote AND sender != ? ORDER BY conversation, time", FORWARDED)
    for _, thread in groupby(mails, key=lambda mail: mail.conversation):
        openings: deque[str] = deque(maxlen=_LOOKED_BACK)
        for mail in thread:
            if not mail.own and len(mail.opening) >= _LETTERS_UNDER_ATTRIBUTION:
                openings.append(mail.opening)
            elif mail.own and not mail.is_stored:
                (text,) = scratch.execute("SELECT text FROM staged WHERE id = ?", (mail.id,)).fetchone()
                if own := _above_quotation(text, [*openings, *_pasted(scratch, mail, text)]):
                    scratch.execute("UPDATE staged SET text = ? WHERE id = ?", (own, mail.id))


def _pasted(scratch: sqlite3.Connection, mail: Mail, text: str) -> Iterator[str]:
    """Yield the long openings of others' earlier mails, in any thread, with which a paragraph starts."""
    for paragraph in _PARAGRAPH_BREAK.finditer(text):
        opening = index.opening(text[paragraph.end() : paragraph.end() + index.OPENING_WITHIN])
        if len(opening) == index.OPENING_CHARS:
            first = next(index.select(scratch, "WHERE opening = ? ORDER BY time LIMIT 1", opening), None)
            if first and not first.own and not first.is_quote and (first.time or "") <= (mail.time or ""):
                yield opening


def _above_quotation(text: str, openings: list[str]) -> str:
    """Return the words above the first line that starts one of these mails, or nothing if no line does."""
    lines = text.split("\n")
    if len(lines) == 1 or not openings:
        return ""
    spelled = [letters(line) for line in lines]
    whole = "".join(spelled)
    for place, offset in enumerate(accumulate(map(len, spelled[:-1])), 1):
        longest = max((len(each) for each in openings if whole.startswith(each, offset)), default=0)
        if not longest:
            continue
        above, _, last = "\n".join(lines[:place]).rstrip().rpartition("\n")
        if above.strip() and _introduces(last):
            return above.rstrip()
        if longest >= _TELLING_LETTERS:
            return f"{above}\n{last}".strip()
    return ""


def _introduces(line: str) -> bool:
    return line.endswith((":", "：", "--")) or bool(ADDRESS.search(line) or (DATE.search(line) and CLOCK.search(line)))


def keep_missing(scratch: sqlite3.Connection, ledger: Ledger, signatures: Signatures) -> None:
    """Keep a quoted turn only if the owner answered it and it is nowhere else. It goes where its reply goes."""
    for quote in index.select(scratch, "WHERE id > 0 AND is_quote"):
        reply = next(index.select(scratch, "WHERE id = ?", quote.carrier), None)
        is_missing = reply and reply.own and not _is_there(scratch, quote, reply)
        if reply and is_missing and not (ledger and _may_be_forgotten(scratch, quote, reply, ledger, signatures)):
            private = any(each.private for each in index.select(scratch, "WHERE uuid = ?", reply.uuid))
            scratch.execute(
                "UPDATE staged SET conversation = ?, private = ? WHERE id = ?", (reply.conversation, private, quote.id)
            )
            scratch.execute("UPDATE mail SET conversation = ? WHERE id = ?", (reply.conversation, quote.id))
        else:
            scratch.execute("DELETE FROM staged WHERE id = ?", (quote.id,))


def know_originals(db: sqlite3.Connection, scratch: sqlite3.Connection, ledger: Ledger) -> None:
    """Give a mail that arrives after its quotation that quotation's UUID, if that holds all of it or was forgotten."""
    for quote in index.select(scratch, "WHERE is_quote"):
        if not quote.is_stored and not (ledger and ledger.has("uuid", quote.uuid or "")):
            continue
        originals = [each for each in _with_its_words(scratch, quote, quote) if not each.is_quote]
        if any(each.is_stored for each in originals):
            continue
        for original in originals:
            if not original.own and (not quote.is_stored or _text(db, scratch, original) in _text(db, scratch, quote)):
                scratch.execute("UPDATE staged SET uuid = ? WHERE id = ?", (quote.uuid, original.id))


def _text(db: sqlite3.Connection, scratch: sqlite3.Connection, mail: Mail) -> str:
    if mail.is_stored:
        return letters(db.execute("SELECT text FROM messages WHERE id = ?", (-mail.id,)).fetchone()[0])
    return letters(scratch.execute("SELECT text FROM staged WHERE id = ?", (mail.id,)).fetchone()[0])


def _may_be_forgotten(
    scratch: sqlite3.Connection, quote: Mail, reply: Mail, ledger: Ledger, signatures: Signatures
) -> bool:
    """Say whether the reply or its original was forgotten.

    An original without an id cannot be looked up, so a reply that was stored without its quotation stays so.
    """
    (text,) = scratch.execute("SELECT text FROM staged WHERE id = ?", (reply.id,)).fetchone()
    if ledger.has_message(reply.uuid or "", reply.time, signatures.strip(text)):
        return True
    if quote.original:
        return ledger.has("uuid", quote.original)
    return _is_stored(scratch, reply) and not _is_stored(scratch, quote)


def _is_stored(scratch: sqlite3.Connection, mail: Mail) -> bool:
    return any(each.is_stored for each in index.select(scratch, "WHERE uuid = ?", mail.uuid))


def _is_there(scratch: sqlite3.Connection, quote: Mail, reply: Mail) -> bool:
    """Say whether the original is staged or stored, or another reply's quotation of it has been kept."""
    for mail in _with_its_words(scratch, quote, reply):
        if not mail.is_quote or (mail.is_stored and mail.uuid != quote.uuid):
            return True
        if 0 < mail.id < quote.id and scratch.execute("SELECT 1 FROM staged WHERE id = ?", (mail.id,)).fetchone():
            return True
    return False


def _with_its_words(scratch: sqlite3.Connection, quote: Mail, reply: Mail) -> Iterator[Mail]:
    """Yield the mails that a quotation may be of. It may stop early, or go on with a footer that they lack."""
    if named := list(index.select(scratch, "WHERE uuid = ?", quote.original)):
        yield from named
        return
    start = quote.opening[:_TELLING_LETTERS]
    if len(start) == _TELLING_LETTERS:
        alike = index.select(scratch, "WHERE opening >= ?1 AND opening < ?1 || char(1114111) LIMIT 50", start)
        yield from (each for each in alike if each.subject == quote.subject or each.opening == quote.opening)
    before = "WHERE conversation = ? AND time <= ? ORDER BY time DESC LIMIT 50"
    for mail in index.select(scratch, before, reply.conversation, reply.time):
        shorter, longer = sorted((mail.opening, quote.opening), key=len)
        is_alike = shorter == longer or (len(shorter) >= _LETTERS_UNDER_ATTRIBUTION and longer.startswith(shorter))
        if is_alike and shorter and mail.uuid != reply.uuid:
            yield mail
