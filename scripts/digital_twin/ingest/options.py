"""What an import is asked to do, how it talks to the owner meanwhile, and what came of it."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field, fields
from typing import TypedDict

from digital_twin.ingest.samples import Sample, Samples

FORGOTTEN = "you had it forgotten"
OWNER_NOT_FOUND = "you were not found among its speakers"
_LISTED_PROBLEMS = 100


@dataclass
class Settings:
    """How to read a source. They are remembered with it, so that `twin refresh` reads it the same way."""

    me: list[str] = field(default_factory=list)
    date_order: str | None = None
    since: str | None = None
    until: str | None = None
    all_mail: bool = False
    mine: bool = False  # the documents are the owner's, whatever author they name
    private: bool = False
    public: bool = False  # published work, such as a blog

    @classmethod
    def remembered(cls, options: str) -> Settings:
        """Return the settings among a source's options."""
        stored = json.loads(options)
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    def covers(self, time: str | None) -> bool:
        """Say whether a time lies within --since and --until. An unknown time does only when neither is given."""
        if time is None:
            return not self.since and not self.until
        return (self.since or "") <= time[:10] <= (self.until or "9999")


class ImportCallbacks:
    """How an import asks and tells the owner. These do nothing; an interface with a person at it overrides them."""

    def progress(self, stage: str, records: int) -> None:
        """Called now and then with the number of records read or stored so far."""

    def who_is_owner(self, source: str, speakers: list[str]) -> str | None:
        """Return the name that the owner gives as theirs, or None."""
        return None

    def date_order(self, source: str, question: str) -> str | None:
        """Return dmy or mdy for a date that could be either, or None."""
        return None


class Problem(TypedDict):
    path: str
    cause: str


class Mended(TypedDict):
    """How many stored messages were mended in each way, and what went with them."""

    revised: int
    folded: int
    removed: int
    evidence_removed: int
    observations_removed: int


def _nothing_mended() -> Mended:
    return Mended(revised=0, folded=0, removed=0, evidence_removed=0, observations_removed=0)


class ReportJson(TypedDict):
    own: int
    others: int
    facts: int
    known: int
    corrected: int
    made_private: int
    skipped: dict[str, int]
    formats: dict[str, int]
    problems: list[Problem]
    unlisted_problems: int
    samples: list[Sample]
    mended: Mended
    unmended: list[Problem]


@dataclass
class Report:
    own: int = 0
    others: int = 0
    facts: int = 0
    known: int = 0
    corrected: int = 0
    made_private: int = 0  # of those that were stored already
    skipped: Counter[str] = field(default_factory=Counter)
    formats: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    unlisted_problems: int = 0
    samples: Samples = field(default_factory=Samples)
    mended: Mended = field(default_factory=_nothing_mended)
    unmended: list[Problem] = field(default_factory=list)

    @property
    def found(self) -> int:
        return self.own + self.others + self.facts + self.known + self.corrected + self.skipped[FORGOTTEN]

    @property
    def has_mended(self) -> bool:
        return any(self.mended.values())

    def note_problem(self, where: str, cause: str) -> None:
        if len(self.problems) < _LISTED_PROBLEMS:
            self.problems.append({"path": where, "cause": cause})
        else:
            self.unlisted_problems += 1

    def describe(self) -> ReportJson:
        """Return the report as `--json` prints it."""
        return ReportJson(
            own=self.own,
            others=self.others,
            facts=self.facts,
            known=self.known,
            corrected=self.corrected,
            made_private=self.made_private,
            skipped=dict(self.skipped.most_common()),
            formats=dict(self.formats),
            problems=self.problems,
            unlisted_problems=self.unlisted_problems,
            samples=self.samples.chosen(),
            mended=self.mended,
            unmended=self.unmended,
        )
