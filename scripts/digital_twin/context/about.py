"""What is known of the owner, by subject: the portrait, one page, and what is sensitive."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TypedDict

from digital_twin.context import correspondent
from digital_twin.errors import TwinError
from digital_twin.persona import claims, pages, portrait, subjects
from digital_twin.persona.claims import Claim
from digital_twin.recall import words
from digital_twin.sessions import people
from digital_twin.sessions.names import Names
from digital_twin.sessions.people import Person
from digital_twin.store import meta
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import Share
from digital_twin.text import clip, squeeze
from digital_twin.today import report
from digital_twin.today.items import Item

_MOST_SUGGESTED = 5
_MOST_MENTIONS = 20
_NAME_CHARS = 300


class NoSuchPageError(TwinError):
    pass


class Subject(TypedDict):
    name: str
    claims: int
    last_seen: str


class Overview(TypedDict):
    owner: str | None
    portrait: list[portrait.LineView]
    subjects: list[Subject]


class Earlier(TypedDict):
    id: int
    value: str
    last_seen: str
    until: str  # when what replaced it was first said


class Entry(TypedDict):
    id: int
    subject: str
    value: str
    context: str | None
    basis: str
    share: str
    private: bool
    last_seen: str
    against: list[int]  # the claims that contradict it
    before: list[Earlier]  # the latest first


class Page(TypedDict):
    subject: str
    claims: list[Entry]  # the newest first
    correspondent: correspondent.Correspondent | None
    mentions: list[Entry]  # the claims on other pages that name that correspondent
    open: dict[str, list[Item]]  # what `twin today` has with that correspondent, by section
    see_also: list[str]


class Sensitive(TypedDict):
    id: int
    subject: str | None  # None for a line of the portrait
    value: str
    why: str


def overview(db: sqlite3.Connection, audience: Audience) -> Overview:
    known = claims.read(db, audience)
    return {
        "owner": meta.owner_name(db),
        "portrait": [line.describe() for line in portrait.lines(db, known, audience)],
        "subjects": subjects_of(known),
    }


def subjects_of(known: Mapping[int, Claim]) -> list[Subject]:
    return [
        {"name": name, "claims": len(members), "last_seen": members[0].last_seen}
        for name, members in pages.by_subject(known.values()).items()
    ]


def page(db: sqlite3.Connection, audience: Audience, name: str) -> Page:
    """Return the page of a subject or a correspondent, by any word for it, or raise with the near ones."""
    name = squeeze(name[:_NAME_CHARS])
    by_subject = pages.by_subject(claims.read(db, audience).values())
    everyone = people.correspondents(db, audience) if audience.reads_messages else []
    subject = subjects.spelled_as(name, by_subject)
    if subject in by_subject:
        found = [subject]
    else:
        called = correspondent.called(db, everyone, name, as_typed=True)
        found = [] if called else _known_by(name, by_subject)
        if not found:
            if not called and correspondent.is_the_owner(db, name):
                raise NoSuchPageError("Every page is about you. `twin about` alone shows your portrait.")
            person = _only_one(called or correspondent.partly_called(db, everyone, name), name, by_subject, everyone)
            return _page_of_person(db, audience, person, everyone, by_subject)
    if len(called := correspondent.called(db, everyone, found[0])) == 1:
        return _page_of_person(db, audience, called[0], everyone, by_subject)
    return {
        "subject": found[0],
        "claims": list(map(entry, by_subject[found[0]])),
        "correspondent": None,
        "mentions": [],
        "open": {},
        "see_also": found[1 : _MOST_SUGGESTED + 1],
    }


def sensitive(db: sqlite3.Connection, audience: Audience) -> list[Sensitive]:
    """Return the current claims that are sensitive, by subject, and then the lines of the portrait that are."""
    known = claims.read(db, audience)
    listed: list[Sensitive] = [
        {"id": each.id, "subject": each.page, "value": each.value, "why": each.why_sensitive}
        for each in sorted(known.values(), key=lambda each: (each.page.casefold(), each.id))
        if each.status == "active" and each.share == Share.SENSITIVE
    ]
    for line in portrait.written(db, known, audience):
        if line.share == Share.SENSITIVE:
            cited = ", ".join(f"#{each}" for each in line.cites if known[each].share == Share.SENSITIVE)
            why = f"it rests on {cited}" if cited else "of its own wording, or your mark"
            listed.append({"id": line.id, "subject": None, "value": line.text, "why": why})
    return listed


def entry(claim: Claim) -> Entry:
    return {
        "id": claim.id,
        "subject": claim.page,
        "value": claim.value,
        "context": claim.context,
        "basis": claim.basis,
        "share": claim.share,
        "private": claim.private,
        "last_seen": claim.last_seen,
        "against": [other.id for kind, other in claim.links if kind == "contradicts"],
        "before": _history(claim),
    }


def _history(claim: Claim) -> list[Earlier]:
    earlier: dict[int, Earlier] = {}
    chain = [claim]
    for newer in chain:
        for older in pages.replaced_by(newer):
            if older.id not in earlier:
                until = newer.evidence[-1].day
                earlier[older.id] = {"id": older.id, "value": older.value, "last_seen": older.last_seen, "until": until}
                chain.append(older)
    return list(earlier.values())


def _known_by(name: str, by_subject: Mapping[str, list[Claim]]) -> list[str]:
    """Return the subjects that have the name's words in their own, and then those with the most claims that do."""
    wanted = words.topic(name, asking=True)
    if not wanted:
        return []
    named = [subject for subject in by_subject if wanted <= words.topic(subject)]
    votes = Counter(
        subject
        for subject, members in by_subject.items()
        for claim in members
        if any(wanted <= words.topic(word) for word in claim.also)
    )
    return list(dict.fromkeys([*sorted(named, key=len), *(subject for subject, _ in votes.most_common())]))


