"""Learn from what you already wrote: chats, mail, notes and more, as a file, a folder or a zip.

The format is recognised by content. Importing again adds only what is new.
"""

from __future__ import annotations

import argparse

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console, importing
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.operations.ingest.plan import Settings
from digital_twin.operations.ingest.run import ingest
from digital_twin.store.home import Home

EXAMPLE = 'twin import "WhatsApp Chat with Tomas.txt" --me "Mira Okafor" --dry-run'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument(
        "--me", action="append", default=[], type=text_argument, metavar="NAME", help="your name or address in it"
    )
    parser.add_argument("--date-order", choices=("dmy", "mdy"), help="for dates that the file cannot settle")
    console.add_period(parser)
    parser.add_argument("--dry-run", action="store_true", help="count what would be stored, and store nothing")
    parser.add_argument("--all-mail", action="store_true", help="also threads that you never wrote in")
    parser.add_argument("--mine", action="store_true", help="you wrote these documents, whatever author they name")
    parser.add_argument("--private", action="store_true", help="store what is new as private")
    parser.add_argument("--no-voice", action="store_true", help="learn facts from it, but not your style")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    since, until = console.period(options)
    settings = Settings(options.me, options.date_order, since, until, options.all_mail, options.mine, options.private)
    report = ingest(
        home, options.paths, settings, importing.AtTerminal(), dry_run=options.dry_run, voice=not options.no_voice
    )
    importing.print_report(report, dry_run=options.dry_run, as_json=options.json)
    if not report.found:
        reasons = "; ".join(f"{reason} ({count:,})" for reason, count in report.skipped.most_common(5))
        advice = "" if report.problems else " docs/importing.md lists the formats and the options."
        raise TwinError("Nothing was imported." + (f" Skipped: {reasons}." if reasons else "") + advice)
