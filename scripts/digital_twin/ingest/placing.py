"""Decide which conversation staged rows belong to, and under which UUIDs, so that nothing is stored twice."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from digital_twin.importers.entries import TURNS
from digital_twin.ingest import forgotten, overlap
from digital_twin.ingest.staging import StagedRow, Staging, short_hash
from digital_twin.sessions import imported, session_table
from digital_twin.store.ledger import Ledger

_SHARED_TO_BE_THE_SAME = 3


class Cast(NamedTuple):
    """The people of a conversation, by their numbers among the staged speakers."""

    names: Sequence[str]
    recipients: Mapping[int, str | None]  # JSON
    others: set[int]  # who talks in it, besides the owner


class Placed(NamedTuple):
    uuid: str
    row: StagedRow
    is_forgotten: bool = False


class Placement(NamedTuple):
    key: str
    rows: Iterator[Placed]


class Placer:
    def __init__(self, db: sqlite3.Connection, staging: Staging, ledger: Ledger) -> None:
        self._db = db
        self._staging = staging
        self._ledger = ledger

    def place(self, staged_key: str, first: StagedRow, rows: Iterator[StagedRow], cast: Cast) -> Placement:
        """Place a staged conversation, given its first row and all its rows.

        A file's name and place change between exports, so its conversation is known by the messages that it shares.
        """
        key = staged_key
        if first.by_file and (self._ledger or imported.any_stored(self._db)):
            if first.kind in TURNS and first.content and overlap.has_minute(first.time):
                return self._place_chat(staged_key, rows, cast)
            key = self._continued_key(staged_key, cast)
        numbering = _Numbering(key)
        return Placement(key, (Placed(numbering.next(row), row) for row in rows))

    def _place_chat(self, staged_key: str, rows: Iterator[StagedRow], cast: Cast) -> Placement:
        turns = [
            overlap.Turn(
                minute=overlap.minute_of(row.time or ""),
                digest=(row.content or "").partition("#")[2],
                speaker=cast.names[row.who],
                recipients=cast.recipients[row.who],
                is_long=len(row.text) >= overlap.TELLING_CHARS,
            )
            for row in self._staging.rows(staged_key)
        ]
        continued, matches = overlap.find(self._db, turns, staged_key)
        key = continued or staged_key
        if continued is None and self._holds_another_chat(staged_key, turns, cast):
            key += "." + short_hash(f"{turns[0].minute} {turns[0].digest} {turns[-1].digest}", 5)

        def unmatched() -> Iterator[StagedRow]:
            return (row for place, row in enumerate(self._staging.rows(staged_key)) if place not in matches)

        shifts = {match.shift for match in matches.values()}
        silenced: set[int] = set()
        if self._ledger and len(matches) < len(turns):
            shifts |= forgotten.shifts_of(self._ledger, unmatched(), len(turns) - len(matches))
            silenced = forgotten.renamed_people(self._ledger, unmatched(), shifts) & cast.others
        if silenced and silenced == cast.others:
            silenced = set(cast.recipients)  # The owner's side goes too.
        return Placement(key, self._by_stored_clock(key, rows, matches, shifts, silenced))

    def _holds_another_chat(self, key: str, turns: list[overlap.Turn], cast: Cast) -> bool:
        """Return whether a file that shares too little with its stored self has been replaced by another chat."""
        before = imported.speakers(self._db, key)
        now = {cast.names[who] for who in cast.others}
        return bool(before and now and before.isdisjoint(now)) or overlap.in_common(self._db, key, turns, 0) > 1

    def _by_stored_clock(
        self,
        key: str,
        rows: Iterable[StagedRow],
        matches: dict[int, overlap.Match],
        shifts: set[int],
        silenced: set[int],
    ) -> Iterator[Placed]:
        """Yield the rows, a new one shifted in time as the stored one before it was."""
        numbering = _Numbering(key)
        shift = matches[min(matches)].shift if matches else 0
        for place, row in enumerate(rows):
            match = matches.get(place)
            shift = match.shift if match else shift
            moved = _moved(row, shift)
            uuid = numbering.next(moved)
            if match:
                yield Placed(match.uuid, moved)
            else:
                yield Placed(uuid, moved, row.who in silenced or forgotten.was_said_near(self._ledger, row, shifts))

    def _continued_key(self, key: str, cast: Cast) -> str:
        """Return the key of the stored document, or talk without times of day, that this file continues."""
        if session_table.by_key(self._db, key) is not None:
            return key
        shared: dict[str, set[str]] = {}
        total = 0
        is_document = False
        for row in self._staging.rows(key):
            total += 1
            is_document = row.kind not in TURNS
            if not row.content:
                continue
            for stored in imported.alike(self._db, row.content):
                shared.setdefault(stored["key"], set()).add(row.content)
                # The owner alone may send one greeting to several people within a minute.
                same_people = not stored["own"] or stored["recipients"] == cast.recipients[row.who]
                same_turn = not is_document and row.time and stored["speaker"] == cast.names[row.who]
                if (same_turn and same_people) or len(shared[stored["key"]]) >= _SHARED_TO_BE_THE_SAME:
                    return str(stored["key"])
        # Too short to share three, a chat is the same one if it has nothing else, and a document if half is shared.
        needed = total / 2 if is_document else total
        best = max(shared, key=lambda stored_key: len(shared[stored_key]), default=key)
        if len(shared.get(best, ())) >= needed:
            return best
        return key


class _Numbering:
    """Gives a conversation's rows UUIDs. Those without an id are numbered: "yes" twice in a minute is two."""

    def __init__(self, key: str) -> None:
        self._conversation = short_hash(key, 5)
        self._time: str | None = None
        self._repeats: dict[tuple[int, str | None], int] = {}

    def next(self, row: StagedRow) -> str:
        if row.uuid is not None:
            return row.uuid
        if row.time != self._time:
            self._time = row.time
            self._repeats = {}
        number = self._repeats.get((row.file, row.content), 0) + 1
        self._repeats[row.file, row.content] = number
        return f"{row.content}:{self._conversation}.{number}"


def _moved(row: StagedRow, shift: int) -> StagedRow:
    if not shift or not row.time or not row.content or not overlap.has_minute(row.time):
        return row
    return row._replace(time=overlap.shifted(row.time, shift), content=overlap.shifted(row.content, shift))
