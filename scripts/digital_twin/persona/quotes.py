"""Find a quote in the owner's own messages, ignoring only white space and the shape of quotation marks."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from digital_twin.store.audience import Audience
from digital_twin.text import count_words, is_unspaced

MIN_WORDS = 3
_QUOTATION_MARKS = "'\"`´‘’‚‛ʼ“”„‟«»‹›「」『』"
_ONE_SHAPE = str.maketrans(dict.fromkeys(_QUOTATION_MARKS, "'"))


class QuoteMatch(NamedTuple):
    message_id: int
    quote: str  # as the owner wrote it, not as the agent copied it
    private: bool
    session_id: int


def find(db: sqlite3.Connection, quote: str, audience: Audience, message_ids: Sequence[int] = ()) -> list[QuoteMatch]:
    """Return those of `message_ids` that hold the quote; without any, the newest message that does."""
    matches = []
    for row in _messages_to_try(db, quote, audience, message_ids):
        span = locate(quote, row["text"])
        if span is not None and count_words(span) >= MIN_WORDS:
            matches.append(QuoteMatch(row["id"], span, bool(row["private"]), row["session_id"]))
            if not message_ids:
                break
    return matches


def find_first(db: sqlite3.Connection, quote: str, audience: Audience, likely: Sequence[int]) -> list[QuoteMatch]:
    """Return one message that holds the quote: the first of the likely ones that does, or else the newest."""
    listed = ",".join(str(int(each)) for each in likely)
    rows = db.execute(f"SELECT id FROM messages WHERE id IN ({listed}) AND instr(text, ?)", (cue(quote),))
    cued = [each for (each,) in rows]
    return (find(db, quote, audience, cued)[:1] if cued else []) or find(db, quote, audience)


def locate(quote: str, text: str) -> str | None:
    """Return the quote as it is in `text`, widened to whole words so that "like it" cannot hide in "dislike it"."""
    wanted = _bare(quote)
    offset = _bare(text).find(wanted)
    if offset < 0 or not wanted:
        return None
    positions = [index for index, character in enumerate(text) if not character.isspace()]
    start, end = positions[offset], positions[offset + len(wanted) - 1] + 1
    while start > 0 and _is_letter(text[start - 1]) and _is_letter(text[start]):
        start -= 1
    while end < len(text) and _is_letter(text[end - 1]) and _is_letter(text[end]):
        end += 1
    return text[start:end]


def _messages_to_try(
    db: sqlite3.Connection, quote: str, audience: Audience, message_ids: Sequence[int]
) -> Iterator[sqlite3.Row]:
    select = f"SELECT id, text, private, session_id FROM messages WHERE own AND {audience.quotable_sql()}"
    if message_ids:
        for message_id in dict.fromkeys(message_ids):
            yield from db.execute(f"{select} AND id = ?", (message_id,))
        return
    yield from db.execute(f"{select} AND session_id = ? ORDER BY id DESC", (audience.session_id,))
    yield from db.execute(f"{select} AND instr(text, ?) ORDER BY id DESC", (cue(quote),))


def cue(quote: str) -> str:
    """A piece that a message must hold unchanged, so that SQLite can pass over the rest."""
    longest = max(re.split(r"[\s']+", quote.translate(_ONE_SHAPE)), key=len)
    return next(filter(is_unspaced, longest), longest)


def _bare(text: str) -> str:
    return "".join(text.translate(_ONE_SHAPE).split())


def _is_letter(character: str) -> bool:
    return character.isalnum() and not is_unspaced(character)
