"""Give the passages of a document in a repository the writer and date that its history shows."""

from __future__ import annotations

import glob
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from digital_twin.importers.documents import UNKNOWN
from digital_twin.importers.entries import PROSE, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import File, Folder
from digital_twin.importers.formats.git.authors import Authors, is_vault
from digital_twin.importers.formats.git.commits import Commit, is_program
from digital_twin.importers.formats.git.messages import is_timed_backup
from digital_twin.importers.formats.git.repository import Repository, path_in, work_tree_around
from digital_twin.importers.formats.git.writers import Document, Writers

TRACED_FORMATS = ("markdown", "plain_text", "html")  # The others cannot be compared line by line.
_NOBODY_KNOWN = "someone unknown"
_OWN_SHARE = 0.75
_BUILD_FILE = re.compile(r"(?:GNU)?makefile|(?!Profile)[A-Z][a-z]+file|CMakeLists\.txt|requirements[\w-]*\.txt")
_BORROWED_FOLDERS = frozenset({"vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "deps"})
# Elsewhere these are taken to have come with somebody's software. Here the history says whose they are.
_PROJECT_PAGES = frozenset({"readme", "contributing"})


def traced(file: File, options: Options, items: Iterator[Item]) -> Iterator[Item]:
    """Yield a document's items, corrected by its history if it has one."""
    if not isinstance(file.container, Folder):
        return items
    root = work_tree_around(os.path.dirname(file.label), named=file.container.label)
    if root is None:
        return items
    if _BUILD_FILE.fullmatch(file.basename):
        return iter([Skipped("build file of a repository")])
    return _tracer(root, options.names, file.container).trace(file, items)


@lru_cache(maxsize=3)
def _tracer(root: str, names: tuple[str, ...], of_import: Folder) -> _Tracer:
    """Keep a history while one import reads its documents. The next import has another container, and reads it anew."""
    return _Tracer(Repository(root), names)


class _Tracer:
    def __init__(self, repository: Repository, names: tuple[str, ...]) -> None:
        self._repository = repository
        self._is_vault = is_vault(repository.root)
        self._is_shallow = repository.answer("rev-parse", "--is-shallow-repository") == "true"
        self._writers: dict[str, Writers | BadFile] = {}
        self._authors: Authors | None
        try:
            self._authors = Authors(repository, names)
        except BadFile:
            self._authors = None  # The reading of its commits reports why.

    def trace(self, file: File, items: Iterator[Item]) -> Iterator[Item]:
        folder = path_in(self._repository.root, os.path.dirname(file.label))
        path = unicodedata.normalize("NFC", f"{folder}/{file.basename}".removeprefix("./"))
        document = self._writers_of(file).of(path) if self._authors else None
        is_borrowed = not _BORROWED_FOLDERS.isdisjoint(folder.lower().split("/"))
        is_project_page = file.stem.lower() in _PROJECT_PAGES and bool(document and document.commits)
        for item in items:
            if not isinstance(item, Entry) or item.kind != PROSE or item.own is False:
                yield item
            elif not item.own and not (is_project_page and item.speaker == UNKNOWN):
                yield item  # The document itself says that it is someone else's.
            elif document is None:
                yield item if self._is_vault else _as_context(item, _NOBODY_KNOWN)
            elif is_borrowed and document.commits:
                yield _as_context(item, _NOBODY_KNOWN)
            else:
                yield self._attributed(item, document)

    def _writers_of(self, file: File) -> Writers:
        pathspec = f":(icase)*{file.suffix}" if file.suffix else f":(glob)**/{glob.escape(file.basename)}"
        if pathspec not in self._writers:
            try:
                self._writers[pathspec] = Writers(self._repository, pathspec)
            except BadFile as error:
                self._writers[pathspec] = BadFile(str(error))  # without the traceback, which holds all that was read
        writers = self._writers[pathspec]
        if isinstance(writers, BadFile):
            raise BadFile(str(writers))
        return writers

    def _attributed(self, entry: Entry, document: Document) -> Entry:
        """What no commit holds yet is the owner's, as in any folder, if they write here or the file is untracked."""
        assert self._authors is not None
        counted = document.writers(entry.text)
        committed = Counter({commit: runs for commit, runs in counted.items() if commit})
        if not committed and not self._authors.include_owner:
            committed = document.commits
        if not committed:
            return entry
        others = Counter({commit: runs for commit, runs in committed.items() if not self._is_owners(commit)})
        if sum(others.values()) <= (1 - _OWN_SHARE) * sum(committed.values()):
            [(commit, _)] = (committed - others).most_common(1)
            return entry._replace(own=True, time=entry.time or self._time_of(commit))
        [(commit, _)] = others.most_common(1)
        entry = entry._replace(time=entry.time or self._time_of(commit))
        if commit.is_by_program:
            return _as_context(entry, "an agent or a bot")
        if self._is_cut_off(commit):
            return _as_context(entry, _NOBODY_KNOWN)
        return _as_context(entry, commit.author.name, commit.author.address or None)

    def _is_owners(self, commit: Commit) -> bool:
        assert self._authors is not None
        is_sync = self._authors.are_one_without_remote or (self._is_vault and is_program(commit.author))
        if is_sync and is_timed_backup(commit):
            return True
        if self._is_cut_off(commit) and not self._is_vault:
            return False
        return self._authors.is_owner(commit.author) and not commit.is_by_program

    def _is_cut_off(self, commit: Commit) -> bool:
        """Return whether a shallow clone begins with this commit, which then seems to have written everything."""
        return self._is_shallow and not commit.parents

    def _time_of(self, commit: Commit) -> str | None:
        return None if self._is_cut_off(commit) else commit.time


def _as_context(entry: Entry, writer: str, address: str | None = None) -> Entry:
    """Name the writer in the heading, and leave it to the address, or --mine, to make the passage the owner's.

    The speaker stays, since a stored passage is known by it, and must be found again when its writer is corrected.
    """
    return entry._replace(own=None, address=address, heading=f"{entry.heading} (written by {writer})")
