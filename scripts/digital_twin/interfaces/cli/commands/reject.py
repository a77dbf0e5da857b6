"""Turn down what awaits approval, or withdraw an approved lesson, template, card or recurring task.

An id that no task has may be that of a line of your portrait, which is then struck. `twin review ID --reject` always
means the line.
"""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.review import verdicts
from digital_twin.store.home import Home
from digital_twin.tasks import approvals

EXAMPLE = "twin reject 12"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", type=console.row_id, metavar="ID")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    is_line = verdicts.is_portrait_line(home, options.id)
    if is_line and not approvals.exists(home, options.id):
        told = verdicts.act(home, options.id, "reject")["result"]
    else:
        if is_line:
            console.warn(f"A task has this id. For the line of your portrait, run `twin review {options.id} --reject`.")
        told = approvals.decide(home, options.id, approve=False)
    if options.json:
        console.print_json({"id": options.id, "result": told})
    else:
        print(told)
