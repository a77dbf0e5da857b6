"""Give a client your twin in every project, or list what is connected. It shows the changes and asks first."""

from __future__ import annotations

import argparse

from digital_twin.clients import connect
from digital_twin.clients.known import CLIENTS
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import connections, console
from digital_twin.store.home import Home

EXAMPLE = "twin connect claude"
_GIVEN = {
    "working": "your identity, rules, voice, expertise, preferences, way of deciding and knowledge base, "
    "and your correspondence with a person whom a request names",
    "full": "everything in your twin that is not private",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", nargs="?", choices=list(CLIENTS), help="omit it to list what is connected")
    parser.add_argument("--full", action="store_true", help="give all that is not private, not just your working self")
    connections.add_options(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if not options.client:
        _list(home, options)
        return
    title, scope = CLIENTS[options.client].title, "full" if options.full else "working"
    then = ", and trust the twin's hooks when it asks" if options.client == "codex" else ""
    connections.carry_out(
        lambda dry_run: connect.connect(home, options.client, full=options.full, dry_run=dry_run),
        options,
        warning=f"In every project, {title} and its model's provider can then read {_GIVEN[scope]}.",
        question=f"Connect {title}?",
        done=f"Connected. Restart {title}{then}. To undo it: {console.twin_command()} disconnect {options.client}",
        needless=f"{title} is already connected, with the {scope} scope.",
    )


def _list(home: Home, options: argparse.Namespace) -> None:
    found = connect.survey(home)
    if options.json:
        console.print_json(found)
    else:
        rows = [(each["client"], each["status"], each["scope"] or "", each["path"]) for each in found]
        console.print_lines(views.table(rows, ""))
