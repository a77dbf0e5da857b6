"""Tell when a file that holds private items could be committed by accident."""

from __future__ import annotations

import subprocess
from contextlib import suppress
from pathlib import Path


def warning(path: str) -> str:
    """Return a warning if the file lies in a git checkout that does not ignore it, and else nothing."""
    file = Path(path).expanduser().resolve()
    checkout = next((folder for folder in file.parents if (folder / ".git").exists()), None)
    if checkout is None:
        return ""
    with suppress(OSError, subprocess.SubprocessError):
        command = ["git", "check-ignore", "--quiet", "--", str(file)]
        if subprocess.run(command, cwd=checkout, capture_output=True, timeout=10).returncode == 0:
            return ""
    return (
        f"{file.name} holds private items, and the git checkout {checkout} does not ignore it. "
        "Move it out, or add it to .gitignore, before you commit."
    )
