"""Which project a folder belongs to."""

from __future__ import annotations

import os

from digital_twin.store.audience import place_mark


def root_of(folder: str) -> str:
    """Return the main checkout of the repository that holds the folder, or else the folder itself."""
    folder = os.path.realpath(folder)
    users_home = os.path.realpath(os.path.expanduser("~"))
    for each in _upwards(folder):
        if each == users_home:  # A repository of dotfiles does not make one project of all that is below it.
            break
        if os.path.exists(os.path.join(each, ".git")):
            return _main_checkout(each)
    return folder


def marks(folder: str) -> list[int]:
    """Return checksums of all that the folder lies in. A session keeps these, so that it stores no path."""
    return sorted(
        {place_mark(each) for start in (os.path.realpath(folder), root_of(folder)) for each in _upwards(start)}
    )


def _upwards(folder: str) -> list[str]:
    """Return the folder and its parents, without the root of the disk."""
    parent = os.path.dirname(folder)
    return [] if parent == folder else [folder, *_upwards(parent)]


def _main_checkout(checkout: str) -> str:
    """In a linked worktree, `.git` is a file that names a folder in the main checkout's `.git/worktrees`."""
    try:
        with open(os.path.join(checkout, ".git"), encoding="utf-8", errors="replace") as file:
            linked = file.readline().removeprefix("gitdir:").strip()
    except OSError:
        return checkout
    worktrees = os.path.dirname(os.path.realpath(os.path.join(checkout, linked)))
    if os.path.basename(worktrees) != "worktrees":
        return checkout
    repository = os.path.dirname(worktrees)
    return os.path.dirname(repository) if os.path.basename(repository) == ".git" else repository
