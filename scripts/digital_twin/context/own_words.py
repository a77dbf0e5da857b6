"""Find the few messages of the owner's that a prompt is about."""

from __future__ import annotations

import sqlite3

from digital_twin.recall import glance, words
from digital_twin.store.audience import Audience
from digital_twin.text import count_words

_SHORTLIST = 40
_READ_CHARS = 1500
_LEAST_SHARE = 0.4  # of the prompt's weight
_ANSWER = 0.8  # what a term counts for in the question that a message answers
_TELLING_WORDS = 15
_WORDS_OF_A_QUESTION = 4


class Found:
    def __init__(self, row: sqlite3.Row, score: float, answering: str | None) -> None:
        self.id: int = row["id"]
        self.day: str = (row["written_at"] or "")[:10]
        self.text: str = row["text"]
        self.answering = answering
        self.score = score


def find(db: sqlite3.Connection, prompt: str, terms: list[str], seen: glance.Glance, audience: Audience) -> list[Found]:
    """Return them, the best first. The asker's own session is left out, and so is the question if it was stored."""
    if not seen.rarity:
        return []
    # A term that no message has is as telling as the rarest, and as much missed.
    whole = sum(seen.rarity.get(term, max(seen.rarity.values())) for term in terms)
    visible = f"{audience.without_simulated().searchable_sql('m')} AND m.session_id IS NOT ?"
    select = f"SELECT id, session_id, own, kind, written_at, substr(text, 1, {_READ_CHARS}) AS text FROM messages AS m"
    found: dict[int, Found] = {}
    for message_id in glance.best(seen.messages, seen.rarity, _SHORTLIST):
        row = db.execute(f"{select} WHERE id = ? AND {visible}", (message_id, audience.session_id)).fetchone()
        if row is None:
            continue
        weights = dict.fromkeys(words.terms(row["text"]), 1.0)
        question = None
        if not row["own"] and "?" in row["text"]:
            question = row["text"]
            following = f"{select} WHERE id = ? AND session_id = {row['session_id']} AND {visible}"
            row = db.execute(following, (message_id + 1, audience.session_id)).fetchone()
            if row is None:
                continue
            weights = {**dict.fromkeys(weights, _ANSWER), **dict.fromkeys(words.terms(row["text"]), 1.0)}
        share = sum(rarity * weights.get(term, 0.0) for term, rarity in seen.rarity.items()) / whole
        if row["own"] and row["kind"] != "rule" and share >= _LEAST_SHARE and _tells_something(row["text"], prompt):
            score = share * (1 + min(count_words(row["text"]) / _TELLING_WORDS, 1))
            if row["id"] not in found or score > found[row["id"]].score:
                found[row["id"]] = Found(row, score, question)
    return sorted(found.values(), key=lambda each: (-each.score, -each.id))


def _tells_something(text: str, prompt: str) -> bool:
    asked = " ".join(words.split(prompt))
    said = " ".join(words.split(text))
    is_the_prompt = said == asked or (count_words(asked) >= _WORDS_OF_A_QUESTION and asked in said)
    is_only_a_question = text.rstrip().endswith(("?", "？")) and not any(mark in text for mark in ".!。")
    return not is_only_a_question and not is_the_prompt
