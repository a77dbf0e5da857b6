"""Hand slow work to a process of its own, so that no hook waits for it."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from digital_twin.store.home import PACKAGE, Home


def start(task: Callable[[Home], object], home: Home) -> None:
    """Call `task(home)` in a process that outlives this one. It may fail unseen, so it must be safe to start again."""
    code = (
        "import sys; sys.path.append(sys.argv[1]); from digital_twin.store.home import Home; "
        f"from {task.__module__} import {task.__name__} as task; task(Home(sys.argv[2]))"
    )
    with suppress(OSError):
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", code, os.path.dirname(PACKAGE), home.root],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # The client waits until every holder of the hook's pipes has closed them.
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
