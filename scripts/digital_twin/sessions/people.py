"""Which names and addresses are one person's. Identities are compared whole, never by substring."""

from __future__ import annotations

import json
import re
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from digital_twin.store import meta
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.kinds import MetaKey

_NAMED_ADDRESS = re.compile(r"(.*?)\s*<([^<>\s]+)>")
_INVISIBLE = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"))


class Person(NamedTuple):
    name: str
    labels: list[str]  # every way in which messages name them, as speaker or recipient
    received: int  # how many messages they wrote
    sent: int  # how many the owner wrote to them


@lru_cache(maxsize=2**16)
def fold(identity: str) -> str:
    """Remove what differs between spellings of one identity: case, spacing, direction marks, a leading @ or ~."""
    plain = unicodedata.normalize("NFKC", identity.translate(_INVISIBLE)).casefold().strip().lstrip("@~")
    if re.fullmatch(r"\+?[\d\s().‐-]{7,}", plain):
        return re.sub(r"[^+\d]", "", plain)
    return " ".join(plain.split())


def handles(label: str) -> set[str]:
    """Return the identities in a speaker's or recipient's label, such as "Tomas Reyes <tomas@reyes.example>"."""
    match = _NAMED_ADDRESS.fullmatch(label)
    parts = match.groups() if match else (label,)
    return {fold(part) for part in parts if part}


def owner_aliases(db: sqlite3.Connection) -> list[str]:
    name = meta.owner_name(db)
    aliases: list[str] = meta.get(db, MetaKey.OWNER_ALIASES, [])
    return [name, *aliases] if name else aliases


def add_owner_aliases(db: sqlite3.Connection, aliases: Iterable[str]) -> None:
    meta.put(db, MetaKey.OWNER_ALIASES, _distinct([*meta.get(db, MetaKey.OWNER_ALIASES, []), *aliases]))


def groups(db: sqlite3.Connection) -> list[list[str]]:
    """Return the identities that the owner has merged; the first of each group names the person."""
    merged: list[list[str]] = meta.get(db, MetaKey.PEOPLE, [])
    return merged


def same_person(db: sqlite3.Connection, name: str) -> set[str]:
    """Return every folded identity that is known to be that person's."""
    known = handles(name)
    for group in [owner_aliases(db), *groups(db)]:
        if known & (folded := set(map(fold, group))):
            known |= folded
    return known


def merge(db: sqlite3.Connection, names: list[str]) -> list[str]:
    """Make one person of the names and of every group that holds one of them. Returns the new group."""
    folded = set(map(fold, names))
    joined = [group for group in groups(db) if folded & set(map(fold, group))]
    merged = _distinct([*names, *(name for group in joined for name in group)])
    meta.put(db, MetaKey.PEOPLE, [merged, *(group for group in groups(db) if group not in joined)])
    return merged


def drop(db: sqlite3.Connection, name: str) -> bool:
    """Take an identity out of the owner's aliases and out of every group. False if it was in none."""
    before = [meta.get(db, MetaKey.OWNER_ALIASES, []), *groups(db)]
    aliases, *rest = after = [[each for each in group if fold(each) != fold(name)] for group in before]
    meta.put(db, MetaKey.OWNER_ALIASES, aliases)
    meta.put(db, MetaKey.PEOPLE, [group for group in rest if len(group) > 1])
    return after != before


def correspondents(db: sqlite3.Connection, audience: Audience = PUBLIC) -> list[Person]:
    """Return everyone who wrote, or was written to by the owner, most messages first."""
    heard = db.execute(
        f"SELECT speaker, count(*) FROM messages WHERE source_id IS NOT NULL AND NOT own AND {audience.sql()}"
        " AND kind IN ('chat', 'mail', 'speech') AND speaker != 'assistant' GROUP BY speaker"
    ).fetchall()
    addressed = db.execute(
        "SELECT recipients, count(*) FROM messages"
        f" WHERE (own OR speaker = 'assistant') AND {audience.sql()} AND recipients IS NOT NULL GROUP BY 1"
    ).fetchall()
    named = {fold(identity): group[0] for group in groups(db) for identity in group}
    labels: dict[str, set[str]] = {}
    received: Counter[str] = Counter()
    sent: Counter[str] = Counter()
    counts = [(received, label, count) for label, count in heard]
    counts += [(sent, label, count) for listed, count in addressed for label in json.loads(listed)]
    for counter, label, count in counts:
        # An address tells people apart where a display name does not.
        address = _NAMED_ADDRESS.fullmatch(label)
        own_key = fold(address[2] if address else label)
        person = next((named[handle] for handle in [own_key, *sorted(handles(label))] if handle in named), own_key)
        labels.setdefault(person, set()).add(label)
        counter[person] += count
    ranked = sorted(labels, key=lambda person: (-received[person] - sent[person], person))
    everyone = []
    for person in ranked:
        their_labels = sorted(labels[person])
        name = person if fold(person) in named else max(their_labels, key=len)
        everyone.append(Person(name, their_labels, received[person], sent[person]))
    return everyone


def _distinct(identities: list[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for identity in identities:
        firsts.setdefault(fold(identity), identity)
    return list(firsts.values())
