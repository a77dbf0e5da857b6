"""Show your portrait and the subjects that your twin knows, or its page on one subject or person."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from digital_twin.context import about
from digital_twin.context.correspondent import Correspondent
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console, open_items
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.review import reports
from digital_twin.store.audience import PUBLIC, with_private
from digital_twin.store.home import Home
from digital_twin.store.kinds import Basis, Share
from digital_twin.text import counted

EXAMPLE = "twin about family"
_UNBROKEN_SPACE = "\u00a0"


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("subject", nargs="*", default=[], type=text_argument, help="a subject, a word for it, or a name")
    what.add_argument("--sensitive", action="store_true", help="list what is kept from guests and drafts, and why")
    parser.add_argument("--private", action="store_true", help="include private items")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    audience, style = with_private(options.private), console.style()
    report: object
    if options.sensitive:
        listed = reports.sensitive(home, audience)
        report, lines = {"sensitive": listed}, _sensitive(listed, style)
    elif options.subject:
        report = page = reports.subject_page(home, audience, " ".join(options.subject))
        lines = _page(page, style)
    else:
        report = overview = reports.overview(home, audience)
        lines = _overview(overview, style)
    if options.json:
        console.print_json(report)
    else:
        console.print_lines(lines)


def print_overview(home: Home) -> None:
    console.print_lines(_overview(reports.overview(home, PUBLIC), console.style()))


def _overview(report: about.Overview, style: views.Style) -> Iterator[str]:
    if not report["subjects"] and not report["portrait"]:
        yield f"Nothing here yet. `{console.twin_command()} start` has your writing studied, or interviews you."
        yield "In Claude Code, #study all reads what you imported."
        return
    yield style(views.safe(report["owner"] or "You"), "bold")
    yield ""
    ids = [line["id"] for line in report["portrait"] if line["id"]]
    for line in report["portrait"]:
        text = line["text"] + (" (sensitive)" if line["share"] == Share.SENSITIVE else "")
        yield _hanging(_label(line["id"], ids) if line["id"] else "  - ", text, style)
    yield ""
    yield style("Subjects", "bold")
    # Each stays on one line with its count.
    listed = [f"{each['name']} ({each['claims']:,})".replace(" ", _UNBROKEN_SPACE) for each in report["subjects"]]
    yield console.wrap(", ".join(listed), "  ").replace(_UNBROKEN_SPACE, " ")
    yield ""
    yield style("`twin about SUBJECT` opens a page.", "dim")
    if ids:
        yield style("`twin why ID` shows what a line rests on.", "dim")
        yield style("`twin review ID --edit TEXT` rewords a line, and --reject strikes it.", "dim")
    else:
        yield style("This portrait is made from the pages. An interview or a study writes a better one.", "dim")


def _page(page: about.Page, style: views.Style) -> Iterator[str]:
    yield style(views.safe(page["subject"]), "bold")
    ids = [each["id"] for each in page["claims"] + page["mentions"]]
    if page["claims"]:
        yield ""
    for each in page["claims"]:
        yield from _entry(each, ids, style)
    if page["mentions"]:
        yield ""
        yield style("On other pages", "bold")
    for each in page["mentions"]:
        yield from _entry(each, ids, style, each["subject"])
    if page["correspondent"]:
        yield ""
        yield from _correspondent(page["correspondent"], page["subject"], style)
    yield from open_items.lines(page["open"], date.today().isoformat(), style, whole=True)
    if page["see_also"]:
        yield ""
        yield console.wrap(f"See also: {', '.join(page['see_also'])}")


def _entry(entry: about.Entry, ids: Sequence[int], style: views.Style, *notes: str) -> Iterator[str]:
    marks = [
        *notes,
        entry["context"],
        "inferred" if entry["basis"] == Basis.INFERRED else None,
        "sensitive" if entry["share"] == Share.SENSITIVE else None,
        "private" if entry["private"] else None,
        *(f"contradicts #{other}" for other in entry["against"]),
    ]
    aside = "; ".join(filter(None, marks))
    lead = f"{_label(entry['id'], ids)}{entry['last_seen']}  "
    yield _hanging(lead, entry["value"] + (f" ({aside})" if aside else ""), style)
    for earlier in entry["before"]:
        text = f"until {earlier['until']}: {earlier['value']} (#{earlier['id']})"
        yield style(console.wrap(text, " " * len(lead)), "dim")


def _correspondent(person: Correspondent, heading: str, style: views.Style) -> Iterator[str]:
    rows = [
        ("Writes as", "" if person["labels"] == [heading] else ", ".join(person["labels"])),
        ("Messages", f"{person['sent']:,} from you, {person['received']:,} from them"),
    ]
    for name, last in (("You last wrote", person["last_sent"]), ("They last wrote", person["last_received"])):
        if last:
            rows.append((name, f'{last["on"] or "undated"}: "{last["text"]}"'))
    rows += [("Latest threads", "; ".join(person["threads"])), ("Lately about", ", ".join(person["topics"]))]
    yield from (_hanging(f"  {name:<17}", text, style) for name, text in rows if text)


def _sensitive(listed: Sequence[about.Sensitive], style: views.Style) -> Iterator[str]:
    if not listed:
        yield "Nothing is marked sensitive. `twin review ID --share sensitive` marks a claim."
        return
    ids = [each["id"] for each in listed]
    for subject, members in groupby(listed, key=lambda each: each["subject"]):
        yield style(views.safe(subject or "In your portrait"), "bold")
        for each in members:
            lead = _label(each["id"], ids)
            yield _hanging(lead, each["value"], style)
            yield style(console.wrap(f"because {each['why']}", " " * len(lead)), "dim")
        yield ""
    yield f"{counted(len(listed), 'item')}, kept from guests, drafts and other projects."
    yield style("`twin review ID --share personal` lowers one.", "dim")


def _label(shown: int, among: Sequence[int]) -> str:
    return f"  {'#' + str(shown):>{len(str(max(among))) + 1}}  "


def _hanging(lead: str, text: str, style: views.Style) -> str:
    return style(lead, "dim") + console.wrap(text, " " * len(lead))[len(lead) :]
