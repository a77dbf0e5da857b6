"""Where messages came from: the sources that were imported, and the people in them."""

from __future__ import annotations

import sqlite3
from typing import TypedDict

from digital_twin.errors import TwinError
from digital_twin.learning.derived import refresh_derived
from digital_twin.sessions import people, sources
from digital_twin.store import audit
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home

ListedPerson = TypedDict("ListedPerson", {"name": str, "labels": list[str], "from": int, "to": int})


class PeopleReport(TypedDict):
    you: list[str]
    people: list[ListedPerson]


class SourcesReport(TypedDict):
    sources: list[sources.ListedSource]
    voice_exclusions: list[sources.VoiceExclusion]


def list_sources(home: Home) -> SourcesReport:
    with connect(home) as db:
        return {"sources": sources.listing(db), "voice_exclusions": sources.voice_exclusions(db)}


def set_voice(
    home: Home, source_id: int | None, since: str | None, until: str | None, *, on: bool, exactly: bool = False
) -> None:
    if not on and not (source_id or since or until):
        raise TwinError("Say what to keep out of your voice: a source's id, --since or --until.")
    with connect(home) as db:
        if source_id is not None:
            _source(db, source_id)
        with writing(db):
            sources.set_voice(db, source_id, since, until, on, exactly=exactly)
            audit.note(db, "owner", "voice on" if on else "voice off", source_id or "a period")
        refresh_derived(home, db)


def set_public(home: Home, source_id: int | None, *, on: bool) -> None:
    """Mark a source as published work, or take that back."""
    if source_id is None:
        raise TwinError("Say which source, as in `twin sources 3 --public on`. `twin sources` lists them.")
    with connect(home) as db, writing(db):
        source = _source(db, source_id)
        if on:
            sources.require_publishable(home, db, source.path)
        sources.set_option(db, source_id, "public", on)
        audit.note(db, "owner", "public on" if on else "public off", source_id)


def _source(db: sqlite3.Connection, source_id: int) -> sources.Source:
    for source in sources.imported(db):
        if source.id == source_id:
            return source
    raise TwinError(f"There is no source {source_id}. `twin sources` lists them.")


def list_people(home: Home) -> PeopleReport:
    with connect(home) as db:
        listed: list[ListedPerson] = [
            {"name": person.name, "labels": person.labels, "from": person.received, "to": person.sent}
            for person in people.correspondents(db)
        ]
        return {"you": people.owner_aliases(db), "people": listed}


def edit_people(home: Home, *, merge: list[str] | None, me: list[str] | None, drop: str | None) -> None:
    if merge is not None and len(set(map(people.fold, merge)) - {""}) < 2:
        raise TwinError("Merging takes two or more different names or addresses.")
    with connect(home) as db, writing(db):
        if merge and set(map(people.fold, merge)) & set(map(people.fold, people.owner_aliases(db))):
            raise TwinError("One of those is you. Add your own names with --me.")
        if merge:
            people.merge(db, merge)
        if me:
            people.add_owner_aliases(db, filter(people.fold, me))
        if drop and not people.drop(db, drop):
            raise TwinError(f"{drop!r} was neither merged nor given with --me. `twin people` shows what was.")
