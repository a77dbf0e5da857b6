"""Findings kept as observations, with real messages as their evidence."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Sequence

from digital_twin.persona import observations
from digital_twin.persona.observations import ObservationFields
from digital_twin.store import meta
from digital_twin.store.database import reading, writing
from digital_twin.store.home import Home
from digital_twin.store.kinds import Basis, MetaKey, Origin
from digital_twin.voice import habit_text, language, overruled, sample

_METHOD = 1  # Raise it when the same messages would be measured differently.

MeasuredHabits = dict[ObservationFields, list[tuple[int, str]]]


def measure(home: Home, db: sqlite3.Connection) -> None:
    """Bring the measured observations up to date. Call it outside a transaction."""
    while True:
        with reading(db):
            messages = overruled.standing_sample(db)
            if is_current(db, messages):
                return
            verdicts = overruled.Verdicts(home, db)
        habits = _measure_habits(messages, verdicts)
        with writing(db):
            if sample.still_holds(db, messages):
                _store(db, habits, stamp(messages))
                return


def mark_outdated(db: sqlite3.Connection) -> None:
    """Have the habits counted again although the messages are the same, as when one was left out of the last count."""
    meta.put(db, MetaKey.VOICE_MEASURED, "")


def stamp(messages: Sequence[sample.Message]) -> str:
    """Return a fingerprint of the sample. It is of ids and lengths, so that nothing of the text is kept."""
    return hashlib.sha256(repr([_METHOD, [(each.id, len(each.text)) for each in messages]]).encode()).hexdigest()[:16]


def is_current(db: sqlite3.Connection, messages: Sequence[sample.Message]) -> bool:
    known = meta.get(db, MetaKey.VOICE_MEASURED)
    if known is None:
        return len(messages) < sample.FEWEST_MESSAGES
    return bool(known == stamp(messages))


def context(register: str, code: str) -> str | None:
    """Return a register and a language in words, such as "mail, German"."""
    return ", ".join(filter(None, (register, language.name(code)))) or None


def _measure_habits(messages: Sequence[sample.Message], verdicts: overruled.Verdicts) -> MeasuredHabits:
    if len(messages) < sample.FEWEST_MESSAGES:
        return {}
    habits = {}
    for (register, code), part in sample.parts(sample.with_languages(messages)).items():
        for each, wording in verdicts.on(part):
            if wording:
                continue
            trait = overruled.trait(each.key, register, code)
            value = habit_text.third_person(each.adverb, each.action)
            habit = ObservationFields(each.facet, trait, value, "specific", context(register, code), Origin.MEASURED)
            habits[habit._replace(basis=Basis.COUNTED)] = each.examples
    return habits


def _store(db: sqlite3.Connection, habits: MeasuredHabits, of_stamp: str) -> None:
    """Replace the measured habits, except those that were rejected, edited, made private or superseded."""
    rows = db.execute("SELECT * FROM observations WHERE trait GLOB 'habit_*'").fetchall()
    ours = {
        row["trait"]: row
        for row in rows
        if (row["origin"], row["status"], row["private"]) == (Origin.MEASURED, "active", 0)
    }
    taken = {row["trait"] for row in rows} - set(ours)
    for habit, examples in habits.items():
        if habit.trait not in taken:
            _keep(db, ours.pop(habit.trait, None), habit, examples)
    for row in ours.values():
        db.execute("DELETE FROM observations WHERE id = ?", (row["id"],))
        meta.touch_model(db)
    meta.put(db, MetaKey.VOICE_MEASURED, of_stamp)


def _keep(
    db: sqlite3.Connection, row: sqlite3.Row | None, habit: ObservationFields, examples: list[tuple[int, str]]
) -> None:
    observation_id = meta.new_id(db, "observations") if row is None else row["id"]
    if row is None:
        observations.insert(db, observation_id, habit)
    elif row["value"] != habit.value:
        db.execute("UPDATE observations SET value = ? WHERE id = ?", (habit.value, observation_id))
        meta.touch_model(db)
    its_evidence = "FROM evidence WHERE observation_id = ? AND kind = 'measured'"
    if set(map(tuple, db.execute(f"SELECT message_id, quote {its_evidence}", (observation_id,)))) != set(examples):
        db.execute(f"DELETE {its_evidence}", (observation_id,))
        for message_id, quote in examples:
            observations.add_evidence(db, observation_id, message_id, quote, Origin.MEASURED)
