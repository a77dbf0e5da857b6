"""A day's first finalization backs up to the owner's folder."""

from __future__ import annotations

import os
from contextlib import suppress

from digital_twin.backup import scratch, settings
from digital_twin.errors import TwinError, describe_os_error
from digital_twin.store import clock, files
from digital_twin.store.home import Home

KEPT = 7
_WAIT_SECONDS = 3.0


def start_if_due(home: Home) -> None:
    """Start today's backup, if there is a folder for it and it has not been tried.

    It runs as a process of its own, so that neither a large twin nor a dead drive holds up the caller.
    """
    with suppress(TwinError, OSError):
        if not _is_due(settings.load(home)) or scratch.unfinished(home):
            return
        with settings.editing(home) as chosen:
            if not _is_due(chosen):
                return
            chosen.tried = clock.today().isoformat()
            chosen.failure = "It is still running, or was interrupted. `twin backup` makes one now."
        _launch(home)


def run(home: Home) -> None:
    """Make the daily backup and delete the oldest, or note why it failed."""
    from digital_twin.backup.create import back_up

    if not settings.load(home).folder:
        raise TwinError("There is no backup folder. Name one with --folder.")
    try:
        back_up(home, automatic=True)
        _prune(home)
    except (TwinError, OSError) as error:
        with settings.editing(home) as chosen:
            chosen.tried = ""  # The next finalization tries again.
            chosen.failure = describe_os_error(error) if isinstance(error, OSError) else str(error)
        raise


def _is_due(chosen: settings.Settings) -> bool:
    return bool(chosen.folder) and chosen.tried != clock.today().isoformat()


def _launch(home: Home) -> None:
    from subprocess import DEVNULL, Popen, TimeoutExpired

    from digital_twin.clients.agent_files import launcher

    command = [*launcher("cli"), "backup", "--daily", "--home", home.root]
    with suppress(TimeoutExpired):
        Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True).wait(_WAIT_SECONDS)


def _prune(home: Home) -> None:
    """Delete the oldest of the archives that this home made by itself. Others stay, so a folder can be shared."""
    chosen = settings.load(home)
    own = [each["path"] for each in chosen.archives if each["automatic"]]
    old = [path for path in own if os.path.dirname(path) == chosen.folder][:-KEPT]
    for path in old:
        files.remove(path)
    with settings.editing(home) as chosen:
        chosen.archives = [each for each in chosen.archives if each["path"] not in old]
