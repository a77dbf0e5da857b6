"""What a dump keeps of the sessions' states.

A state tells the import of a client's history that the hooks saw that session. Without it the session's messages would
be stored twice, and what was forgotten of it or kept off the record would come in.
"""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from typing import TypedDict

from digital_twin.importers.entries import BadFile
from digital_twin.portable.row_filter import ExportRowFilter
from digital_twin.sessions import keys, session_table, state
from digital_twin.store.home import Home

_CLIENT_KEY = re.compile(r"[0-9a-f-]{36}")  # Any other key was chosen by someone, and could say something.


class Carried(TypedDict):
    key: str
    paused: str
    away: bool
    forked: bool
    saw_private: bool


def carried(home: Home, db: sqlite3.Connection, row_filter: ExportRowFilter) -> Iterator[Carried]:
    """Yield what keeps each session private. What the owner granted in it stays behind."""
    for key in state.known_keys(home):
        row = session_table.by_key(db, key)
        may_leave = not row_filter.withholds_session(row["id"]) if row else _CLIENT_KEY.fullmatch(key)
        if may_leave:
            yield _carried(key, state.load(home, key))


def checked(item: object) -> Carried:
    shape = {name: type(value) for name, value in _carried("", state.State()).items()}
    is_whole = isinstance(item, dict) and {name: type(value) for name, value in item.items()} == shape
    if not isinstance(item, dict) or not is_whole or not keys.is_valid(item["key"]):
        raise BadFile("Its list of session states is damaged.")
    session = state.State()
    vars(session).update(item)
    return _carried(item["key"], session)


def put_back(home: Home, db: sqlite3.Connection, listed: list[Carried]) -> None:
    """Give a state to each listed session, and to every live one, since an older dump lists none."""
    unlisted = [_carried(row["key"], state.State()) for row in session_table.live(db) if keys.is_valid(row["key"])]
    for key, each in {each["key"]: each for each in (*unlisted, *listed)}.items():
        if not state.exists(home, key):
            with state.Editing(home, key) as session:
                vars(session).update({name: value for name, value in each.items() if name != "key"})
                session.spoken = True


def _carried(key: str, session: state.State) -> Carried:
    return Carried(
        key=key, paused=session.paused, away=session.away, forked=session.forked, saw_private=session.saw_private
    )