def _only_one(
    meant: Sequence[Person], name: str, by_subject: Mapping[str, list[Claim]], everyone: Sequence[Person]
) -> Person:
    if len(meant) == 1:
        return meant[0]
    if meant:
        raise TwinError(f"Which one? {'; '.join(person.name for person in meant[:10])}")
    names = {each.casefold(): each for each in [*map(correspondent.short_name, everyone), *by_subject]}
    near = [names[each] for each in get_close_matches(name.casefold(), names, _MOST_SUGGESTED, cutoff=0.7)]
    wanted = words.topic(name, asking=True)
    near += [
        subject for subject, members in by_subject.items() if any(wanted & words.topic(each.value) for each in members)
    ]
    listed = ", ".join(list(dict.fromkeys(near))[:_MOST_SUGGESTED])
    hint = f"The nearest: {listed}." if near else "`twin about` lists the subjects, and `twin recall` searches."
    raise NoSuchPageError(f"There is no page on {clip(name, 60)!r}. {hint}")


def _page_of_person(
    db: sqlite3.Connection,
    audience: Audience,
    person: Person,
    everyone: list[Person],
    by_subject: Mapping[str, list[Claim]],
) -> Page:
    theirs = [
        subject
        for subject in by_subject
        if correspondent.called(db, [person], subject) and correspondent.called(db, everyone, subject) == [person]
    ]
    names = Names([person.name, *person.labels], apart_from=people.owner_aliases(db))
    current = [claim for members in by_subject.values() for claim in members]
    current.sort(key=lambda each: (each.last_seen, each.id), reverse=True)
    mentions = [each for each in current if each.page not in theirs and names.are_in(each.value)]
    return {
        "subject": theirs[0] if theirs else correspondent.short_name(person),
        "claims": [entry(each) for each in current if each.page in theirs],
        "correspondent": correspondent.describe(db, audience, person),
        "mentions": list(map(entry, mentions[:_MOST_MENTIONS])),
        "open": report.with_person(db, audience, [person.name, *person.labels]),
        "see_also": [],
    }
