"""Whether a rule for one person is for the recipient of a draft."""

from __future__ import annotations

import sqlite3

from digital_twin.drafting import correspondence
from digital_twin.drafting.recipients import Recipient
from digital_twin.sessions import people


def is_called(
    db: sqlite3.Connection, everyone: list[people.Person], person: Recipient | None, to: str, name: str
) -> bool:
    """A name that fits several correspondents is none of theirs. Someone new is known only by how they are called."""
    if person:
        return correspondence.meant(db, everyone, name) == [person]
    return people.fold(name) in people.handles(to.removeprefix(correspondence.EXACTLY))
