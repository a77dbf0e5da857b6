"""Write personality.json, confidence.json and gaps.json: the same bytes for the same database and day."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.persona.publish import export_model
from digital_twin.store.home import Home

EXAMPLE = "python3 scripts/export_model.py --as-of 2026-03-01 --model-dir /tmp/model"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--as-of", type=console.day, metavar="DAY", help="score as of this day (default: today, UTC)")
    parser.add_argument("--model-dir", metavar="DIR", help="default: the home's model/")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    report = export_model(home, options.as_of, options.model_dir)
    if options.json:
        console.print_json(report)
    else:
        console.print_lines(report["files"])
