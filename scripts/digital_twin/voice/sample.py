"""A bounded sample of the owner's own messages, and its parts by register and language."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from digital_twin.sessions import sources
from digital_twin.store.audience import PUBLIC
from digital_twin.text import count_words
from digital_twin.voice import language, registers

MESSAGE_CHARS = 2000
FEWEST_MESSAGES = 20

_REGISTER_MESSAGES = 1000
_REGISTER_CHARS = 75_000
_ENOUGH_WORDS = 800  # A few long texts are as good as many short ones.
_SPREAD = 2654435761  # Knuth's multiplier: it shuffles ids, so that a new message displaces at most one other.


class Message(NamedTuple):
    id: int
    register: str
    text: str
    is_whole: bool
    people: str
    language: str = ""


def draw(db: sqlite3.Connection) -> list[Message]:
    """Return a sample that is the same for the same database.

    Each register has its own share, so that chat cannot crowd out mail.
    """
    (highest,) = db.execute("SELECT coalesce(max(id), 1) FROM messages").fetchone()
    kinds = [kind for (kind,) in db.execute(f"SELECT DISTINCT kind FROM messages WHERE voice AND {PUBLIC.sql()}")]
    drawn = []
    for register in registers.REGISTERS:
        its_kinds = [kind for kind in kinds if registers.of_kind(kind) == register]
        drawn += _read(db, register, _first_shuffled(db, its_kinds, highest))
    return drawn


def _first_shuffled(db: sqlite3.Connection, kinds: list[str], highest: int) -> list[int]:
    """Only ids that the shuffle puts near the front are looked up, and the net widens until it holds enough."""
    wanted = 2 * _REGISTER_MESSAGES
    place = f"(id * {_SPREAD} & 0xffffffff)"
    query = (
        f"SELECT id FROM messages INDEXED BY messages_in_voice WHERE kind IN ({','.join('?' * len(kinds))})"
        f" AND {place} < ? AND {sources.in_voice(db)} ORDER BY {place} LIMIT {wanted}"
    )
    front = 2**32 * 4 * wanted // highest
    while kinds:
        ids = [message_id for (message_id,) in db.execute(query, (*kinds, front))]
        if len(ids) == wanted or front >= 2**32:
            return ids
        front *= 8
    return []


def still_holds(db: sqlite3.Connection, messages: Sequence[Message]) -> bool:
    """Whether none has been erased, made private or excluded since it was drawn."""
    ids = ", ".join(str(each.id) for each in messages)
    (left,) = db.execute(f"SELECT count(*) FROM messages WHERE id IN ({ids}) AND {sources.in_voice(db)}").fetchone()
    return bool(left == len(messages))


def with_languages(messages: Sequence[Message]) -> list[Message]:
    """Return the messages with their languages. One that is too short to tell gets its register's main language."""
    found = [each._replace(language=language.detect(each.text)) for each in messages]
    seen = Counter((each.register, each.language) for each in found if each.language)
    main = {register: code for (register, code), _ in reversed(seen.most_common())}
    return [each._replace(language=each.language or main.get(each.register, "")) for each in found]


def is_enough(messages: Sequence[Message]) -> bool:
    return len(messages) >= FEWEST_MESSAGES or sum(count_words(each.text) for each in messages) >= _ENOUGH_WORDS


def closest(messages: Sequence[Message], register: str | None, code: str | None) -> list[Message]:
    """Return those of that register and language, or the nearest wider part that is enough. Language counts most."""
    if register != registers.COMMIT:
        messages = _without_commits(messages)
    for its_register, its_code in ((register, code), (None, code), (register, None)):
        part = [
            each for each in messages if its_register in (None, each.register) and its_code in (None, each.language)
        ]
        if is_enough(part):
            return part
    return list(messages)


def is_outnumbered(part: Sequence[Message], register: str | None) -> bool:
    """Whether other writing drowns out the little that there is of this register, as chat would two formal mails."""
    return 0 < sum(each.register == register for each in part) < len(part) / 2


def parts(messages: Sequence[Message]) -> dict[tuple[str, str], list[Message]]:
    """Group by register and language, largest first. Where no part is enough, the whole is one nameless part."""
    grouped: dict[tuple[str, str], list[Message]] = {}
    for each in messages:
        grouped.setdefault((each.register, each.language), []).append(each)
    enough = {key: part for key, part in sorted(grouped.items(), key=lambda item: -len(item[1])) if is_enough(part)}
    whole = _without_commits(messages)
    if all(register == registers.COMMIT for register, _ in enough) and is_enough(whole):
        return {("", ""): whole, **enough}
    return enough


def _without_commits(messages: Sequence[Message]) -> list[Message]:
    """Leave out commit messages, which never stand in for other writing."""
    return [each for each in messages if each.register != registers.COMMIT]


def _read(db: sqlite3.Connection, register: str, ids: Sequence[int]) -> list[Message]:
    """The same text sent twice counts once."""
    distinct: dict[str, Message] = {}
    room = _REGISTER_CHARS
    for message_id in ids:
        text, people = db.execute(
            "SELECT substr(text, 1, ?), speaker || ' ' || substr(coalesce(recipients, ''), 1, 500)"
            " FROM messages WHERE id = ?",
            (MESSAGE_CHARS + 1, message_id),
        ).fetchone()
        if text.strip() and text not in distinct:
            distinct[text] = Message(message_id, register, text[:MESSAGE_CHARS], len(text) <= MESSAGE_CHARS, people)
            room -= len(text)
        if room <= 0 or len(distinct) == _REGISTER_MESSAGES:
            break
    return list(distinct.values())
