"""A reader finds that a message filed as the owner's is someone else's. The owner can take it back."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from digital_twin.errors import TwinError
from digital_twin.learning.derived import refresh_derived
from digital_twin.learning.reading import leases
from digital_twin.persona import observations, quotes
from digital_twin.sessions import disowned
from digital_twin.sessions.caller import Caller
from digital_twin.store import audit
from digital_twin.store.database import connect, writing
from digital_twin.store.home import Home
from digital_twin.text import clip

if TYPE_CHECKING:
    from digital_twin.sessions.messages import StoredMessage

MAX_PASSAGES = 50


def disown(caller: Caller, passages: Sequence[str]) -> list[int]:
    """Take the messages of the caller's batch that hold these words out of the owner's evidence and voice.

    Return their ids.
    """
    if len(passages) > MAX_PASSAGES:
        raise TwinError(f"Send at most {MAX_PASSAGES} passages as not_mine at a time.")
    with connect(caller.home) as db:
        with writing(db):
            batch = leases.message_ids(db, caller.key, caller.agent)
            found = [quotes.find(db, words, caller.audience, batch) if batch else [] for words in passages]
            for words, matches in zip(passages, found):
                if len({observations.comparable(_text(db, each.message_id)) for each in matches}) != 1:
                    raise TwinError(
                        f"Nothing was changed: {clip(words, 60)!r} is in {len(matches)} ME messages of your batch. "
                        f"For not_mine, copy {quotes.MIN_WORDS} or more words that only one of them holds."
                    )
            ids = sorted({each.message_id for matches in found for each in matches})
            for message_id in ids:
                disowned.add(db, message_id)
                observations.withdraw_evidence(db, message_id)
                audit.note(db, "agent", "not mine", f"message {message_id}")
        refresh_derived(caller.home, db)
    return ids


def among(home: Home, listed: Iterable[StoredMessage]) -> Iterator[StoredMessage]:
    with connect(home) as db:
        ids = disowned.ids(db)
    return (each for each in listed if each["id"] in ids)


def take_back(home: Home, message_id: int) -> None:
    """Make it the owner's again, and unread, so that the next study learns from it."""
    with connect(home) as db:
        with writing(db):
            if not disowned.remove(db, message_id):
                raise TwinError(f"No study set message {message_id} aside. `twin messages --not-mine` lists those.")
            audit.note(db, "owner", "mine", f"message {message_id}")
        refresh_derived(home, db)


def _text(db: sqlite3.Connection, message_id: int) -> str:
    return str(db.execute("SELECT text FROM messages WHERE id = ?", (message_id,)).fetchone()[0])
