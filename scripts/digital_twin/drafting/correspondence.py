"""One correspondent, and what passed between them and the owner. Nobody else's affairs get through here."""

from __future__ import annotations

import json
import re
import sqlite3
from typing import NamedTuple

from digital_twin.drafting import recipients
from digital_twin.drafting.recipients import Recipient
from digital_twin.persona import affairs, model
from digital_twin.sessions import people, sources
from digital_twin.sessions.names import Names
from digital_twin.sessions.people import Person
from digital_twin.store.audience import OWNER, PUBLIC, Audience, published_sql
from digital_twin.store.kinds import MessageKind, Origin
from digital_twin.voice import wordlists

EXACTLY = "="
_MOST_MESSAGES = 300
_MOST_TO_ANYBODY = 1500
_MOST_MEANT = 10
_ADDRESSED_KINDS = (MessageKind.CHAT, MessageKind.MAIL, MessageKind.SPEECH, MessageKind.SAMPLE, MessageKind.CORRECTION)
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_NAMESAKE = re.compile(r"(.+) \([a-z]+-\d+\)")


class PastMessage(NamedTuple):
    id: int
    kind: str
    text: str
    recipients: str | None  # a JSON list
    written_at: str | None
    session_id: int
    heading: str | None


def matching(db: sqlite3.Connection, everyone: list[Person], name: str, *, shortened: bool = True) -> list[Person]:
    """Return those whom the name could mean. With a leading "=", only the one listed under exactly that name."""
    address = re.search(r"<([^<>]+)>$", name)
    wanted = address[1] if address else name.removeprefix(EXACTLY)
    if name.startswith(EXACTLY) and (listed := [each for each in everyone if each.name == name[1:]]):
        return listed
    known = people.same_person(db, wanted)
    words = set(_WORD.findall(people.fold(wanted)))
    exact = [each for each in everyone if any(known & people.handles(label) for label in each.labels)]
    if "@" in wanted or (exact and len(words) > 1):
        return exact
    words -= wordlists.listed("titles")
    whole = [each for each in everyone if each in exact or (words and words <= _name_words(each))]
    if whole or not shortened or not words:
        return whole
    # "Tom" is taken for Tomas only when nobody is called Tom.
    return [
        each for each in everyone if all(any(name.startswith(word) for name in _name_words(each)) for word in words)
    ]


def meant(db: sqlite3.Connection, everyone: list[Person], name: str) -> list[Recipient]:
    """Return the contacts who are called so. A name that only begins like theirs, or is an initial, means nobody."""
    wanted = name.removeprefix(EXACTLY).strip()
    if namesake := _NAMESAKE.fullmatch(wanted):
        found = matching(db, everyone, namesake[1], shortened=False)
        if chosen := [each for person in found for each in recipients.called(db, person) if each.name == wanted]:
            return chosen
    found = matching(db, everyone, name, shortened=False)
    if name.startswith(EXACTLY) or len(wanted.rstrip(".")) < 2:
        known = people.same_person(db, wanted)
        found = [each for each in found if any(known & people.handles(label) for label in each.labels)]
    return [each for person in found[:_MOST_MEANT] for each in recipients.called(db, person)]


