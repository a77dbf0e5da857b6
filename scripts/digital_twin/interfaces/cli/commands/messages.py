"""List every stored message, private ones included, oldest first."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.learning.reading import not_mine
from digital_twin.review import reports
from digital_twin.store.home import Home

EXAMPLE = "twin messages --own --json"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--own", action="store_true", help="only your own words")
    parser.add_argument("--session", metavar="ID", type=text_argument, help="only this conversation")
    parser.add_argument("--not-mine", action="store_true", help="only those that a study set aside as someone else's")
    parser.add_argument("--mine", metavar="ID", type=console.row_id, help="take one of those back, and list the rest")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.mine is not None:
        not_mine.take_back(home, options.mine)
        console.warn(f"Message {options.mine} is yours again, and the next study reads it.")
    is_about_set_aside = options.not_mine or options.mine is not None
    listed = reports.list_messages(home, own=options.own, session=options.session)
    if is_about_set_aside:
        listed = not_mine.among(home, listed)
    if options.json:
        console.print_json_list(listed)
        return
    message = None
    for message in listed:
        console.print_message(message, message["text"])
    if message is None:
        print("No message is set aside." if is_about_set_aside else "No messages yet.")
