"""Homes made as users make them, from a repository that holds the work tree as it is now."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from digital_twin.store.home import Home
from tests.support import ROOT, ProcessTwin

SECRET = "the biopsy came back and I am frightened"
TO_TOMAS = "cheers Tomas, the kiln quote looks fine to me"
_GIT_ENV = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}


class TwinAt(ProcessTwin):
    """A twin in a folder of the test's choice. `program` is the `twin` command that belongs to it."""

    def __init__(self, scratch: Path, path: Path, *program: str | Path) -> None:
        super().__init__(scratch)
        self.path, self.home, self.program = path, Home(path), [str(part) for part in program]
        self.env["TWIN_HOME"] = str(path)

    def command(self, script, *args):
        return [*self.program, *map(str, args)] if script == "twin" else super().command(script, *args)

    def said(self, session: str | None = None) -> list[tuple[str, str]]:
        """Each stored message's kind and text."""
        flags = ("--session", session) if session else ()
        return [(message["kind"], message["text"]) for message in self.report("messages", *flags)]

    def statuses(self) -> dict[str, str]:
        """Each session's status by the client's id for it, oldest first."""
        return {session["client_id"]: session["status"] for session in self.report("sessions")}


def git(folder: Path, *args: str | Path) -> str:
    done = subprocess.run(["git", *args], cwd=folder, env=_GIT_ENV, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit_work_tree(repository: Path) -> None:
    """Uncommitted work is included, and ignored files, such as an owner's data, are not."""
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git(repository, "init", "--quiet")
    git(repository, "add", "--all")
    git(repository, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--message", "Copy")


def fresh_clone(url: str, scratch: Path) -> TwinAt:
    """The README's first command, in a folder with a space in its name."""
    folder = scratch / "my projects"
    folder.mkdir()
    git(folder, "clone", url, "digital-twin")
    path = folder / "digital-twin"
    return TwinAt(scratch, path, sys.executable, path / "scripts" / "twin.py")