class Correspondence:
    """The messages between the owner and one person, newest first.

    With no `person`, it is that with a stranger. With `before`, later messages do not exist.
    """

    def __init__(self, db: sqlite3.Connection, person: Recipient | None, before: str | None) -> None:
        self._db = db
        self._before = before
        self._labels: list[str] = person.labels[:50] if person else []
        self._chats = person.chats if person else None
        theirs = "1" if self._chats is None else f"session_id IN ({','.join(map(str, self._chats))})"
        quoted = [json.dumps(label, ensure_ascii=False) for label in self._labels]
        # A draft that the owner sent is not their voice, but it is how they last addressed this person.
        to_them = " OR ".join(["0"] + ["instr(recipients, ?)"] * len(quoted))
        sent = self._latest(f"{theirs} AND (own OR speaker = 'assistant') AND ({to_them})", quoted)
        # What went to a group, or only in copy, was written for someone else.
        self.sent = [row for row in sent if set(json.loads(row.recipients or "[]")) <= set(self._labels)] or sent
        self.received = self._latest(
            f"{theirs} AND NOT own AND speaker IN ({','.join('?' * len(quoted))})", self._labels
        )

    def voiced(self, kinds: list[str], *, to_them: bool) -> list[PastMessage]:
        """Return messages fit to show the owner's style, of those kinds: to this person, or to anybody."""
        condition = f"{sources.in_voice(self._db)} AND kind IN ({','.join('?' * len(kinds))})"
        if to_them:
            condition += f" AND id IN ({','.join(str(row.id) for row in self.sent)})"
        return self._latest(condition, kinds, _MOST_TO_ANYBODY)

    def published(self, kinds: list[str]) -> list[PastMessage]:
        """Return messages of those kinds, fit to show the owner's style, that anybody may read."""
        marks = ",".join("?" * len(kinds))
        return self._latest(
            f"{sources.in_voice(self._db)} AND kind IN ({marks}) AND {published_sql('messages')}", kinds
        )

    def may_know(self, claim: model.Observation) -> bool:
        """Whether it has a share, or else was first said to them or to nobody in particular, as in an interview."""
        if claim.is_marked:
            return True
        message_id = claim.evidence[-1].message_id
        row = self._db.execute("SELECT * FROM messages WHERE id = ?", (message_id,)).fetchone()
        if row["kind"] not in _ADDRESSED_KINDS:
            return True
        is_to_their_name = not set(json.loads(row["recipients"] or "[]")).isdisjoint(self._labels)
        return is_to_their_name and (self._chats is None or row["session_id"] in self._chats)

    def last_mail_day(self) -> str | None:
        """Return the day of the newest mail, with anybody, that is not private."""
        (day,) = self._db.execute(
            "SELECT substr(max(written_at), 1, 10) FROM messages"
            f" WHERE kind = 'mail' AND {PUBLIC.sql()} AND (?1 IS NULL OR written_at < ?1)",
            (self._before,),
        ).fetchone()
        return None if day is None else str(day)

    def _latest(self, condition: str, values: list[str], most: int = _MOST_MESSAGES) -> list[PastMessage]:
        rows = self._db.execute(
            "SELECT id, kind, text, recipients, written_at, session_id, heading FROM messages"
            f" WHERE {PUBLIC.sql()} AND {condition} AND (? IS NULL OR written_at < ?)"
            f" ORDER BY written_at DESC, id DESC LIMIT {most}",
            (*values, self._before, self._before),
        )
        return [PastMessage(*row) for row in rows]


def observations_for_recipient(
    claims: list[model.Observation], audience: Audience, others: Names
) -> list[model.Observation]:
    """Return the claims that name no other correspondent.

    Give those of the whole model, since the working self has no quotes, and a quote may be what names someone else.
    """
    return [
        each
        for each in claims
        if each.origin != Origin.MEASURED
        and audience.allows_claim(each)
        and not others.are_in(
            "\n".join([each.subject or "", each.trait, each.value, each.context or "", each.quotes[-1]])
        )
    ]


def names_of_others(db: sqlite3.Connection, person: Recipient | None) -> Names:
    """Return the names of every other correspondent, those known only from private messages too."""
    theirs = set(person.labels if person else ())
    owners = set(map(people.fold, people.owner_aliases(db)))
    others = []
    for each in people.correspondents(db, OWNER):
        is_someone_else = theirs.isdisjoint(each.labels) or (person and person.chats is not None)
        if is_someone_else and owners.isdisjoint(people.handles(each.name)):
            others += [each.name, *each.labels]
    allowed = [*theirs, *owners, person.name] if person else [*owners]
    return Names(set(others) - affairs.PLACEHOLDERS, apart_from=allowed)


def _name_words(person: Person) -> set[str]:
    names = [label.partition("<")[0] or label for label in (person.name, *person.labels)]
    return {word for name in names for word in _WORD.findall(people.fold(name.partition("@")[0]))}
