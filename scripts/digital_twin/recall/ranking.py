"""Score candidates and their neighbours: BM25 over a message and the talk around it, then who wrote it and when."""

from __future__ import annotations

import math
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date

from digital_twin.recall import english, neighbours, words
from digital_twin.recall.conditions import numbers
from digital_twin.recall.filters import SqlFilters
from digital_twin.recall.query import Query
from digital_twin.recall.shortlist import DAYS_OF_HINDSIGHT
from digital_twin.store.kinds import MessageKind

# BM25's two constants: how soon a repeated term stops counting, and how much length matters.
_K1 = 0.5
_B = 0.5
_LENGTH_PRIOR = 0.1
# What a term counts for in the messages after the one that has it, and in those before.
_FORWARD = (0.3, 0.2)
_BACKWARD = (0.1, 0.1)
_ANSWER = 0.6  # in the message that follows a question
_ACROSS_DAYS = 0.3
_EPISODE_K1 = 1.5
_UNDATED_EPISODE_MESSAGES = 50
# Added to a text score whose best is 1.
_EPISODE = 0.3
_SPEAKER = 0.35
_DATE = 0.8
_HINDSIGHT = 0.3
_TIME_WORD = 0.2
_KIND = 0.5
_EVERY_TERM = 0.2  # Whoever remembers the words should get that message, not the talk around it.
_OBSERVATION = 0.4  # It has no episode or neighbours to gain from.
_TIME_TERMS = english.stems("time")
_KINDS_WITHOUT_NEIGHBOURS = (MessageKind.EVENT, MessageKind.HEALTH, MessageKind.TABLE)


class _Message:
    def __init__(self, row: sqlite3.Row, query: Query) -> None:
        self.row = row
        terms = words.terms(row["heading"], row["text"])
        self.length = len(terms)
        self.counts = {term: terms.count(term) for term in query.terms.keys() & terms}
        self.tells_when = query.asks_when and not _TIME_TERMS.isdisjoint(terms)
        self.day: str = (row["written_at"] or "")[:10]
        self.heard: dict[str, float] = {}  # from its neighbours
        # One chat may run for years, so a day of it stands for the conversation.
        self.episode = (row["session_id"], self.day or row["id"] // _UNDATED_EPISODE_MESSAGES)


def scores(
    db: sqlite3.Connection,
    query: Query,
    sql_filters: SqlFilters,
    seeds: Iterable[int],
    observations: Mapping[int, float],
    mean_length: float,
) -> tuple[dict[int, float], dict[int, float]]:
    """Score the messages that pass the filters, and the observations, which come with their terms' weights summed."""
    pool = _with_neighbours(db, query, sql_filters, seeds)
    episodes = _episode_scores(query, pool.values())
    texts = {key: _text_score(query, pool[key], mean_length) for key in sql_filters.admitted(db, pool)}
    best = max([*texts.values(), *observations.values()], default=0.0) or 1.0
    messages = {
        key: text / best + _EPISODE * episodes[pool[key].episode] + _circumstances(query, pool[key])
        for key, text in texts.items()
    }
    lift = 1 + _OBSERVATION + _SPEAKER * query.names_owner
    return messages, {key: lift * text / best for key, text in observations.items()}


def _with_neighbours(
    db: sqlite3.Connection, query: Query, sql_filters: SqlFilters, seeds: Iterable[int]
) -> dict[int, _Message]:
    rows = db.execute(f"SELECT * FROM messages WHERE id IN {numbers(seeds)} ORDER BY id")
    pool = {row["id"]: _Message(row, query) for row in rows}
    around = neighbours.Neighbours(db, sql_filters.visible)
    for seed in list(pool.values()):
        if not seed.counts or seed.row["kind"] in _KINDS_WITHOUT_NEIGHBOURS:
            continue
        before, after = around.beside(seed.row, len(_FORWARD))
        asks = any(mark in seed.row["text"] for mark in "?？")
        forward = (_ANSWER, *_FORWARD[1:]) if asks else _FORWARD
        for row, share in (*zip(before, _BACKWARD), *zip(after, forward)):
            if row["id"] not in pool:
                pool[row["id"]] = _Message(row, query)
            neighbour = pool[row["id"]]
            # Mail is answered days later; a chat that resumes has usually moved on.
            if neighbour.day != seed.day and row["kind"] != MessageKind.MAIL:
                share *= _ACROSS_DAYS
            for term, count in seed.counts.items():
                neighbour.heard[term] = neighbour.heard.get(term, 0.0) + share * min(count, 1)
    return pool


def _text_score(query: Query, message: _Message, mean_length: float) -> float:
    relative_length = min(message.length / mean_length, 4.0)
    damping = _K1 * (1 - _B + _B * relative_length)
    score = 0.0
    for term in sorted(message.counts.keys() | message.heard.keys()):
        # Talk nearby is not thinned by this message's length, nor made denser by its brevity.
        count = message.counts.get(term, 0) / damping + message.heard.get(term, 0.0) / _K1
        score += query.terms[term].weight * (_K1 + 1) * count / (count + 1)
    return score * math.pow(max(relative_length, 0.05), _LENGTH_PRIOR)


def _episode_scores(query: Query, messages: Iterable[_Message]) -> dict[object, float]:
    counts: dict[object, dict[str, int]] = defaultdict(dict)
    for message in messages:
        episode = counts[message.episode]
        for term in message.counts:
            episode[term] = episode.get(term, 0) + 1
    totals = {
        key: math.fsum(query.terms[term].weight * count / (count + _EPISODE_K1) for term, count in episode.items())
        for key, episode in counts.items()
    }
    best = max(totals.values(), default=0.0) or 1.0
    return {key: total / best for key, total in totals.items()}


def _circumstances(query: Query, message: _Message) -> float:
    row = message.row
    is_named = row["speaker"] in query.speakers or (query.names_owner and bool(row["own"]))
    bonus = _SPEAKER * is_named + _TIME_WORD * message.tells_when + _KIND * bool(row["kind"] == query.kind)
    bonus += _EVERY_TERM * (query.has_topic and query.topic <= message.counts.keys())
    if query.period and message.day:
        late = query.period.days_after(date.fromisoformat(message.day))
        bonus += (
            _DATE if late == 0 else _HINDSIGHT * (0 < late <= DAYS_OF_HINDSIGHT and row["kind"] != MessageKind.EVENT)
        )
    return bonus
