"""Set up if needed, then open Claude Code in the home with the agent speaking first.

Without Claude Code on PATH, the interview runs in this terminal. One that is too old is refused.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from contextlib import suppress

from digital_twin.clients import claude_version
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.commands import init, interview
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.setup.init import initialise
from digital_twin.store.home import Home

EXAMPLE = "twin start"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", type=text_argument, help="your name (asked for on the first run)")


def run(home: Home, options: argparse.Namespace) -> int:
    name = options.name
    if name is None and not home.initialised and console.is_interactive():
        with suppress(EOFError):
            name = input("What should your twin call you? ").strip() or None
    report = initialise(home, name)
    if report["created"]:
        console.print_lines(init.describe(report))

    client = shutil.which("claude")
    if client is None:
        print("Claude Code is not on PATH, so the interview runs here.\n")
        interview.converse(home)
        return 0
    if claude_version.require(client) is None:
        print(claude_version.UNKNOWN, file=sys.stderr)
    command = [os.path.abspath(client), "#interview"]
    environment = {**os.environ, "TWIN_HOME": home.root}
    sys.stdout.flush()
    os.chdir(home.root)
    if os.name == "posix":  # On Windows, exec would hand the console back to the shell.
        os.execve(command[0], command, environment)
    return subprocess.call(command, env=environment)
