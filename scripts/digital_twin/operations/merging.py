"""Offer near-duplicate observations, and join them."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.operations import export
from digital_twin.persona import duplicates, model, observations
from digital_twin.store import audit, clock
from digital_twin.store.database import connect, reading, writing
from digital_twin.store.home import Home
from digital_twin.text import clip


def offered(home: Home, *, private: bool = False) -> list[dict[str, Any]]:
    with connect(home) as db, reading(db):
        found = duplicates.pairs(model.load(db, clock.today(), private=private))
    return [{"ids": [each.id for each in pair], "values": [clip(each.value, 160) for each in pair]} for pair in found]


def merge(home: Home, pairs: Sequence[Sequence[int]], *, by_owner: bool, private: bool = False) -> None:
    """The first of each pair stays. The owner may join any two; an agent only those that were offered."""
    allowed = [] if by_owner else [set(pair["ids"]) for pair in offered(home, private=private)]
    with connect(home) as db:
        with writing(db):
            for pair in pairs:
                if not by_owner and set(pair) not in allowed:
                    raise TwinError(f"Nothing was merged: {list(pair)} is not one of the pairs offered.")
                _join(db, pair, "owner" if by_owner else "agent")
        export.refresh(home, db)


def _join(db: sqlite3.Connection, pair: Sequence[int], actor: str) -> None:
    if len(set(pair)) != len(pair) or [observations.status_of(db, each) for each in pair] != ["active"] * 2:
        raise TwinError("Nothing was merged: it takes two different, current observations. `twin show` lists them.")
    observations.absorb(db, *pair)
    audit.note(db, actor, "merge", f"observation {pair[1]} into {pair[0]}")
