"""Read every remembered source that has changed, as it was first imported, and add what is new.

What an earlier version imported is mended, so that only your own words count as yours.
"""

from __future__ import annotations

import argparse

from digital_twin.ingest.run import refresh
from digital_twin.interfaces.cli import console, importing
from digital_twin.store.home import Home

EXAMPLE = "twin refresh --dry-run"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="count what would be stored, and store nothing")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> int:
    report, gone, uploaded = refresh(home, importing.AtTerminal(), dry_run=options.dry_run)
    importing.print_report(report, dry_run=options.dry_run, as_json=options.json)
    for path in gone:
        console.warn(f"{path}: It is no longer there. What was imported from it stays.")
    for name in uploaded:
        console.warn(f"{name}: It was uploaded, and no copy is kept. Drop a newer export on the page to add to it.")
    has_done_something = report.found or report.has_mended
    if not has_done_something and not options.json:
        print("Nothing new.")
    return 1 if report.problems and not has_done_something else 0
