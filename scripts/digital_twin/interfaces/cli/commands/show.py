"""Show what your twin believes about you, with each observation's id and confidence."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console, rule_views
from digital_twin.persona.model import ObservationView
from digital_twin.review import reports
from digital_twin.rules import scopes
from digital_twin.store.audience import with_private
from digital_twin.store.home import Home

EXAMPLE = "twin show values_opinions"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("part", nargs="?", help="one dimension or facet, or `rules` (default: all)")
    parser.add_argument("--private", action="store_true", help="include private items")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.part == "rules":
        _show_rules(reports.rules(home, with_private(options.private)), as_json=options.json)
        return
    report = reports.show(home, options.part, audience=with_private(options.private))
    if options.json:
        console.print_json(report)
    else:
        lines = list(_lines(report["dimensions"], console.style()))
        console.print_lines(lines or [f"Nothing here yet. `{console.twin_command()} start` begins an interview."])


def _show_rules(report: reports.RuleListing, *, as_json: bool) -> None:
    if as_json:
        console.print_json(report)
    else:
        console.print_lines([*rule_views.rules(report["rules"]), *rule_views.repeated(report["repeated_corrections"])])


def _lines(dimensions: dict[str, dict[str, list[ObservationView]]], style: views.Style) -> Iterator[str]:
    ids = [each["id"] for facets in dimensions.values() for listed in facets.values() for each in listed]
    width = len(str(max(ids, default=0))) + 1
    for dimension, facets in dimensions.items():
        if any(facets.values()):
            yield style(views.title(dimension), "bold")
        for facet, observations in facets.items():
            if observations:
                yield style(f"  {views.title(facet)}", "cyan")
            for each in observations:
                lead = f"    {'#' + str(each['id']):>{width}}  {each['confidence']:.2f}  "
                yield console.wrap(_sentence(each), " " * len(lead), first=lead)


def _sentence(observation: ObservationView) -> str:
    label = observation["subject"] or views.title(observation["trait"])
    if observation["origin"] == "owner":
        label = "your rule"
    notes = [observation["context"]] if observation["context"] else []
    notes += [scopes.describe(observation["scope"])] if observation["scope"] else []
    notes += [f"{link['kind']} #{link['id']}" for link in observation["links"]]
    aside = f" ({'; '.join(notes)})" if notes else ""
    return f"{label}: {observation['value']}{aside} [{observation['basis']}, {observation['share']}]"
