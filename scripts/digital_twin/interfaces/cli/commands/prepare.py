"""Show what an agent is given for a request: the fitting skill, your rules, lessons, memory and knowledge."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from digital_twin.context import prepare
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.sessions.caller import Caller
from digital_twin.store.home import Home

EXAMPLE = 'twin prepare "write a post about ash glazes"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("request", type=text_argument)
    parser.add_argument("--skill", metavar="NAME", help="use this skill, whichever fits")
    parser.add_argument(
        "--budget", type=int, default=prepare.DEFAULT_BUDGET, metavar="CHARS", help="default %(default)s"
    )
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    prepared = prepare.prepare(Caller(home), options.request, options.skill, options.budget)
    if options.json:
        console.print_json(prepared)
    else:
        console.print_lines(_lines(prepared, console.style()))


def _lines(prepared: prepare.Prepared, style: views.Style) -> Iterator[str]:
    skill = prepared["skill"]
    yield style("skill", "bold") + f"  {views.safe(skill['name']) if skill else 'none fits'}"
    for name, items in prepared.items():
        if isinstance(items, list) and not name.endswith("skills"):
            yield style(views.title(name), "bold")
            yield from (console.wrap(_item(item), "    ", first="  - ") for item in items)
    if note := prepared.get("precedents_note"):
        yield console.wrap(note, "")
    if prepared["left_out"]:
        yield f"{prepared['left_out']} more did not fit; raise --budget."


def _item(item: object) -> str:
    if not isinstance(item, dict):
        return str(item)
    if "claims" in item:
        return f"{item['subject']}: {'; '.join(item['claims'])}"
    told = [value for key, value in item.items() if isinstance(value, str) and value and key not in ("facet", "trait")]
    return " | ".join(" ".join(value.split()) for value in told)
