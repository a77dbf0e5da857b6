"""Serve the twin to an agent: the Model Context Protocol over standard input and output."""

from __future__ import annotations

import argparse
import os
import sys

from digital_twin.clients import plugin
from digital_twin.errors import TwinError
from digital_twin.interfaces.mcp.server import Server
from digital_twin.store.home import SILENCE, Home

EXAMPLE = "twin mcp --home ~/digital-twin"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scope", choices=("home", "working", "full"), default="home", help="working or full, outside the home"
    )
    parser.add_argument("--brief", action="store_true", help="send the brief as the server's instructions")
    parser.add_argument("--plugin", choices=("claude", "codex"), help="offer no tools that this client already has")


def run(home: Home, options: argparse.Namespace) -> None:
    if os.environ.get(SILENCE):  # It could read the profile during a baseline that must do without.
        raise TwinError(f"The twin serves no model that it runs itself. If this is none, unset {SILENCE}.")
    is_idle = bool(options.plugin) and not plugin.should_serve(home, options.plugin)
    Server(home, options.scope, with_brief=options.brief, idle=is_idle).serve(sys.stdin.buffer, sys.stdout.buffer)
