"""List observations that seem to say the same thing, or join two, pooling their evidence."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.persona import merge
from digital_twin.store.home import Home

EXAMPLE = "twin merge 12 31"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", type=console.row_id, metavar="ID", help="the one to keep, and its duplicate")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.ids:
        merge.merge(home, [options.ids], by_owner=True)
    pairs = merge.offered(home)
    if options.json:
        console.print_json(pairs)
        return
    if options.ids:
        print(f"#{options.ids[1]} is now part of #{options.ids[0]}.")
    for pair in pairs:
        print("twin merge", *pair["ids"])
        console.print_lines(console.wrap(value, "    ") for value in pair["values"])
    if not pairs and not options.ids:
        print("No observations look alike.")
