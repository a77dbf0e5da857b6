"""Whether a claim tells of a correspondent's affairs. That the owner has a sister of some name is the owner's own."""

from __future__ import annotations

import json
import re
import sqlite3
from functools import cache
from pathlib import Path

from digital_twin.persona.claims import Claim
from digital_twin.sessions import people
from digital_twin.sessions.names import Names
from digital_twin.store.audience import OWNER

PLACEHOLDERS = {"forwarded", "quoted", "shared", "unknown"}  # speakers whom an export does not name
_COMPANION = re.compile(r"\bwith(?: [A-Z]\w+){1,2}\b(?!['’])")


def names_of_correspondents(db: sqlite3.Connection) -> Names:
    """Return everybody's names but the owner's, those known only from private messages too."""
    owners = set(map(people.fold, people.owner_aliases(db)))
    others = [each for each in people.correspondents(db, OWNER) if owners.isdisjoint(people.handles(each.name))]
    return Names({label for each in others for label in (each.name, *each.labels)} - PLACEHOLDERS, apart_from=owners)


def are_in(claim: Claim, others: Names) -> bool:
    """Return whether the claim is about one of them, beyond who they are to the owner."""
    if claim.is_habit:  # Its trait and context are labels, such as "mail", which is also many an address.
        return others.are_in(claim.value)
    said = f"{claim.value}\n{claim.context or ''}"
    if claim.subject:
        is_about_them = others.are_in(claim.subject) or others.are_in(_COMPANION.sub("", said))
    else:  # Nobody has said what it is about, so its receipt is asked too.
        is_about_them = others.are_in("\n".join([claim.trait, said, claim.quotes[-1]]))
    return is_about_them and not _is_only_a_tie(said, others)


def _is_only_a_tie(text: str, others: Names) -> bool:
    rest = {word for word in re.findall(r"[^\W_]+", text.lower()) if not others.has_word(word)}
    return not rest.isdisjoint(_listed("ties")) and rest <= _listed("ties") | _listed("around_a_tie")


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(" ".join(json.loads(Path(__file__).with_name("tie_words.json").read_bytes())[kind]).split())
