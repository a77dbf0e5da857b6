"""Show who is waiting on you, what you promised, what you are waiting for, today's events and due tasks."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console, open_items
from digital_twin.sessions.caller import Caller
from digital_twin.store.audience import with_private
from digital_twin.store.home import Home
from digital_twin.text import counted
from digital_twin.today import report
from digital_twin.today.freshness import Source

EXAMPLE = "twin today --dismiss m412"


def configure(parser: argparse.ArgumentParser) -> None:
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--dismiss", nargs="+", metavar="ID", help="take these items off the list")
    change.add_argument("--bring-back", nargs="+", metavar="ID", help="list these dismissed items again")
    parser.add_argument("--all", action="store_true", help="more than a screenful, and what you dismissed")
    parser.add_argument("--as-of", type=console.day, metavar="DAY", help="as things stood at the end of this day")
    parser.add_argument("--private", action="store_true", help="include private items")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    audience = with_private(options.private)
    result: object
    if ids := options.dismiss or options.bring_back:
        dismissed = bool(options.dismiss)
        items = report.set_dismissed(Caller.owner(home), audience, ids, dismissed=dismissed, as_of=options.as_of)
        result = {"dismissed" if dismissed else "brought_back": items}
        named = " ".join(each["id"] for each in items)
        lines = [f"Dismissed. `twin today --bring-back {named}` undoes that." if dismissed else f"Back: {named}."]
    else:
        most = None if options.all or options.json else report.ON_A_SCREEN
        result = today = report.today(home, audience, options.as_of, most)
        lines = [] if options.json else list(_screen(today, console.style(), whole=options.all))
    if options.json:
        console.print_json(result)
    else:
        console.print_lines(lines)


def _screen(today: report.Today, style: views.Style, *, whole: bool) -> Iterator[str]:
    yield console.wrap(" ".join([f"{today['day']}.", *map(_reach, today["sources"])]))
    if today["caution"]:
        yield style(console.wrap(today["caution"]), "bold")
    sections = {
        "waiting_on_you": today["waiting_on_you"],
        "promised": today["promised"],
        "waiting_for": today["waiting_for"],
        "events": today["events"],
        "due": today["due"],
        "dismissed": today["dismissed"] if whole else [],
    }
    left_out = sum(count for name, count in today["not_shown"].items() if sections[name])
    if not whole:
        left_out += open_items.fit_to_a_screen(sections)
    yield from open_items.lines(sections, today["day"], style, whole=whole)
    yield ""
    notes = ["`twin today --dismiss ID` takes one off." if any(sections.values()) else "Nothing is known to be open."]
    if left_out:
        notes.append(f"--all shows {left_out:,} more.")
    if today["lapsed_promises"]:
        notes.append(f"Too long past to list: {counted(today['lapsed_promises'], 'promise')}.")
    yield style(console.wrap(" ".join(notes)), "dim")


def _reach(source: Source) -> str:
    if source["age_days"] is None:
        return f"Nothing recent from {source['name']}."
    when = f"{source['until']}, {open_items.ago(source['age_days'])}" if source["age_days"] else "today"
    return f"Calendar read {when}." if source["name"] == "calendar" else f"Newest in {source['name']}: {when}."
