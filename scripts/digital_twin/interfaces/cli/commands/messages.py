"""List every stored message, private ones included, oldest first."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.review import reports
from digital_twin.store.home import Home

EXAMPLE = "twin messages --own --json"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--own", action="store_true", help="only your own words")
    parser.add_argument("--session", metavar="ID", type=text_argument, help="only this conversation")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    listed = reports.list_messages(home, own=options.own, session=options.session)
    if options.json:
        console.print_json_list(listed)
        return
    message = None
    for message in listed:
        console.print_message(message, message["text"])
    if message is None:
        print("No messages yet.")
