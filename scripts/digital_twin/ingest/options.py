"""What an import is asked to do, how it talks to the owner meanwhile, and what came of it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

FORGOTTEN = "you had it forgotten"
_LISTED_PROBLEMS = 100


@dataclass
class Settings:
    """They are remembered with the source, so that `twin refresh` reads it the same way."""

    me: list[str] = field(default_factory=list)
    date_order: str | None = None
    since: str | None = None
    until: str | None = None
    all_mail: bool = False
    mine: bool = False  # the documents are the owner's, whatever author they name
    private: bool = False

    def covers(self, time: str | None) -> bool:
        if time is None:
            return not self.since and not self.until
        return (self.since or "") <= time[:10] <= (self.until or "9999")


class Attendant:
    """Nobody is there to ask or to tell. An interface with a person at it overrides these."""

    def progress(self, stage: str, records: int) -> None:
        """Called now and then with the number of records read or stored so far."""

    def who_is_owner(self, source: str, speakers: list[str]) -> str | None:
        return None

    def date_order(self, source: str, question: str) -> str | None:
        return None


@dataclass
class Report:
    own: int = 0
    others: int = 0
    facts: int = 0
    known: int = 0
    corrected: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    formats: Counter[str] = field(default_factory=Counter)
    problems: list[dict[str, str]] = field(default_factory=list)
    unlisted_problems: int = 0

    @property
    def found(self) -> int:
        return self.own + self.others + self.facts + self.known + self.corrected + self.skipped[FORGOTTEN]

    def note_problem(self, where: str, cause: str) -> None:
        if len(self.problems) < _LISTED_PROBLEMS:
            self.problems.append({"path": where, "cause": cause})
        else:
            self.unlisted_problems += 1

    def describe(self) -> dict[str, Any]:
        return {**vars(self), "skipped": dict(self.skipped.most_common()), "formats": dict(self.formats)}
