"""One correspondent, and what passed between them and the owner. Nobody else's affairs get through here."""

from __future__ import annotations

import json
import re
import sqlite3
from collections import Counter
from typing import NamedTuple

from digital_twin.persona import model
from digital_twin.recall import english
from digital_twin.sessions import people, sources
from digital_twin.sessions.people import Person
from digital_twin.store import clock
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.kinds import MessageKind, Origin
from digital_twin.voice import wordlists

EXACTLY = "="
_MOST_MESSAGES = 300
_ADDRESSED_KINDS = (MessageKind.CHAT, MessageKind.MAIL, MessageKind.SPEECH, MessageKind.SAMPLE, MessageKind.CORRECTION)
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_COMMON_WORDS = 150
_COMMON_AUDIENCES = 3
_COMMON_LETTERS = 6


class PastMessage(NamedTuple):
    id: int
    kind: str
    text: str
    recipients: str | None  # a JSON list
    written_at: str | None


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


class Correspondence:
    """The messages between the owner and one person, newest first.

    With no `person`, it is that with a stranger. With `before`, later messages do not exist.
    """

    def __init__(self, db: sqlite3.Connection, person: Person | None, before: str | None) -> None:
        self._db = db
        self._before = before
        self._labels: list[str] = person.labels[:50] if person else []
        quoted = [json.dumps(label, ensure_ascii=False) for label in self._labels]
        # A draft that the owner sent is not their voice, but it is how they last addressed this person.
        to_them = " OR ".join(["0"] + ["instr(recipients, ?)"] * len(quoted))
        sent = self._latest(f"(own OR speaker = 'assistant') AND ({to_them})", quoted)
        # What went to a group, or only in copy, was written for someone else.
        self.sent = [row for row in sent if set(json.loads(row.recipients or "[]")) <= set(self._labels)] or sent
        self.received = self._latest(f"NOT own AND speaker IN ({','.join('?' * len(quoted))})", self._labels)

    def voiced(self, kinds: list[str], *, to_them: bool) -> list[PastMessage]:
        """Return messages fit to show the owner's style, of those kinds: to this person, or to anybody."""
        condition = f"{sources.in_voice(self._db)} AND kind IN ({','.join('?' * len(kinds))})"
        if to_them:
            condition += f" AND id IN ({','.join(str(row.id) for row in self.sent)})"
        return self._latest(condition, kinds)

    def may_know(self, message_id: int) -> bool:
        """Whether it was said to them, or to nobody in particular, as in an interview or a note."""
        row = self._db.execute("SELECT kind, recipients FROM messages WHERE id = ?", (message_id,)).fetchone()
        recipients = set(json.loads(row["recipients"] or "[]"))
        return row["kind"] not in _ADDRESSED_KINDS or not recipients.isdisjoint(self._labels)

    def last_mail_day(self) -> str | None:
        """Return the day of the newest mail, with anybody, that is not private."""
        (day,) = self._db.execute(
            "SELECT substr(max(written_at), 1, 10) FROM messages"
            f" WHERE kind = 'mail' AND {PUBLIC.sql()} AND (?1 IS NULL OR written_at < ?1)",
            (self._before,),
        ).fetchone()
        return None if day is None else str(day)

    def _latest(self, condition: str, values: list[str]) -> list[PastMessage]:
        rows = self._db.execute(
            f"SELECT id, kind, text, recipients, written_at FROM messages WHERE {PUBLIC.sql()} AND {condition}"
            " AND (? IS NULL OR written_at < ?)"
            f" ORDER BY written_at DESC, id DESC LIMIT {_MOST_MESSAGES}",
            (*values, self._before, self._before),
        )
        return [PastMessage(*row) for row in rows]


def observations_for_recipient(
    db: sqlite3.Connection, audience: Audience, everyone: list[Person], person: Person | None
) -> list[model.Observation]:
    """Return the claims that name no other correspondent.

    They come from the whole model, since the working self has no quotes, and a quote may be what names someone else.
    """
    others = names_of_others(everyone, person)
    return [
        each
        for each in model.load(db, clock.today()).active
        if each.origin != Origin.MEASURED
        and audience.allows_claim(each)
        and not mentions(f"{each.trait} {each.value} {each.context} {each.quotes[-1]}", others)
    ]


def names_of_others(everyone: list[Person], person: Person | None) -> set[str]:
    """Return the words by which a fact or a rule would name another correspondent."""
    others = {word for each in everyone if each is not person and each.sent for word in _name_words(each)}
    if person:
        others -= _name_words(person)
    return {word for word in others if len(word) > 2}.difference(english.listed("stop"))


def mentions(text: str, names: set[str]) -> bool:
    return not names.isdisjoint(re.findall(r"[^\W_]+", people.fold(text)))


def masked(rows: list[PastMessage]) -> list[str]:
    """Return the texts with every word blanked but the small ones that the owner uses with everybody."""
    heard = {(word, row.recipients) for row in rows for word in _WORD.findall(row.text[:2000]) if word.islower()}
    audiences = Counter(word for word, _ in sorted(heard, key=str) if len(word) <= _COMMON_LETTERS and word.isascii())
    common = {word for word, count in audiences.most_common(_COMMON_WORDS) if count >= _COMMON_AUDIENCES}
    common = {word for word in common if not any(map(str.isdigit, word))}
    common.update(english.listed("stop"), ("hi", "hey", "dear"))
    common.discard("may")
    hidden = (_WORD.sub(lambda word: word[0] if word[0].lower() in common else "_", row.text[:400]) for row in rows)
    return list(hidden)


def _name_words(person: Person) -> set[str]:
    names = [label.partition("<")[0] or label for label in (person.name, *person.labels)]
    return {word for name in names for word in _WORD.findall(people.fold(name.partition("@")[0]))}
