"""What stands for `twin` in the commands that the page shows, so that they work in any new terminal."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig

from digital_twin.clients.agent_files import launcher
from digital_twin.store.home import Home, checkout, is_plugin, locate


def for_home(home: Home) -> str:
    """Return the start of a command line that runs this program on this home, from any folder."""
    is_default = not os.environ.get("TWIN_HOME") and home.root == locate().root
    words = [*_program(), *([] if is_default else ["--home", home.root])]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _program() -> list[str]:
    """Return whole paths, since another terminal may not have this one's PATH or virtual environment."""
    if source := checkout():
        return [sys.executable, os.path.join(source, *(("bin", "twin") if is_plugin() else ("scripts", "twin.py")))]
    installed = shutil.which("twin", path=sysconfig.get_path("scripts"))
    return [installed] if installed else launcher("cli")
