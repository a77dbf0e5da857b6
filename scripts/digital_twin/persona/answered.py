"""Find the stock questions that the pages already answer.

A question that asks for facts lists the words that its answer would be filed under. One that asks for a story, a choice
or a typed reply lists none, since no fact answers it.
"""

from __future__ import annotations

import re
import sqlite3
from collections import Counter

from digital_twin.persona import pages, questions
from digital_twin.persona.model import Model
from digital_twin.store.audience import PUBLIC
from digital_twin.store.kinds import Basis

_ENOUGH_SAMPLES = 20


def question_ids(db: sqlite3.Connection, model: Model) -> set[str]:
    bank = questions.bank()
    asking: dict[str, list[str]] = {}
    for question in bank.values():
        for phrase in question.answered_by:
            asking.setdefault(phrase, []).append(question.id)
    phrases = re.compile(rf"\b({'|'.join(map(re.escape, sorted(asking, key=len, reverse=True)))})s?\b")
    claims: Counter[str] = Counter()
    for claim in filter(pages.is_on_a_page, model.active):
        if claim.subject and claim.basis == Basis.SAID:
            text = " | ".join([claim.subject, *claim.also, claim.value]).lower()
            claims.update({key for phrase in phrases.findall(text) for key in asking[phrase]})
    answered = {key for key, count in claims.items() if count >= bank[key].claims_needed}
    return answered | {questions.SAMPLES.id} if _has_imported_writing(db) else answered


def _has_imported_writing(db: sqlite3.Connection) -> bool:
    query = f"SELECT 1 FROM messages WHERE voice AND {PUBLIC.sql()} AND source_id IS NOT NULL LIMIT 1 OFFSET ?"
    return db.execute(query, (_ENOUGH_SAMPLES - 1,)).fetchone() is not None
