"""Blind trials, in rounds. A trial is `offered` to a predictor, then `sealed`, then `answered` or `skipped`.

Only one round is unfinished at a time. Every write here belongs inside the caller's transaction.
"""

from __future__ import annotations

import json
import random
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict

from digital_twin.calibration import question_bank
from digital_twin.calibration.question_bank import Item
from digital_twin.errors import TwinError
from digital_twin.persona import gaps, planner
from digital_twin.persona.observations import ObservationFields
from digital_twin.persona.questions import Question
from digital_twin.store import audit, clock, meta
from digital_twin.store.audience import OWNER
from digital_twin.text import clip

ROUND_SIZE = 10
RETESTS_IN_A_ROUND = 3
RETEST_DAYS = 14
_FACET_OF_THE_UNFILED = "preferences"
_CODE_LETTERS = "bcdfghjkmnpqrstvwxz"  # no vowels, so no words
_CODE_LENGTH = 5
_chance = random.SystemRandom()


class Trial(NamedTuple):
    id: int
    kind: str
    round: int
    item: Item
    codes: Sequence[str]
    status: str
    predictor: str | None
    prediction: str | None
    answer: str | None
    private: bool
    answered_at: str | None

    @property
    def is_hit(self) -> bool:
        return self.answer is not None and self.prediction == self.answer

    @property
    def is_baseline_hit(self) -> bool:
        return self.answer is not None and self.item.baseline == self.answer


class OfferedQuestion(TypedDict):
    question: str
    options: dict[str, str]  # by code


def current(db: sqlite3.Connection) -> list[Trial]:
    """Return the unfinished round, in the order in which the owner is asked."""
    return _select(db, "round IN (SELECT round FROM trials WHERE status IN ('offered', 'sealed'))")


def finished(db: sqlite3.Connection) -> list[Trial]:
    """Return the trials of finished rounds, oldest first.

    Even a count of hits would give away the predictions of a round that is under way.
    """
    return _select(
        db, "round NOT IN (SELECT round FROM trials WHERE round IS NOT NULL AND status IN ('offered', 'sealed'))"
    )


def next_items(db: sqlite3.Connection) -> tuple[list[Item], list[Item]]:
    """Return new questions for a round, and those that are due to be asked again."""
    past = finished(db)
    declined = gaps.declined(db, OWNER)

    def is_welcome(item: Item) -> bool:
        question = Question(item.id, item.facet or _FACET_OF_THE_UNFILED, item.id, item.question)
        return not any(planner.matches_topic(question, topic) for topic in declined)

    seen = {question_bank.identity(trial.item.question, trial.item.options) for trial in past}
    asked = Counter(trial.item.dimension for trial in past if trial.kind == "blind")
    new: list[Item] = []
    for source in (question_bank.loaded(db), question_bank.bank()):
        unseen = {
            key: item for item in source if (key := question_bank.identity(item.question, item.options)) not in seen
        }
        seen.update(unseen)
        new += _spread(list(filter(is_welcome, unseen.values())), asked, ROUND_SIZE - len(new))

    retested = {trial.item.id for trial in past if trial.kind == "retest"}
    old_enough = clock.now(minutes=-RETEST_DAYS * 24 * 60)
    due = [
        trial.item
        for trial in past
        if trial.answer is not None and (trial.answered_at or "") <= old_enough and trial.item.id not in retested
    ]
    due = list(filter(is_welcome, due))
    return new, _chance.sample(due, min(len(due), RETESTS_IN_A_ROUND if new else ROUND_SIZE))


def open_round(db: sqlite3.Connection) -> list[Trial]:
    """Return the unfinished round, or else a new one; empty when no question is left."""
    if unfinished := current(db):
        return unfinished
    new, again = next_items(db)
    planned = [("blind", item) for item in new] + [("retest", item._replace(baseline=None)) for item in again]
    if not planned:
        return []
    _chance.shuffle(planned)
    codes = _codes(sum(len(item.options) for item in new))
    first_id = meta.new_id(db, "trials", count=len(planned))
    number = db.execute("SELECT coalesce(max(round), 0) + 1 FROM trials").fetchone()[0]
    status = "offered" if new else "sealed"  # a round of retests has nothing to predict
    for trial_id, (kind, item) in enumerate(planned, first_id):
        coded = json.dumps([codes.pop() for _ in item.options]) if kind == "blind" else None
        about = (item.id, item.dimension, item.facet, item.question, json.dumps(item.options, ensure_ascii=False))
        db.execute(
            "INSERT INTO trials (id, kind, round, item, dimension, facet, question, options, codes, baseline, status)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (trial_id, kind, number, *about, coded, item.baseline, status),
        )
    return current(db)


