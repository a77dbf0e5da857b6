"""Tag a conversation with the words that it keeps coming back to."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping

from digital_twin.recall import english
from digital_twin.sessions import messages, session_table

_TAGS = 5
_MESSAGES_READ = 300
_WORD = re.compile(r"(?<![\w/.@'’])[^\W\d_]{4,20}(?![\w/@'’])")
_SMALL_TALK = (
    "actually always back come even feel going good great haha hello know like look love make maybe need never okay "
    "really redacted right sorry still sure take thank think time today want well yeah"
)


def of_sessions(db: sqlite3.Connection, session_ids: Iterable[int]) -> dict[int, list[str]]:
    return {each: recurring(messages.sample_of_session(db, each, _MESSAGES_READ)) for each in session_ids}


def store(db: sqlite3.Connection, tags: Mapping[int, list[str]]) -> None:
    for session_id, listed in tags.items():
        session_table.set_tags(db, session_id, listed)


def recurring(texts: list[str], apart_from: str = "") -> list[str]:
    """Return the telling words that the most texts have, leaving out those in `apart_from`."""
    empty = english.stems("stop") | english.stems("framing") | set(map(english.stem, _SMALL_TALK.split()))
    empty |= set(map(english.stem, _WORD.findall(apart_from.lower())))
    mentions: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for text in texts:
        words = {english.stem(word): word for word in _WORD.findall(text.lower())}
        mentions.update(sorted(words.keys() - empty))
        spelling.update(words)
    return [spelling[stem] for stem, count in mentions.most_common(_TAGS) if count > 1]
