"""Find the few messages that a prompt is about: the owner's, and those of a correspondent whom it names."""

from __future__ import annotations

import sqlite3

from digital_twin.recall import glance, words
from digital_twin.store.audience import PUBLISHED_SOURCES, Audience
from digital_twin.store.kinds import MessageKind
from digital_twin.text import count_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SHORTLIST = 30
_READ_CHARS = 1500
_LEAST_SHARE = 0.4  # of the prompt's weight
_ANSWER = 0.8  # what a term counts for in the question that a message answers
_TELLING_WORDS = 15
_WORDS_OF_A_QUESTION = 4


class Found:
    def __init__(self, row: sqlite3.Row, share: float, answering: str | None = None) -> None:
        self.id: int = row["id"]
        self.day: str = (row["written_at"] or "")[:10]
        self.text: str = row["text"]
        self.by: str | None = None if row["own"] else _name(row)
        self.answering = answering
        self.share = share
        self.score = share * (1 + min(count_words(self.text) / _TELLING_WORDS, 1))


class Matcher:
    """The asker's own session is left out, and so is the question if it was stored."""

    def __init__(self, db: sqlite3.Connection, terms: list[str], seen: glance.Glance, audience: Audience) -> None:
        ids = glance.best(seen.messages, seen.rarity, _SHORTLIST)
        self._read = _read(db, audience, ids)
        asked = [row["id"] for row in self._read.values() if _is_question_to_owner(row)]
        self._read |= _read(db, audience, [each + 1 for each in asked])
        self._rows = [self._read[each] for each in ids if each in self._read]
        self._named = {name for name in set(map(_name, self._rows)) if words.shared(name, set(terms))}
        self.names = {term for name in self._named for term in words.topic(name)}
        about = set(terms) - self.names or set(terms)
        # A term that no message has is as telling as the rarest, and as much missed.
        rarest = max(seen.rarity.values(), default=1.0)
        self._weights = {term: seen.rarity.get(term, rarest) for term in about}

    def find(self, prompt: str) -> list[Found]:
        """Return the messages, the best first."""
        matches = (match for row in self._rows for match in self._matches(row))
        found: dict[tuple[str | None, str], Found] = {}
        for match in sorted(matches, key=lambda each: (-each.score, -each.id)):
            if match.share >= _LEAST_SHARE and _tells_something(match.text, prompt):
                found.setdefault((match.by, match.text), match)
        return list(found.values())

    def _matches(self, row: sqlite3.Row) -> Iterator[Found]:
        if (row["own"] and row["kind"] != MessageKind.RULE) or _name(row) in self._named:
            yield Found(row, self._share(row["text"]))
        if _is_question_to_owner(row):
            answer = self._read.get(row["id"] + 1)
            if answer and answer["own"] and answer["session_id"] == row["session_id"]:
                yield Found(answer, self._share(answer["text"], row["text"]), row["text"])

    def _share(self, text: str, answering: str = "") -> float:
        about = set(self._weights)
        counts = dict.fromkeys(words.shared(answering, about), _ANSWER) | dict.fromkeys(words.shared(text, about), 1.0)
        whole = sum(self._weights.values())
        return sum(weight / whole * counts.get(term, 0.0) for term, weight in self._weights.items())


def has_any_for(db: sqlite3.Connection, audience: Audience) -> bool:
    """Return whether a search is worth making: most homes have nothing published, and so nothing for a guest."""
    return audience.reads_messages or db.execute(PUBLISHED_SOURCES).fetchone() is not None


def _read(db: sqlite3.Connection, audience: Audience, ids: list[int]) -> dict[int, sqlite3.Row]:
    if not ids:
        return {}
    rows = db.execute(
        f"SELECT id, session_id, own, kind, speaker, written_at, substr(text, 1, {_READ_CHARS}) AS text"
        f" FROM messages AS m WHERE id IN ({','.join('?' * len(ids))}) AND m.session_id IS NOT ?"
        f" AND {audience.without_simulated().searchable_sql('m')}",
        (*ids, audience.session_id),
    )
    return {row["id"]: row for row in rows}


def _is_question_to_owner(row: sqlite3.Row) -> bool:
    return not row["own"] and "?" in row["text"]


def _name(row: sqlite3.Row) -> str:
    """Return the correspondent who wrote it, without their address; empty for the owner, an AI or a document."""
    if row["own"] or row["kind"] not in (MessageKind.CHAT, MessageKind.MAIL, MessageKind.SPEECH):
        return ""
    name: str = row["speaker"].partition("<")[0].partition("@")[0].strip()
    return "" if name in ("assistant", "unknown") else name


def _tells_something(text: str, prompt: str) -> bool:
    asked = " ".join(words.split(prompt))
    said = " ".join(words.split(text))
    is_the_prompt = said == asked or (count_words(asked) >= _WORDS_OF_A_QUESTION and asked in said)
    is_only_a_question = text.rstrip().endswith(("?", "？")) and not any(mark in text for mark in ".!。")
    return not is_only_a_question and not is_the_prompt
