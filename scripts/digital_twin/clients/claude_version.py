"""Check that Claude Code is new enough for the twin to keep its promises."""

from __future__ import annotations

import re
import subprocess

from digital_twin.errors import TwinError

# The oldest version known to mark pastes and to say whether a person attends. 2.1.240 does neither.
LEAST = "2.1.358"
_FIRST_TO_RUN_THE_HOOKS = "2.1.139"
_WAIT_SECONDS = 10
UNKNOWN = f"Claude Code did not tell its version. The twin needs {LEAST} or newer: check with `claude --version`."


def require(client: str) -> str | None:
    """Return the version of the program `client`, or None if it tells none. Raise TwinError if it is too old."""
    version = _ask(client)
    if version is None or _numbers(version) >= _numbers(LEAST):
        return version
    harm = "pasted text can be stored as your own words"
    if _numbers(version) < _numbers(_FIRST_TO_RUN_THE_HOOKS):
        harm = "nothing is recorded, and no directive or tool gate works"
    raise TwinError(
        f"Claude Code {version} is too old: with it, {harm}. The twin needs {LEAST} or newer. "
        "Run `claude update`; `twin interview` works meanwhile."
    )


def _ask(client: str) -> str | None:
    try:
        done = subprocess.run(
            [client, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_WAIT_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    # A wrapper or a version manager may print lines of its own.
    found = re.search(rb"(?m)^v?(\d+\.\d+\.\d+)\S*(?: \(Claude Code\)|\s*\Z)", done.stdout)
    return found[1].decode() if found else None


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]
