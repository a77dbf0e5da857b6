"""Record your conversations in one project outside the home, or stop. It counts from the next session there."""

from __future__ import annotations

import argparse

from digital_twin.clients import capture
from digital_twin.interfaces.cli import console
from digital_twin.store.home import Home

EXAMPLE = "twin capture on ~/code/shop"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("switch", nargs="?", choices=("on", "off"), help="omit it to list where capture is on")
    parser.add_argument("project", nargs="?", default=".", help="default: this folder")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.switch:
        capture.switch(home, options.project, on=options.switch == "on")
    projects = capture.projects(home)
    if options.json:
        console.print_json(projects)
    else:
        console.print_lines([f"Recording in {each}" for each in projects] or ["Nothing is recorded outside the home."])
