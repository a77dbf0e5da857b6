"""List what you have imported, mark a source as published, or keep a source or a period out of your voice.

The facts in it still count when it is out of your voice.
"""

from __future__ import annotations

import argparse

from digital_twin.errors import TwinError
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.review import sources_and_people
from digital_twin.sessions.sources import ListedSource
from digital_twin.store.home import Home

EXAMPLE = "twin sources --voice off --until 2015-12-31"

_COLUMNS = ("id", "format", "messages", "own", "in_voice", "public", "path")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=console.row_id, help="the source to change (for --voice, default: all)")
    parser.add_argument("--voice", choices=("on", "off"), help="whether your style is learned from it")
    parser.add_argument("--public", choices=("on", "off"), help="whether it is published work, such as a blog")
    console.add_period(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.public and (options.since or options.until):
        raise TwinError("--public is about a whole source. Leave out --since and --until.")
    if options.public:
        sources_and_people.set_public(home, options.id, on=options.public == "on")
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
    counts = (source["messages"], source["own"], source["in_voice"])
    values = (source["id"], source["format"], *counts, "yes" if source["public"] else "no", source["path"])
    return [views.safe(str(value)) for value in values]
