"""List what the twin has newly learned, or confirm, edit, reject, restore or hide one claim or portrait line."""

from __future__ import annotations

import argparse
import os

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.review import verdicts
from digital_twin.rules import scopes
from digital_twin.store.home import Home
from digital_twin.store.kinds import Share
from digital_twin.text import squeeze

EXAMPLE = 'twin review 12 --edit "Prefers remote work, except for workshops"'
_ACTS = {
    "confirm": "it is right",
    "reject": "it is wrong, and the agent may not bring it back",
    "restore": "undo --reject",
    "private": "keep it, and the messages that it quotes, from agents",
    "public": "undo --private",
    "seen": "leave it as it is",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=console.row_id, help="as `twin about` or `twin show` lists it")
    acts = parser.add_mutually_exclusive_group()
    acts.add_argument("--edit", type=text_argument, metavar="TEXT", help="say it in your own words")
    acts.add_argument("--share", choices=Share.LEVELS, help="who may be told; your choice outranks the agent's")
    acts.add_argument("--scope", type=text_argument, help=f"where a rule holds: {scopes.CHOICES}")
    for name, meaning in _ACTS.items():
        acts.add_argument(f"--{name}", dest="action", action="store_const", const=name, help=meaning)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    action, text = options.action, ""
    if options.edit is not None:
        action, text = "edit", options.edit
    elif options.share:
        action, text = "share", options.share
    elif options.scope is not None:
        action, text = "scope", scopes.parse(options.scope, os.getcwd()) or "everywhere"
    if (options.id is None) != (action is None):
        raise TwinError(
            "Give an id together with --confirm, --edit, --reject, --restore, --private, --public, --share, "
            "--scope or --seen."
        )
    if action is None:
        _print_inbox(verdicts.inbox(home), as_json=options.json)
        return
    done = verdicts.act(home, options.id, action, text)
    if options.json:
        console.print_json({"id": options.id, "action": action, **done})
    else:
        print(console.wrap(done["result"]))


def _print_inbox(inbox: verdicts.Inbox, *, as_json: bool) -> None:
    if as_json:
        console.print_json(inbox)
        return
    for each in inbox["observations"]:
        label = f"#{each['id']}"
        print(console.wrap(f'{each["value"]}\n"{squeeze(each["quotes"][0])}"', " " * 8, first=f"{label:>6}  "))
    print(f"{inbox['total']:,} new. `twin review ID --confirm`, --edit or --reject settles one.")
