"""Find repositories, and ask git about one without changing it or running anything that it names."""

from __future__ import annotations

import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO

import digital_twin
from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import MAX_LINE_CHARS, File, Folder

_PROGRAM_CHECKOUT = os.path.realpath(os.path.join(os.path.dirname(digital_twin.__file__), "..", ".."))
_SETTINGS = (
    "core.fsmonitor=false",
    "log.showSignature=false",  # It would run gpg.program.
    "log.follow=false",
    "core.quotePath=false",
    "core.packedGitWindowSize=16m",
    "core.packedGitLimit=64m",
    "core.deltaBaseCacheLimit=32m",
)
# With no protocol allowed, a partial clone cannot fetch what it lacks, which would run ssh or a credential helper.
_ENVIRONMENT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_LOG = ("log", "--no-color", "--no-notes", "--no-ext-diff", "--no-textconv", "--encoding=UTF-8", "--ignore-missing")
EVERY_BRANCH = ("HEAD", "--branches", "--remotes", "--tags")  # not the stash or the notes, whose commits are git's


class Repository:
    def __init__(self, root: str) -> None:
        self.root = root

    def lines(self, *arguments: str) -> Iterator[str]:
        """Yield what a git command prints. Raises BadFile if it fails."""
        program = shutil.which("git")
        if program is None:
            raise BadFile("Reading a repository's history needs git on PATH. Install git, and import it again.")
        settings = [part for setting in _SETTINGS for part in ("-c", setting)]
        command = [program, "--no-pager", "-C", self.root, *settings, *arguments]
        with tempfile.TemporaryFile() as errors:
            with subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, env=self._environment()
            ) as process:
                assert process.stdout is not None
                while line := process.stdout.readline(MAX_LINE_CHARS):
                    yield line.decode(errors="replace")
            if process.returncode:
                errors.seek(0)
                cause = " ".join(errors.read(500).decode(errors="replace").split())
                raise BadFile(f"git could not read its history ({cause}). Mend that, or import a full clone.")

    def log(self, *arguments: str) -> Iterator[str]:
        return self.lines(*_LOG, *arguments)

    def answer(self, *arguments: str) -> str:
        """Return what a git command prints, or nothing if it fails, as it does for a setting that is not there."""
        with suppress(BadFile):
            return "".join(self.lines(*arguments)).strip()
        return ""

    def _environment(self) -> dict[str, str]:
        """Leave out GIT_DIR and its like, which point at another repository when the twin is run by a git hook."""
        kept = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name[:10] == "GIT_CONFIG"}
        return {**kept, **_ENVIRONMENT, "GIT_CEILING_DIRECTORIES": os.path.dirname(os.path.realpath(self.root))}


class History(File):
    """Stands for a repository's commits among the files of an import."""

    def __init__(self, root: str, folder: str, *, is_named: bool) -> None:
        super().__init__(Folder(os.path.dirname(folder)), os.path.basename(folder), 0)
        self.suffix = ""
        self.repository = Repository(root)
        self.is_named = is_named  # whether the owner named this very repository, rather than a folder in or around it
        self.paths = [] if root == folder else [f":(literal){path_in(root, folder)}"]

    def open(self) -> IO[bytes]:
        return io.BytesIO()

    def stamp(self) -> str:
        """Return a text that changes with each new commit, and with what says who the authors are."""
        mailmap = os.path.join(self.repository.root, ".mailmap")
        mapped_at = os.path.getmtime(mailmap) if os.path.isfile(mailmap) else 0
        user = self.repository.answer("config", "user.email")
        return f"{self.repository.answer('show-ref', '--head')} {user} {mapped_at}"


def histories(path: str, excluded: Sequence[str], folders: Sequence[str]) -> list[History]:
    """Return the history of each of the folders that is a repository, or else of the path's part of one."""
    found = [History(each, each, is_named=each == path) for each in folders if _is_work_tree(each) or is_bare(each)]
    if os.path.isdir(path) and not any(each.is_named for each in found):
        root = work_tree_around(path, named=path)
        if root and root not in excluded:
            part = History(root, path, is_named=False)
            if not shutil.which("git") or part.repository.answer("ls-tree", "HEAD", "--", path_in(root, path)):
                found.insert(0, part)
    return found


def is_bare(folder: str) -> bool:
    """Return whether the folder is git's own store, in which no file is anybody's writing."""
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def work_tree_around(folder: str, named: str) -> str | None:
    """Return the work tree that holds a folder. The twin's own checkout counts only if the named path holds it."""
    folder = os.path.realpath(folder)
    while not _is_work_tree(folder):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    if folder == _PROGRAM_CHECKOUT and os.path.realpath(named).startswith(folder + os.sep):
        return None
    return folder


def path_in(root: str, path: str) -> str:
    return os.path.relpath(os.path.realpath(path), root).replace(os.sep, "/")


def _is_work_tree(folder: str) -> bool:
    store = os.path.join(folder, ".git")
    return os.path.isfile(store) or is_bare(store)  # In a linked worktree or a submodule, a file says where it is.
