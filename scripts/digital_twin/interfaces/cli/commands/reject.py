"""Turn down what awaits approval, or withdraw an approved lesson, template, card or recurring task."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.store.home import Home
from digital_twin.tasks import approvals

EXAMPLE = "twin reject 12"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", type=console.row_id, metavar="ID")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    told = approvals.decide(home, options.id, approve=False)
    if options.json:
        console.print_json({"id": options.id, "result": told})
    else:
        print(told)
