"""Take out of a client's settings exactly what `twin connect` put in."""

from __future__ import annotations

import argparse

from digital_twin.clients import connect
from digital_twin.clients.known import CLIENTS
from digital_twin.interfaces.cli import connections
from digital_twin.store.home import Home

EXAMPLE = "twin disconnect claude"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", choices=list(CLIENTS))
    connections.add_options(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    title = CLIENTS[options.client].title
    connections.carry_out(
        lambda dry_run: connect.disconnect(home, options.client, dry_run=dry_run),
        options,
        done=f"Disconnected. A window of {title} that is open keeps the twin until you restart it.",
        needless=f"{title} is not connected.",
    )
