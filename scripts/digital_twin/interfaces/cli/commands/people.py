"""List the people you write with, and say which names and addresses belong together."""

from __future__ import annotations

import argparse

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.review import sources_and_people
from digital_twin.store.home import Home

EXAMPLE = 'twin people --merge "Tomas Reyes" tomas@reyes.example "+44 7700 900123"'
_SHOWN = 40


def configure(parser: argparse.ArgumentParser) -> None:
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--merge", nargs="+", type=text_argument, metavar="NAME", help="these are one person")
    change.add_argument("--me", nargs="+", type=text_argument, metavar="NAME", help="these are you, in later imports")
    change.add_argument("--drop", type=text_argument, metavar="NAME", help="undo --merge or --me for this one")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    sources_and_people.edit_people(home, merge=options.merge, me=options.me, drop=options.drop)
    report = sources_and_people.list_people(home)
    if options.json:
        console.print_json(report)
        return
    print(console.wrap(f"You: {', '.join(report['you']) or 'no name yet'}"))
    rows = [
        (each["from"], each["to"], views.safe(" = ".join(dict.fromkeys([each["name"], *each["labels"]]))))
        for each in report["people"][:_SHOWN]
    ]
    console.print_lines(views.table([("from", "to", "person"), *rows]) if rows else ["Nobody else yet."])
    if len(report["people"]) > _SHOWN:
        print(f"And {len(report['people']) - _SHOWN:,} more, which --json lists.")
