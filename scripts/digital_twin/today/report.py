"""Everything that is open on a day, for any interface. Guests and other projects get none of it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import TypedDict

from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.sessions.caller import Caller
from digital_twin.store import audit, meta
from digital_twin.store.audience import PUBLIC, Audience
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import MetaKey, TaskKind, TaskStatus
from digital_twin.tasks import task_table
from digital_twin.text import clip
from digital_twin.today import freshness, promises, scheduled, timeline
from digital_twin.today.items import ASKED, AWAITED, DAYS_LISTED, EVENTS, PROMISED, SECTIONS, TASKS, Item, Matter
from digital_twin.today.timeline import Identities
from digital_twin.today.unanswered import Exchanges

ON_A_SCREEN = 5  # items of each section
_ONE_SIDED = "Most of this mail is your own, so replies may be missing, and your own questions are not listed."


class Today(TypedDict):
    day: str
    waiting_on_you: list[Item]
    promised: list[Item]
    waiting_for: list[Item]
    events: list[Item]
    due: list[Item]
    not_shown: dict[str, int]  # by section: what did not fit
    dismissed: list[Item]
    lapsed_promises: int  # never seen kept, but too long past to list
    sources: list[freshness.Source]
    caution: str | None


class _Survey:
    """All that is open on a day or will be listed after it, whoever may see it."""

    def __init__(self, db: sqlite3.Connection, day: date) -> None:
        self.day = day
        self.turns = timeline.turns_until(db, day)
        exchanges = Exchanges(db, self.turns, day)
        self.lacks_received_mail = exchanges.lacks_received_mail
        promised = [
            each._replace(in_touch_since=each.message and exchanges.last_word(each.message, own=True))
            for each in promises.open_on(db, day)
        ]
        # The nearest due day first, past or to come.
        promised.sort(key=lambda each: abs((date.fromisoformat(each.due) - day).days) if each.due else DAYS_LISTED)
        unanswered = sorted(exchanges.unanswered(), key=lambda each: each.in_touch_since is not None)
        self.matters = [*unanswered, *promised, *scheduled.events(db, day), *scheduled.due_tasks(db, day)]
        self.dismissed = {row.fingerprint for row in task_table.find(db, kind=TaskKind.DISMISSAL)}

    def seen_by(self, audience: Audience) -> list[Matter]:
        return [each for each in self.matters if not each.message or audience.allows(each.message.private)]

    def is_current(self, matter: Matter) -> bool:
        return matter.first_listed <= self.day <= matter.last_listed


def today(home: Home, audience: Audience, as_of: date | None = None, most: int | None = ON_A_SCREEN) -> Today:
    """Return up to `most` items of each section. With `as_of`, later messages are taken as not yet written."""
    _require_messages(audience)
    with connect(home) as db:
        survey = _Survey(db, as_of or date.today())
        sources = freshness.of_sources(db, audience, survey.turns, survey.day)
        if as_of is None:
            _keep_tally(db, survey)
    seen = survey.seen_by(audience)
    current = [each for each in seen if survey.is_current(each)]
    found: dict[str, list[Item]] = {section: [] for section in (*SECTIONS, "dismissed")}
    for each in current:
        found["dismissed" if each.key in survey.dismissed else each.section].append(each.describe(survey.day))
    lapsed = [each for each in seen if each.section == PROMISED and each.last_listed < survey.day]
    return {
        "day": survey.day.isoformat(),
        "waiting_on_you": found[ASKED][:most],
        "promised": found[PROMISED][:most],
        "waiting_for": found[AWAITED][:most],
        "events": found[EVENTS][:most],
        "due": found[TASKS][:most],
        "not_shown": {name: len(items) - most for name, items in found.items() if most and len(items) > most},
        "dismissed": found["dismissed"][:most],
        "lapsed_promises": sum(each.key not in survey.dismissed for each in lapsed),
        "sources": sources,
        "caution": _caution(sources) or (_ONE_SIDED if survey.lacks_received_mail else None),
    }


def with_person(db: sqlite3.Connection, audience: Audience, labels: Sequence[str]) -> dict[str, list[Item]]:
    """Return what is open with one person today, by section."""
    found: dict[str, list[Item]] = {}
    if audience.reads_messages:
        survey, who = _Survey(db, date.today()), Identities(db)
        for each in survey.seen_by(audience):
            if survey.is_current(each) and each.key not in survey.dismissed and who.of(*each.people) & who.of(*labels):
                found.setdefault(each.section, []).append(each.describe(survey.day))
    return found


def set_dismissed(
    caller: Caller, audience: Audience, ids: Iterable[str], *, dismissed: bool, as_of: date | None = None
) -> list[Item]:
    """Take items off the list or bring them back, and return them. One unknown id changes nothing."""
    _require_messages(audience)
    caller.require_can_store()
    with connect(caller.home) as db:
        survey = _Survey(db, as_of or date.today())
        known = {each.id: each for each in survey.seen_by(audience)}
        named = list(dict.fromkeys(each.strip().lower() for each in ids))
        for each in named or [""]:
            if each not in known:
                raise TwinError(f"There is no item {clip(each, 20)!r} on {survey.day}. `twin today --all` has the ids.")
        with writing(db):
            for each in named:
                _store_dismissal(db, known[each], dismissed)
                audit.note(db, "owner" if caller.is_owner else "agent", "dismiss" if dismissed else "bring back", each)
    refresh_tally(caller.home)
    return [known[each].describe(survey.day) for each in named]


def refresh_tally(home: Home) -> None:
    """Bring the brief's line up to date. What called for that has succeeded, so this never fails."""
    with suppress(TwinError), connect(home) as db:
        _keep_tally(db, _Survey(db, date.today()))


