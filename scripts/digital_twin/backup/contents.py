"""Which of a home's files a backup holds, besides the database."""

from __future__ import annotations

import hashlib
import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from digital_twin.clients.agent_files import READER, SKILLS
from digital_twin.sessions import transcript
from digital_twin.store import ledger
from digital_twin.store.home import Home
from digital_twin.tasks import held_tools

_SHIPPED_FOLDERS = (".claude/rules", *(f".claude/skills/{name}" for name in SKILLS))


def listing(home: Home, installed: dict[str, str]) -> tuple[list[str], list[str]]:
    """Return the names to pack, and those left out as links or devices.

    `installed` has the checksums of the files that `init` wrote, which are packed only if they were edited.
    """
    paths = [transcript.path(home, key) for key in sorted(transcript.sizes(home))]
    paths += [path for path in _under(home.states) if path.endswith(".json")]
    paths += [*_under(ledger.folder(home)), held_tools.path(home), *_under(home.workspace)]
    paths += [os.path.join(home.root, "CLAUDE.md"), *_under(os.path.join(home.root, ".claude"))]
    found = {Path(path).relative_to(home.root).as_posix(): path for path in paths if os.path.lexists(path)}
    not_plain = [name for name, path in found.items() if os.path.islink(path) or not os.path.isfile(path)]
    not_plain = [name for name in not_plain if os.path.lexists(found[name])]  # Some may just have been deleted.
    unedited = _unedited_in_checkout(home, list(found)) if home.is_checkout else _unedited(home, installed)
    unwanted = {*not_plain, *unedited, *(f"{name}.new" for name in installed)}
    return [name for name in found if name not in unwanted], not_plain


def _under(folder: str) -> Iterator[str]:
    for parent, subfolders, names in os.walk(folder, onerror=_unless_missing):
        if os.path.basename(parent) == ".claude" and "worktrees" in subfolders:
            subfolders.remove("worktrees")  # The client's checkouts of the whole project.
        links = [name for name in subfolders if os.path.islink(os.path.join(parent, name))]
        for name in sorted([*names, *links]):
            if not (name.startswith(".") and name.endswith(".tmp")):
                yield os.path.join(parent, name)


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error


def _unedited(home: Home, installed: dict[str, str]) -> set[str]:
    present = {name: path for name in installed if (path := Path(home.root, name)).is_file()}
    return {name for name, path in present.items() if hashlib.sha256(path.read_bytes()).hexdigest() == installed[name]}


def _unedited_in_checkout(home: Home, names: list[str]) -> set[str]:
    """Return the shipped files that git knows to be unchanged. Without git there are none, so all are packed."""
    shipped = {
        name
        for name in names
        if name in ("CLAUDE.md", ".claude/settings.json", READER) or name.rpartition("/")[0] in _SHIPPED_FOLDERS
    }
    with suppress(OSError, subprocess.SubprocessError):
        tracked = _git(home, "ls-files")
        edited = _git(home, "diff", "--name-only", "HEAD")
        return (shipped & tracked) - edited
    return set()


def _git(home: Home, *command: str) -> set[str]:
    done = subprocess.run(["git", *command, "-z"], cwd=home.root, capture_output=True, check=True, timeout=30)
    return set(os.fsdecode(done.stdout).split("\0"))
