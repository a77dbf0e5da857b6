"""Show the quotes behind an observation, its earlier wordings, and the four factors of its confidence."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from typing import cast

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.review import reports
from digital_twin.review.portrait_lines import LineExplanation
from digital_twin.rules import scopes
from digital_twin.store.audience import with_private
from digital_twin.store.home import Home
from digital_twin.store.kinds import Basis
from digital_twin.text import counted, squeeze

EXAMPLE = "twin why 12"
_FACTOR_NAMES = {"sigmoid": "evidence"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", type=console.row_id, help="as `twin about` or `twin show` lists it")
    parser.add_argument("--private", action="store_true", help="include private items")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    report = reports.why(home, options.id, audience=with_private(options.private))
    if options.json:
        console.print_json(report)
    elif "rests_on" in report:
        console.print_lines(_of_portrait_line(cast("LineExplanation", report), console.style()))
    else:
        console.print_lines(_lines(report, console.style()))


def _of_portrait_line(report: LineExplanation, style: views.Style) -> Iterator[str]:
    yield style(console.wrap(f"#{report['id']}  {report['value']}"), "bold")
    yield style(f"a line of your portrait, {'kept by you, ' if report['by_owner'] else ''}{report['share']}", "dim")
    yield ""
    yield "It rests on:"
    for each in report["rests_on"]:
        text = f"#{each['id']}  {each['value']} ({each['subject']}, {each['basis']}, {each['last_seen']})"
        yield console.wrap(text, "    ", first="  ")
    yield ""
    yield style("`twin why ID` on one of these shows your own words.", "dim")


def _lines(report: reports.Explanation, style: views.Style) -> Iterator[str]:
    yield style(console.wrap(f"#{report['id']}  {report['value']}"), "bold")
    place = [f"{report['dimension']} / {report['facet']} / {report['trait']}", report["status"], report["context"]]
    place.append(report["scope"] and scopes.describe(report["scope"]))
    yield style(console.wrap(", ".join(filter(None, place))), "dim")
    filing = [f"subject: {report['subject'] or 'none yet'}", f"basis: {report['basis']}", f"share: {report['share']}"]
    if report["also"]:
        filing.append(f"also: {', '.join(report['also'])}")
    yield style(console.wrap("; ".join(filing)), "dim")
    yield ""
    for each in report["evidence"]:
        receipt = f'"{squeeze(each["quote"])}" (message {each["message_id"]})'
        yield console.wrap(receipt, " " * 14, first=f"  {each['date']}  ")
    if report["vouched_on"]:
        yield f"  {report['vouched_on']}  You vouched for this wording."
    for earlier in reversed(report["earlier_wordings"]):
        edit = f"your edit on {earlier['until']}" if earlier["until"] else "your edit"
        yield console.wrap(f"Before {edit}: {earlier['value']}", "  ")
    for link in report["links"]:
        yield console.wrap(f"{views.title(link['kind'])} #{link['id']}: {link['value']}", "  ")

    support = counted(report["evidence_count"], "supporting message")
    if any(each["kind"] == "owner" for each in report["evidence"]):
        support += ", stated by you"
    elif report["vouched_on"]:
        support += ", confirmed by you"
    reasons = {
        "sigmoid": support,
        "recency": f"last supported on {report['last_seen']}",
        "consistency": counted(sum(link["kind"] == "contradicts" for link in report["links"]), "contradiction"),
        "depth": report["specificity"],
    }
    rows = [(_FACTOR_NAMES.get(name, name), f"{value:.4f}", reasons[name]) for name, value in report["factors"].items()]
    yield ""
    yield from views.table([*rows, ("confidence", f"{report['confidence']:.4f}", "the four multiplied")], "  ")
    if report["basis"] == Basis.SAID and report["status"] == "active":
        yield ""
        yield style("You said this yourself, so it is no guess, whatever its confidence.", "dim")
