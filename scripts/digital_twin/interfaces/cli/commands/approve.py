"""List what awaits your approval, or read one thing's exact text and approve it."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import confirmation, console
from digital_twin.store.home import Home
from digital_twin.tasks import approvals
from digital_twin.tasks.approval_text import visible
from digital_twin.text import clip

EXAMPLE = "twin approve 12"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=console.row_id, metavar="ID")
    confirmation.add_yes(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.id is None:
        _list(home, as_json=options.json)
        return
    (console.warn if options.json else print)(approvals.full_text(home, options.id))
    confirmation.confirm("Approve it?", options.yes)
    told = approvals.decide(home, options.id, approve=True)
    if options.json:
        console.print_json({"id": options.id, "result": told})
    else:
        print(told)


def _list(home: Home, *, as_json: bool) -> None:
    waiting = approvals.list_pending(home)
    if as_json:
        console.print_json(waiting)
        return
    for each in waiting:
        print(visible(f"#{each['id']} {each['kind']}: {each['title']}\n    {clip(each['text'], 100)}"))
    print("`twin approve ID` shows the exact text, and asks." if waiting else "Nothing awaits your approval.")
