"""Find the messages of a chat that are stored or were forgotten, though this export shows them at other times.

A chat without ids is exported by a phone's clock, with or without seconds and in the zone where the phone then is.
So messages are compared by their words and their minute, after a shift that the chat as a whole agrees on.
"""

from __future__ import annotations

import sqlite3
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from digital_twin.sessions import imported
from digital_twin.sessions.imported import Stored

_DAY = 24 * 60
_ZONE_STEP = 15
_FURTHEST = 23 * 60  # A whole day away is more likely a daily greeting than another zone.
SHIFTS = range(-_FURTHEST, _FURTHEST + 1, _ZONE_STEP)
SUMMER_TIME = (-60, 60, -120, 120)  # Two zones change their clocks on different days, or in opposite directions.
_TELLING_TEXTS = 3
TELLING_CHARS = 30
_TURNS_PER_QUERY = 5000
_MINUTE_CHARS = len("YYYY-MM-DDTHH:MM")


class Turn(NamedTuple):
    """A message of the export, as far as it is compared."""

    minute: int
    digest: str  # of its words
    speaker: str
    recipients: str | None
    is_long: bool


class Match(NamedTuple):
    uuid: str
    shift: int


class Overlap(NamedTuple):
    key: str | None  # the stored conversation that the export continues
    matches: dict[int, Match]  # by the turn's place in the export


@dataclass
class _Agreement:
    """What an export and a stored conversation have in common at one shift."""

    places: set[int] = field(default_factory=set)
    digests: set[str] = field(default_factory=set)
    has_long_text: bool = False
    has_other_party: bool = False
    has_same_people: bool = False

    def add(self, place: int, turn: Turn, stored: Stored) -> None:
        self.places.add(place)
        self.digests.add(turn.digest)
        self.has_long_text |= turn.is_long
        self.has_other_party |= not stored.own
        # The owner alone may send one greeting to several people within a minute.
        is_to_the_same = not stored.own or stored.recipients == turn.recipients
        self.has_same_people |= stored.speaker == turn.speaker and is_to_the_same

    def is_telling(self, shift: int, total: int) -> bool:
        if len(self.digests) >= _TELLING_TEXTS and (self.has_other_party or len(self.places) == total):
            return True
        if shift == 0:
            return self.has_same_people or len(self.digests) == total
        return self.has_same_people and (len(self.digests) > 1 or self.has_long_text)


def find(db: sqlite3.Connection, turns: Sequence[Turn], own_key: str) -> Overlap:
    """Compare an export's turns, oldest first, with what is stored. `own_key` is that of its file's conversation."""
    agreements: dict[tuple[str, int], _Agreement] = {}
    alike: dict[tuple[str, int, str], dict[str, Stored]] = {}
    for place, stored, shift in _pairs(db, turns):
        turn = turns[place]
        agreements.setdefault((stored.key, shift), _Agreement()).add(place, turn, stored)
        alike.setdefault((stored.key, turn.minute + shift, turn.digest), {})[stored.uuid] = stored

    def strength(pair: tuple[str, int]) -> tuple[int, bool, int]:
        return len(agreements[pair].places), pair[0] == own_key, -abs(pair[1])

    best_shifts: dict[str, int] = {}
    for key, shift in sorted(agreements, key=strength, reverse=True):
        best_shifts.setdefault(key, shift)
    matches: dict[int, Match] = {}
    continued = None
    for key, best in best_shifts.items():
        shifts = [best, *(best + hours for hours in SUMMER_TIME if (key, best + hours) in agreements)]
        shared = len({place for shift in shifts for place in agreements[key, shift].places})
        is_same = agreements[key, best].is_telling(best, len(turns)) and 2 * shared > in_common(db, key, turns, best)
        if not is_same:
            continue
        continued = continued or key
        for shift in shifts:
            agreement = agreements[key, shift]
            is_sure = shift == best or len(agreement.digests) >= _TELLING_TEXTS or agreement.has_long_text
            for place in sorted(agreement.places - matches.keys()):
                turn = turns[place]
                # A stored message from within the export's period has to be one of its turns.
                is_within = turns[0].minute <= turn.minute + shift - best <= turns[-1].minute
                unclaimed = alike[key, turn.minute + shift, turn.digest]
                if unclaimed and (is_sure or is_within):
                    matches[place] = Match(_claim(unclaimed, turn), shift)
    return Overlap(continued, matches)


def in_common(db: sqlite3.Connection, key: str, turns: Sequence[Turn], shift: int) -> int:
    """Return how many messages the export and a stored conversation would share, if they were the same chat."""
    count, first, last = imported.between(db, key, as_time(turns[0].minute + shift), as_time(turns[-1].minute + shift))
    if not count:
        return 0
    start, end = minute_of(first) - shift, minute_of(last) - shift
    return min(count, sum(start <= turn.minute <= end for turn in turns))


def has_minute(time: str | None) -> bool:
    return len(time or "") >= _MINUTE_CHARS


def minute_of(time: str) -> int:
    return _day_number(time[:10]) * _DAY + int(time[11:13] or 0) * 60 + int(time[14:16] or 0)


def as_time(minute: int) -> str:
    day, within = divmod(minute, _DAY)
    return f"{_day(day)}T{within // 60:02}:{within % 60:02}"


def shifted(time: str, shift: int) -> str:
    return as_time(minute_of(time) + shift) + time[_MINUTE_CHARS:] if shift else time


def _pairs(db: sqlite3.Connection, turns: Sequence[Turn]) -> Iterator[tuple[int, Stored, int]]:
    """Yield a turn's place, a stored message with its words, and the shift between them, if a zone can explain it."""
    for start in range(0, len(turns), _TURNS_PER_QUERY):
        part = turns[start : start + _TURNS_PER_QUERY]
        times: dict[tuple[str, int], list[tuple[int, int]]] = {}
        for place, turn in enumerate(part, start):
            times.setdefault((turn.digest, turn.minute % _ZONE_STEP), []).append((turn.minute, place))
        period = as_time(part[0].minute - _FURTHEST), as_time(part[-1].minute + _FURTHEST)
        for stored in imported.with_words(db, {turn.digest for turn in part}, *period):
            minute = minute_of(stored.uuid)
            near = times.get((stored.digest, minute % _ZONE_STEP), [])
            first, last = (bisect_left(near, (edge,)) for edge in (minute - _FURTHEST, minute + _FURTHEST + 1))
            for turn_minute, place in near[first:last]:
                yield place, stored, minute - turn_minute


def _claim(unclaimed: dict[str, Stored], turn: Turn) -> str:
    """Take the earliest of the stored messages, of the same speaker if there is one: both may say "ok" in a minute."""
    uuid = next((uuid for uuid, each in unclaimed.items() if each.speaker == turn.speaker), next(iter(unclaimed)))
    del unclaimed[uuid]
    return uuid


@lru_cache(maxsize=4096)
def _day_number(day: str) -> int:
    return date.fromisoformat(day).toordinal()


@lru_cache(maxsize=4096)
def _day(number: int) -> str:
    return date.fromordinal(min(max(number, 1), date.max.toordinal())).isoformat()
