"""Read the owner's own messages as whole examples with receipts, and find those nearest to a request."""

from __future__ import annotations

import math
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from digital_twin.recall import words
from digital_twin.sessions import sources
from digital_twin.store.audience import Audience
from digital_twin.store.kinds import MessageKind

_LATEST = 3000
LONGEST_EXAMPLE = 1200
_READ_CHARS = 2000
_RECENT = 20
_PATH = re.compile(r"(?<![\w./-])[\w./-]+\.\w+")


class Example(TypedDict):
    message_id: int
    date: str | None
    source: str
    text: str


class Written(NamedTuple):
    id: int
    kind: str
    date: str | None
    text: str
    heading: str
    title: str  # of its conversation or repository
    file: str  # the name of what it was imported from

    def example(self, source: str) -> Example:
        return {"message_id": self.id, "date": self.date, "source": source, "text": self.text}

    @property
    def origin(self) -> str:
        return "sent with #mine" if self.kind == MessageKind.SAMPLE else f"{self.kind} in {self.title or self.file}"


def latest(db: sqlite3.Connection, audience: Audience, condition: str, before: str | None = None) -> list[Written]:
    """Return the owner's newest messages that meet a condition on `m`, its session `s` and its source `f`."""
    rows = db.execute(
        f"SELECT m.id, m.kind, substr(coalesce(m.written_at, ''), 1, 10), substr(m.text, 1, {_READ_CHARS}),"
        " m.heading, s.title, f.path"
        f" FROM (SELECT * FROM messages WHERE {sources.in_voice(db)}) AS m"
        " JOIN sessions AS s ON s.id = m.session_id LEFT JOIN sources AS f ON f.id = m.source_id"
        f" WHERE {audience.searchable_sql('m')} AND ({condition}) AND (?1 IS NULL OR m.written_at < ?1)"
        f" ORDER BY m.written_at DESC, m.id DESC LIMIT {_LATEST}",
        (before,),
    )
    return [
        Written(key, kind, day or None, text, heading or "", title or "", os.path.basename(path or ""))
        for key, kind, day, text, heading, title, path in rows
    ]


def nearest(request: str, written: Sequence[Written]) -> list[Written]:
    """Return those that share words or files with the request, the nearest first. They are given newest first.

    Rare words, short texts and recent ones count more.
    """
    request = request[:_READ_CHARS]
    wanted = words.topic(request, asking=True) | set(_PATH.findall(request))
    topics = [words.topic(f"{each.heading} {each.text}") | set(_PATH.findall(each.heading)) for each in written]
    frequency = Counter(term for topic in topics for term in topic & wanted)

    def score(at: int) -> float:
        shared = math.fsum(math.log(1 + len(written) / frequency[term]) for term in topics[at] & wanted)
        return shared / math.log(8 + len(topics[at])) / math.log(_RECENT + at)

    return [written[at] for at in sorted(filter(score, range(len(written))), key=score, reverse=True)]
