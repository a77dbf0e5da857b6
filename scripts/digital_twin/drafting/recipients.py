"""Whom a draft can be for. Contacts who share a name are told apart by their chats."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from typing import NamedTuple

from digital_twin.sessions import people
from digital_twin.sessions.people import Person
from digital_twin.store.audience import PUBLIC

# These programs keep one chat for each contact, so a second chat with the same name may be with someone else.
_CHAT_FOR_EACH_CONTACT = ("whatsapp", "telegram", "messenger", "slack", "discord")


class Recipient(NamedTuple):
    name: str
    labels: list[str]
    messages: int
    chats: list[int] | None = None  # the only conversations that are surely theirs, if they have a namesake
    about: str = ""  # what tells them from that namesake


class _Chat(NamedTuple):
    id: int
    name: str
    label: str  # the contact's
    messages: int
    about: str


def called(db: sqlite3.Connection, person: Person) -> list[Recipient]:
    """Return the one or several contacts who go by a person's labels."""
    chats = _chats_alone_with(db, person)
    merged = {people.fold(name): group[0] for group in people.groups(db) for name in group}
    contacts: dict[str, list[_Chat]] = {}
    for chat in chats:
        name = f"{chat.label} ({chat.name})"
        contacts.setdefault(merged.get(people.fold(name), name), []).append(chat)
    if len(contacts) < 2 or not _may_be_namesakes(chats, is_merged=people.fold(person.name) in merged):
        return [Recipient(person.name, person.labels, person.received + person.sent)]
    return [
        Recipient(
            name, person.labels, sum(chat.messages for chat in own), [chat.id for chat in own], about=own[-1].about
        )
        for name, own in contacts.items()
    ]


def _may_be_namesakes(chats: list[_Chat], *, is_merged: bool) -> bool:
    """A full name in two programs is taken for one person. A lone first name is not, until the owner merges it."""
    places: Counter[tuple[str, str]] = Counter()
    for chat in chats:
        program = chat.name.partition("-")[0] if is_merged or " " in chat.label else ""
        places[people.fold(chat.label), program] += 1
    return max(places.values()) > 1


def _chats_alone_with(db: sqlite3.Connection, person: Person) -> list[_Chat]:
    alone = {json.dumps([label], ensure_ascii=False): label for label in person.labels[:50]}
    places = ",".join("?" * len(alone))
    rows = db.execute(
        "SELECT s.id, s.name, max(CASE WHEN m.own THEN m.recipients END), max(CASE WHEN NOT m.own THEN m.speaker END),"
        " count(*), substr(min(m.written_at), 1, 10), substr(max(m.written_at), 1, 10)"
        f" FROM messages AS m JOIN sessions AS s ON s.id = m.session_id WHERE m.kind = 'chat' AND {PUBLIC.sql('m')}"
        f" AND CASE WHEN m.own THEN m.recipients IN ({places})"
        f" ELSE m.speaker IN ({places}) AND coalesce(m.recipients, '') NOT LIKE '%\", \"%' END GROUP BY s.id",
        (*alone, *alone.values()),
    )
    return [
        _Chat(chat_id, name, speaker or alone[to], count, f"a chat from {first} to {last}")
        for chat_id, name, to, speaker, count, first, last in rows
        if name.partition("-")[0] in _CHAT_FOR_EACH_CONTACT
    ]
