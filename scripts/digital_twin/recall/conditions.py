"""SQL conditions on a table of messages called `m`, which may be twin.db's or the index's."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple


class Condition(NamedTuple):
    sql: str
    values: tuple[object, ...] = ()

    def __and__(self, other: Condition) -> Condition:
        if ANY in (self, other):
            return other if self == ANY else self
        return Condition(f"{self.sql} AND {other.sql}", self.values + other.values)


ANY = Condition("1")


def numbers(ids: Iterable[int]) -> str:
    """Return a list for IN. The numbers are written out, because SQLite may bind no more than 999 values."""
    return "(" + ",".join(str(int(each)) for each in ids) + ")"


def one_of(column: str, choices: Collection[str]) -> Condition:
    if len(choices) == 1:  # SQLite uses a partial index for = but not for IN.
        return Condition(f"m.{column} = ?", tuple(choices))
    return Condition(f"m.{column} IN ({','.join('?' * len(choices))})", tuple(choices))


def between(since: str | None, until: str | None) -> Condition:
    """Return the condition for a period, both days included: "~" sorts after any time of day."""
    start = Condition("m.written_at >= ?", (since,)) if since else ANY
    return start & (Condition("m.written_at < ?", (until + "~",)) if until else ANY)
