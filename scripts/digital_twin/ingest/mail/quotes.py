"""Compare what the owner's replies quote with the mails that are there."""

from __future__ import annotations

import sqlite3
from collections import deque
from itertools import accumulate, groupby

from digital_twin.importers.chat import FORWARDED
from digital_twin.importers.header_runs import ADDRESS, CLOCK, DATE
from digital_twin.ingest.mail import index
from digital_twin.ingest.mail.index import Mail, letters
from digital_twin.store.ledger import Ledger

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
            elif mail.own and openings and not mail.is_stored:
                (text,) = scratch.execute("SELECT text FROM staged WHERE id = ?", (mail.id,)).fetchone()
                if own := _above_quotation(text, openings):
                    scratch.execute("UPDATE staged SET text = ? WHERE id = ?", (own, mail.id))


def _above_quotation(text: str, openings: deque[str]) -> str:
    """Return the words above the first line that starts one of these mails, or nothing if no line does."""
    lines = text.split("\n")
    if len(lines) == 1:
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


def keep_missing(scratch: sqlite3.Connection, ledger: Ledger) -> None:
    """Keep a quoted turn only if the owner answered it and it is nowhere else. It goes where its reply goes."""
    for quote in index.select(scratch, "WHERE id > 0 AND is_quote"):
        reply = next(index.select(scratch, "WHERE id = ?", quote.carrier), None)
        if reply is None or not reply.own or _is_forgotten(quote, reply, ledger) or _is_there(scratch, quote, reply):
            scratch.execute("DELETE FROM staged WHERE id = ?", (quote.id,))
        else:
            private = any(each.private for each in index.select(scratch, "WHERE uuid = ?", reply.uuid))
            scratch.execute(
                "UPDATE staged SET conversation = ?, private = ? WHERE id = ?", (reply.conversation, private, quote.id)
            )


def _is_forgotten(quote: Mail, reply: Mail, ledger: Ledger) -> bool:
    return bool(ledger) and any(ledger.has("uuid", uuid) for uuid in (quote.original, reply.uuid) if uuid)


def _is_there(scratch: sqlite3.Connection, quote: Mail, reply: Mail) -> bool:
    """Say whether the original is staged or stored, or an earlier reply's quotation of it."""
    if any(index.select(scratch, "WHERE uuid = ?", quote.original)):
        return True
    # A quotation may stop early, or go on with a footer that the original lacks.
    start = quote.opening[:_TELLING_LETTERS]
    if len(start) == _TELLING_LETTERS:
        alike = index.select(scratch, "WHERE opening >= ?1 AND opening < ?1 || char(1114111)", start)
        if any(_stands_for(scratch, each, quote) for each in alike if _is_about_the_same(each, quote)):
            return True
    nearby = index.select(
        scratch, "WHERE conversation = ? AND time <= ? ORDER BY time DESC LIMIT 50", reply.conversation, reply.time
    )
    return any(
        _stands_for(scratch, each, quote)
        for each in nearby
        if each.uuid != reply.uuid
        and each.opening
        and (each.opening.startswith(start) or start.startswith(each.opening))
    )


def _is_about_the_same(mail: Mail, quote: Mail) -> bool:
    return mail.subject == quote.subject or mail.opening == quote.opening


def _stands_for(scratch: sqlite3.Connection, mail: Mail, quote: Mail) -> bool:
    """Say whether a mail with a quotation's words makes it needless. Of several quotations, the first is kept."""
    if not mail.is_quote:
        return True
    if mail.is_stored:
        return mail.uuid != quote.uuid
    return mail.id < quote.id and bool(scratch.execute("SELECT 1 FROM staged WHERE id = ?", (mail.id,)).fetchone())
