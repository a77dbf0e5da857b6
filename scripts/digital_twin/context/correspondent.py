"""What a page says of someone the owner writes with: how much, when last, and about what."""

from __future__ import annotations

import json
import re
import sqlite3
from typing import TypedDict

from digital_twin.drafting import correspondence
from digital_twin.recall import session_tags
from digital_twin.sessions import people
from digital_twin.sessions.people import Person
from digital_twin.store.audience import Audience
from digital_twin.text import clip

_RECENT_MESSAGES = 60
_MOST_LABELS = 50
_MOST_THREADS = 3
_EXCERPT_CHARS = 240


class LastMessage(TypedDict):
    id: int
    on: str | None
    text: str


class Correspondent(TypedDict):
    name: str
    labels: list[str]
    sent: int
    received: int
    last_sent: LastMessage | None
    last_received: LastMessage | None
    threads: list[str]  # the subject lines of the latest mail
    topics: list[str]  # the words that recur in the latest messages


def called(db: sqlite3.Connection, everyone: list[Person], name: str, *, as_typed: bool = False) -> list[Person]:
    """Return those who go by the name, whole or as a first name. A subject in lower case is nobody's first name."""
    if listed := [each for each in everyone if name in each.labels]:
        return listed
    known = people.same_person(db, name)
    whole = [each for each in everyone if any(known & people.handles(label) for label in each.labels)]
    if whole or (name.islower() and not as_typed):
        return whole
    wanted = people.fold(name)
    return [each for each in everyone if wanted in (spoken := _spoken_name(each), spoken.partition(" ")[0])]


def partly_called(db: sqlite3.Connection, everyone: list[Person], name: str) -> list[Person]:
    return correspondence.matching(db, everyone, name, shortened=False)


def is_the_owner(db: sqlite3.Connection, name: str) -> bool:
    aliases = [people.fold(each) for each in people.owner_aliases(db)]
    return people.fold(name) in ("me", *aliases, *(each.partition(" ")[0] for each in aliases))


def short_name(person: Person) -> str:
    return person.name.partition("<")[0].strip() or person.name


def _spoken_name(person: Person) -> str:
    """Return their name or, where mail gave none, the words of their address: tomas.reyes@… is "tomas reyes"."""
    name, is_address, _ = people.fold(short_name(person)).lstrip("<").partition("@")
    return " ".join(re.split(r"[._]+", name)) if is_address else name


def describe(db: sqlite3.Connection, audience: Audience, person: Person) -> Correspondent:
    labels = person.labels[:_MOST_LABELS]
    to_them = " OR ".join(["instr(recipients, ?)"] * len(labels))
    quoted = [json.dumps(label, ensure_ascii=False) for label in labels]
    sent = _latest(db, audience, f"(own OR speaker = 'assistant') AND ({to_them})", quoted)
    received = _latest(db, audience, f"NOT own AND speaker IN ({','.join('?' * len(labels))})", labels)
    both = sorted(sent + received, key=lambda row: (row["written_at"] or "", row["id"]), reverse=True)
    threads = dict.fromkeys(clip(row["heading"], 80) for row in both if row["heading"] and row["kind"] == "mail")
    names = " ".join([*labels, *people.owner_aliases(db)])
    return {
        "name": person.name,
        "labels": person.labels,
        "sent": person.sent,
        "received": person.received,
        "last_sent": _first(sent),
        "last_received": _first(received),
        "threads": list(threads)[:_MOST_THREADS],
        "topics": session_tags.recurring([row["text"] for row in both[:_RECENT_MESSAGES]], apart_from=names),
    }


def _latest(db: sqlite3.Connection, audience: Audience, condition: str, values: list[str]) -> list[sqlite3.Row]:
    return db.execute(
        "SELECT id, kind, heading, written_at, substr(text, 1, 2000) AS text FROM messages AS m"
        f" WHERE {condition} AND {audience.searchable_sql('m')} ORDER BY written_at DESC, id DESC LIMIT ?",
        (*values, _RECENT_MESSAGES),
    ).fetchall()


def _first(rows: list[sqlite3.Row]) -> LastMessage | None:
    if not rows:
        return None
    time = rows[0]["written_at"]
    return {"id": rows[0]["id"], "on": time and time[:10], "text": clip(rows[0]["text"], _EXCERPT_CHARS)}