def _require_messages(audience: Audience) -> None:
    if not audience.reads_messages:
        raise TwinError(audience.withheld_note)


def _store_dismissal(db: sqlite3.Connection, matter: Matter, dismissed: bool) -> None:
    """A dismissal hangs on its message or its task, and goes with it."""
    db.execute("DELETE FROM tasks WHERE kind = ? AND fingerprint = ?", (TaskKind.DISMISSAL, matter.key))
    if dismissed:
        task_id = int(matter.id[1:]) if matter.section in (PROMISED, TASKS) else None
        task_table.add(db, TaskKind.DISMISSAL, TaskStatus.DONE, "", fingerprint=matter.key, parent_id=task_id)


def _keep_tally(db: sqlite3.Connection, survey: _Survey) -> None:
    listed = [
        [each.section, each.message.id, each.first_listed.isoformat(), each.last_listed.isoformat()]
        for each in survey.matters
        if each.message and each.last_listed >= survey.day and each.key not in survey.dismissed
    ]
    newest = timeline.read(db, [each.id for each in survey.turns[:100]], PUBLIC.sql("m"))
    tally = {"listed": listed, "until": newest[-1].day.isoformat() if newest else None} if listed else {}
    if tally != meta.get(db, MetaKey.TODAY, {}):
        with suppress(StoreUnavailable), writing(db):  # A locked or full home can still be read from.
            meta.put(db, MetaKey.TODAY, tally)


def _caution(sources: Sequence[freshness.Source]) -> str | None:
    if not sources:
        return "No mail, chat or calendar has been imported. `twin import` brings them in."
    stale = [each for each in sources if each["stale"]]
    if not stale:
        return None
    said = (
        f"Out of date: {', '.join(each['name'] for each in stale)}. Anything asked or answered there since is unknown. "
        "Export again, then run `twin refresh`."
    )
    freshest = sources[0]
    if (freshest["age_days"] or 0) > DAYS_LISTED:
        said += f" `twin today --as-of {freshest['until']}` shows how things stood."
    return said
