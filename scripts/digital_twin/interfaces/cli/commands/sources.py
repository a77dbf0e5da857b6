"""List what you have imported, or keep a source or a period out of your voice. Its facts still count."""

from __future__ import annotations

import argparse

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.review import sources_and_people
from digital_twin.sessions.sources import ListedSource
from digital_twin.store.home import Home

EXAMPLE = "twin sources --voice off --until 2015-12-31"

_COLUMNS = ("id", "format", "messages", "own", "in_voice", "path")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=console.row_id, help="the source that --voice is about (default: all)")
    parser.add_argument("--voice", choices=("on", "off"), help="whether your style is learned from it")
    console.add_period(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.voice:
        sources_and_people.set_voice(home, options.id, *console.period(options), on=options.voice == "on")
    report = sources_and_people.list_sources(home)
    if options.json:
        console.print_json(report)
        return
    if report["sources"]:
        console.print_lines(views.table([list(map(views.title, _COLUMNS)), *map(_cells, report["sources"])]))
    else:
        print("Nothing imported yet.")
    for rule in report["voice_exclusions"]:
        print("Kept out of your voice:", ", ".join(f"{name} {value}" for name, value in rule.items() if value))


def _cells(source: ListedSource) -> list[str]:
    values = (source["id"], source["format"], source["messages"], source["own"], source["in_voice"], source["path"])
    return [views.safe(str(value)) for value in values]
