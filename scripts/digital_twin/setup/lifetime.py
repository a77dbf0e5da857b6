"""Whether the Python and the package that a home's hooks point at will still be there next month."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from digital_twin.store.home import PACKAGE


def cache_around_program() -> Path | None:
    """Return the cache that holds either of them. Caches, such as uv's and pipx's, are marked by a CACHEDIR.TAG."""
    for folder in (*Path(sys.executable).parents, *Path(PACKAGE).parents):
        # A virtual environment carries the mark too, only so that backups leave it out.
        if os.path.exists(folder / "CACHEDIR.TAG") and not os.path.exists(folder / "pyvenv.cfg"):
            return folder
    return None
