"""Closed questions for blind trials: the built-in bank, and a questionnaire that the owner loaded."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from digital_twin.persona.dimensions import DIMENSION_OF
from digital_twin.persona.observations import comparable
from digital_twin.store import meta
from digital_twin.store.kinds import MetaKey


class Item(NamedTuple):
    id: str
    question: str
    options: Sequence[str]
    baseline: str | None = None  # the option that a model would guess, knowing nothing of the owner
    facet: str | None = None

    @property
    def dimension(self) -> str | None:
        return DIMENSION_OF.get(self.facet or "")


@cache
def bank() -> tuple[Item, ...]:
    listed = json.loads(Path(__file__).with_name("question_bank.json").read_text(encoding="utf-8"))["items"]
    return tuple(Item(**fields) for fields in listed)


def loaded(db: sqlite3.Connection) -> list[Item]:
    return [Item(**fields) for fields in meta.get(db, MetaKey.QUESTIONNAIRE, [])]


def replace_loaded(db: sqlite3.Connection, questionnaire: Iterable[Item]) -> None:
    meta.put(db, MetaKey.QUESTIONNAIRE, [item._asdict() for item in questionnaire])


def identity(question: str, options: Iterable[str]) -> tuple[str, ...]:
    """Return a key that ignores id, letter case and order of options, so that a question loaded again is not new."""
    return (comparable(question), *sorted(map(comparable, options)))


def is_numbered(options: Iterable[str]) -> bool:
    """Whether options may be chosen by place. Among options such as 0, 1 and 2, a typed number is the option."""
    return not any(option.isdecimal() for option in options)


def choose(options: Sequence[str], typed: str) -> str | None:
    """Return the option with that text, or at that place."""
    by_name = {comparable(option): option for option in options}
    if is_numbered(options):
        by_name.update({str(place): option for place, option in enumerate(options, 1)})
    wanted = comparable(typed)
    if wanted.isdecimal() and len(wanted) < 3 and str(int(wanted)) in by_name:
        return by_name[str(int(wanted))]
    return by_name.get(wanted)