def withdraw_offer(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM trials WHERE round IS NOT NULL AND status = 'offered'")


def offer(trials: Iterable[Trial]) -> list[OfferedQuestion]:
    """Return what a predictor sees. Options are in the order of their codes, which says nothing of the owner's."""
    return [
        {"question": trial.item.question, "options": dict(sorted(zip(trial.codes, trial.item.options)))}
        for trial in trials
        if trial.codes
    ]


def decode(trials: Iterable[Trial], codes: Iterable[str]) -> dict[int, str]:
    """Return the chosen option by trial. A complaint names only codes, since the owner may be reading it."""
    meanings = {code: (trial.id, option) for trial in trials for code, option in zip(trial.codes, trial.item.options)}
    chosen: dict[int, str] = {}
    for code in codes:
        if (meaning := meanings.get(code.strip().lower())) is None:
            raise TwinError("One of the predictions is no option code of this round. Nothing was sealed: send codes.")
        if chosen.setdefault(*meaning) != meaning[1]:
            raise TwinError(f"{code} is a second code for one question. Nothing was sealed: send one for each.")
    return chosen


def seal(
    db: sqlite3.Connection,
    trials: Sequence[Trial],
    predictions: Mapping[int, str],
    predictor: str,
    *,
    baselines: Mapping[int, str] | None = None,
    session_id: int | None = None,
    store_private: bool = False,
) -> None:
    """Fix the predictions of an offered round. `baselines` replace the guesses that came with the questions."""
    for trial in trials:
        baseline = trial.item.baseline if baselines is None else baselines.get(trial.id)
        sealed = db.execute(
            "UPDATE trials SET prediction = ?, baseline = ?, predictor = ?, session_id = ?, private = ?, codes = NULL,"
            " status = 'sealed', sealed_at = ? WHERE id = ? AND status = 'offered'",
            (predictions.get(trial.id), baseline, predictor, session_id, store_private, clock.now(), trial.id),
        )
        if not sealed.rowcount:
            raise TwinError("This round is no longer open, and what is sealed cannot change. The owner answers next.")
    audit.note(db, "agent", "seal predictions", f"round {trials[0].round}")


def record(db: sqlite3.Connection, trial_id: int, answer: str | None) -> None:
    """Store an answer, or a skip for None. With a round's last, its misses become gaps for the next interview."""
    db.execute(
        "UPDATE trials SET answer = ?, status = ?, answered_at = ? WHERE id = ? AND status = 'sealed'",
        (answer, "skipped" if answer is None else "answered", clock.now(), trial_id),
    )
    if current(db):
        return
    for trial in _select(db, "round = (SELECT round FROM trials WHERE id = ?) AND prediction != answer", trial_id):
        item = trial.item
        doubt = ObservationFields(item.facet or _FACET_OF_THE_UNFILED, item.id, clip(item.question, 200), "vague")
        gaps.open_doubt(db, gaps.missed_trial_key(trial.id), doubt._replace(private=trial.private), None, None)


def _select(db: sqlite3.Connection, condition: str, *values: object) -> list[Trial]:
    return [
        Trial(
            row["id"],
            row["kind"],
            row["round"],
            Item(row["item"], row["question"], json.loads(row["options"]), row["baseline"], row["facet"]),
            json.loads(row["codes"] or "[]"),
            row["status"],
            row["predictor"],
            row["prediction"],
            row["answer"],
            bool(row["private"]),
            row["answered_at"],
        )
        for row in db.execute(f"SELECT * FROM trials WHERE round IS NOT NULL AND {condition} ORDER BY id", values)
    ]


def _spread(unseen: list[Item], asked: Counter[str | None], count: int) -> list[Item]:
    """Every dimension before any twice, and otherwise the least tested. Chance picks within one, never the twin."""
    _chance.shuffle(unseen)
    picked: list[Item] = []
    in_round: Counter[str | None] = Counter()
    while unseen and len(picked) < count:
        item = min(unseen, key=lambda each: (in_round[each.dimension], asked[each.dimension]))
        unseen.remove(item)
        picked.append(item)
        in_round[item.dimension] += 1
    return picked


def _codes(count: int) -> list[str]:
    codes: dict[str, None] = {}
    while len(codes) < count:
        codes["".join(_chance.choices(_CODE_LETTERS, k=_CODE_LENGTH))] = None
    return list(codes)
