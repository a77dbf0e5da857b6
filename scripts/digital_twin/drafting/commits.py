"""The owner's commits that show best how they would word the next one."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterable
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from digital_twin.drafting import commit_conventions, past_writing
from digital_twin.drafting.past_writing import Example, Written
from digital_twin.importers.commit_heading import CommitHeading
from digital_twin.recall import words
from digital_twin.sessions.caller import Caller
from digital_twin.store.audience import Audience
from digital_twin.store.database import connect, reading
from digital_twin.store.kinds import MessageKind
from digital_twin.text import counted

_EXAMPLES = 10
_COUNTED = 100  # Conventions change over the years, so only the latest commits are counted,
_FEWEST_COUNTED = 20  # and of those only the last two years', if they are this many.
_LATELY = 10
_NAMED_FILES = 2
_NAMED_REPOSITORIES = 8
_VERSION = r"v?\d+\.\d+[\w.+-]*"
_ROUTINE = re.compile(
    rf"(?:(?:bump|release|version|prepare|tag|cut)\b.*|\S+ )?\b{_VERSION}(?: release)?\W*"
    r"|bump(?:ed)? (?:the )?version.*|version bump.*|merged? (?:branch|pull|remote).*|wip\W*|\W*",
    re.IGNORECASE,
)
# A forge lists a branch's commits below the description of a pull request that it squashes.
_SQUASHED_LIST = re.compile(r"\n\n(?:Squashed.*\n+)?\* .*\n\n\* (?s:.*)")
_ASKING = re.compile(r"(?i)\b(?:write|draft|commit|message|pull request|pr|open|description|files?|changes?|repo)\b")
_NO_COMMITS = (
    "The twin has no commit of the owner's to show here, so follow the repository's own log. "
    "`twin import REPOSITORY` reads their commits, and --public lets other projects see them."
)


class Precedents(NamedTuple):
    examples: list[Example]
    conventions: list[str]
    note: str


class Log:
    """The owner's commits in the repository that a request is about, or else in the one that they last worked in."""

    def __init__(
        self, db: sqlite3.Connection, audience: Audience, request: str, folder: str, before: str | None = None
    ) -> None:
        self._request = request
        self._repositories: dict[str, list[Written]] = {}
        for commit in past_writing.latest(db, audience, f"m.kind = '{MessageKind.COMMIT}'", before):
            if not _ROUTINE.fullmatch(commit_conventions.without_prefix(commit.text.partition("\n")[0])):
                self._repositories.setdefault(commit.title, []).append(_described(commit))
        self._meant = _repository_meant(request, folder, list(self._repositories))
        self._name = self._meant or next(iter(self._repositories), "")
        self.commits = self._repositories.get(self._name, [])

    def precedents(self) -> Precedents:
        if not self.commits:
            return Precedents([], [], _NO_COMMITS)
        current = _current(self.commits)
        trailers = [key for each in current for key in CommitHeading.read(each.heading).trailers]
        scope = (
            f"Counted in {counted(len(current), 'commit')} in {self._name}, {current[-1].date} to {current[0].date}."
        )
        conventions = [scope, *commit_conventions.sentences([each.text for each in current], trailers)]
        return Precedents(self.examples(self.commits), conventions, self.note)

    def examples(self, commits: list[Written]) -> list[Example]:
        """Return in turn one that is near the change and a recent one. None repeats another's subject."""
        if not commits:
            return []
        whole = [each for each in commits if len(each.text) <= past_writing.LONGEST_EXAMPLE]
        about = _ASKING.sub(" ", self._request.replace(self._name, " "))
        # A commit from before the owner took up prefixes, or gave them up, would teach the wrong form.
        lately = _share_with_prefix(self.commits[:_LATELY])
        in_form = [each for each in whole if abs(_share_with_prefix([each]) - lately) < 0.7]
        near = past_writing.nearest(about, in_form)
        mixed = filter(None, chain.from_iterable(zip_longest(near, whole)))
        return [each.example(_source(each, self._request)) for each in islice(_without_repeats(mixed), _EXAMPLES)]

    @property
    def note(self) -> str:
        if self._meant or not self.commits:
            return ""
        names = ", ".join(islice(self._repositories, _NAMED_REPOSITORIES))
        return (
            f"These commits are from {self._name}, which may not be the repository at hand. Where its own log has "
            f"other conventions, follow those. To get another's, name it in the request: {names}."
        )


def for_draft(caller: Caller, request: str, before: str | None) -> Precedents:
    with connect(caller.home) as db, reading(db):
        return Log(db, caller.audience.for_draft(), request, caller.folder, before).precedents()


def _repository_meant(request: str, folder: str, names: list[str]) -> str | None:
    """Return the one that the request names as a repository, the one that the client runs in, or any that it names."""

    def first_after(lead: str) -> str | None:
        places = {name: re.search(rf"{lead}{re.escape(name)}(?![\w/-])", request, re.IGNORECASE) for name in names}
        return min(((found.start(), name) for name, found in places.items() if found), default=(0, None))[1]

    here = (name for name in reversed(folder.split(os.sep)) if name in names)
    return first_after(r"\brepo(?:sitory)?:? ") or next(here, None) or first_after(r"\b(?:in|for|to|of) ")


def _current(commits: list[Written]) -> list[Written]:
    """Return the commits that show the owner's present conventions."""
    latest = commits[:_COUNTED]
    earlier = latest[_LATELY : 3 * _LATELY]
    if earlier and abs(_share_with_prefix(latest[:_LATELY]) - _share_with_prefix(earlier)) >= 0.5:
        return latest[:_LATELY]
    newest = latest[0].date or "0002"
    since = f"{int(newest[:4]) - 2:04}{newest[4:]}"
    lately = [each for each in latest if (each.date or "") >= since]
    return lately if len(lately) >= _FEWEST_COUNTED else latest[:_FEWEST_COUNTED]


def _without_repeats(commits: Iterable[Written]) -> Iterable[Written]:
    seen = set()
    for commit in commits:
        subject = tuple(word for word in words.split(commit.text.partition("\n")[0]) if not word.isdigit())
        if subject not in seen:
            seen.add(subject)
            yield commit


def _share_with_prefix(commits: list[Written]) -> float:
    return sum(bool(commit_conventions.prefix_of(each.text)) for each in commits) / len(commits)


def _described(commit: Written) -> Written:
    is_squashed = CommitHeading.read(commit.heading).pull_request
    return commit._replace(text=_SQUASHED_LIST.sub("", commit.text)) if is_squashed else commit


def _source(commit: Written, request: str) -> str:
    """Return its repository, its pull request and some of its files, first those that the request names."""
    heading = CommitHeading.read(commit.heading)
    place = f"{commit.title} {heading.pull_request}".strip()
    files = sorted(heading.files, key=lambda path: (path not in request, os.path.basename(path) not in request))
    return f"{place}: {', '.join(files[:_NAMED_FILES])}" if files else place
