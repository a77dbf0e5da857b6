"""List the tools that need your approval for each call, or add or release one."""

from __future__ import annotations

import argparse

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.store.home import Home
from digital_twin.tasks import held_calls

EXAMPLE = "twin hold send_email"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tool", nargs="?", metavar="TOOL", help="a full name, a bare name, or a pattern with *")
    parser.add_argument("--release", action="store_true", help="stop holding it")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.tool is not None:
        held_calls.set_held(home, options.tool, release=options.release)
    elif options.release:
        raise TwinError("Name the tool to release. `twin hold` lists them.")
    tools = held_calls.list_held(home)
    if options.json:
        console.print_json(tools)
    else:
        print(console.wrap(f"Held for your approval: {', '.join(tools)}") if tools else "No tool is held.")
