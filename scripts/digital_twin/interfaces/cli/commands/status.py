"""Show how much evidence your twin has in each dimension, and what to do next."""

from __future__ import annotations

import argparse

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.review import reports
from digital_twin.store.home import Home

EXAMPLE = "twin status --json"
configure = console.add_json


def run(home: Home, options: argparse.Namespace) -> None:
    report = reports.status(home)
    if options.json:
        console.print_json(report)
    else:
        print(*views.status(report, console.style()), sep="\n")
