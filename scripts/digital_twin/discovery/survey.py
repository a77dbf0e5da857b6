"""One look around the computer, within a fixed time."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from digital_twin.discovery import apps, downloads, repositories
from digital_twin.discovery.looking import Deadline, Find, measure
from digital_twin.store.home import Home, checkout

SECONDS_A_PLACE = 5
MOST_OF_A_KIND = 10


class Survey(NamedTuple):
    finds: list[Find]
    unlisted: int  # found, but beyond the most that are listed of their kind
    cut_short: bool


def look(home: Home, seconds: float = SECONDS_A_PLACE) -> Survey:
    user_folder = Path.home()
    excluded = {os.path.realpath(each) for each in (home.root, checkout()) if each}
    for_exports = Deadline(seconds)
    exports = list(downloads.find(downloads.folder(user_folder), excluded, for_exports))
    for_repositories = Deadline(seconds)
    paths = repositories.find(user_folder, excluded, for_repositories)
    # A single saved mail should not push a mailbox off the list.
    exports.sort(key=lambda each: -each.size)
    return Survey(
        finds=[*apps.find(user_folder), *exports[:MOST_OF_A_KIND], *map(_repository, paths[:MOST_OF_A_KIND])],
        unlisted=len(exports[MOST_OF_A_KIND:]) + len(paths[MOST_OF_A_KIND:]),
        cut_short=for_exports.cut_short or for_repositories.cut_short,
    )


def _repository(path: str) -> Find:
    note = "" if repositories.was_committed_to(path) else "no commit was made here lately"
    return Find(path, "Git repository", *measure(os.path.join(path, ".git")), note)
