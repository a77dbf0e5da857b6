"""Learn from what you already wrote: chats, mail, notes and more, as a file, a folder or a zip.

The format is recognised by content. Importing again adds only what is new.
With no path it reads workspace/inbox/. A dump from `twin export json` is loaded whole, into an empty home.
"""

from __future__ import annotations

import argparse

from digital_twin.errors import TwinError
from digital_twin.ingest import inbox
from digital_twin.ingest.options import Report, Settings
from digital_twin.ingest.run import ingest
from digital_twin.interfaces.cli import console, importing
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.interfaces.views import ERASURE_UNFINISHED
from digital_twin.portable import load
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = 'twin import "WhatsApp Chat with Tomas.txt" --me "Mira Okafor" --dry-run'
_PUBLIC_HINT = (
    "If the repository is open to all, import it with --public: only then does your agent in other projects "
    "get these commits as examples."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="default: workspace/inbox/")
    parser.add_argument(
        "--me", action="append", default=[], type=text_argument, metavar="NAME", help="your name or address in it"
    )
    parser.add_argument("--date-order", choices=("dmy", "mdy"), help="for dates that the file cannot settle")
    console.add_period(parser)
    parser.add_argument("--dry-run", action="store_true", help="count what would be stored, and store nothing")
    parser.add_argument("--all-mail", action="store_true", help="also threads that you never wrote in")
    parser.add_argument("--mine", action="store_true", help="you wrote these documents, whatever author they name")
    readers = parser.add_mutually_exclusive_group()
    readers.add_argument("--private", action="store_true", help="keep it private, also what is stored already")
    readers.add_argument("--public", action="store_true", help="it is published, as a blog or open repository is")
    parser.add_argument("--no-voice", action="store_true", help="learn facts from it, but not your style")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    since, until = console.period(options)
    settings = Settings(
        options.me, options.date_order, since, until, options.all_mail, options.mine, options.private, options.public
    )
    home.require()
    if any(map(load.is_dump, options.paths)):
        if len(options.paths) > 1 or settings != Settings() or options.no_voice:
            raise TwinError("A dump of a whole twin is loaded alone and as it is. Leave out other paths and options.")
        _load_dump(home, options)
    elif options.paths or not inbox.is_empty(home):
        _ingest(home, options, settings)
    else:
        importing.print_report(Report(), dry_run=options.dry_run, as_json=options.json)
        console.warn(f"The inbox is empty. Put files in {inbox.path(home)}, or name a path to import.")


def _load_dump(home: Home, options: argparse.Namespace) -> None:
    report = load.load(home, options.paths[0], dry_run=options.dry_run)
    if options.json:
        console.print_json(report)
    else:
        held = " and ".join(counted(report["loaded"][f"{noun}s"], noun) for noun in ("message", "observation"))
        print(f"The dump holds {held}. A dry run: nothing was stored." if options.dry_run else f"Loaded {held}.")
    if report["identity_kept"]:
        console.warn("This home's workspace/identity.md has been written in, so it stays. The dump's was not loaded.")
    if report.get("erasure_complete") is False:
        console.warn(ERASURE_UNFINISHED)


def _ingest(home: Home, options: argparse.Namespace, settings: Settings) -> None:
    paths = options.paths or [inbox.path(home)]
    report = ingest(home, paths, settings, importing.AtTerminal(), dry_run=options.dry_run, voice=not options.no_voice)
    importing.print_report(report, dry_run=options.dry_run, as_json=options.json)
    if report.own and "git" in report.formats and not (options.json or settings.public or settings.private):
        print(_PUBLIC_HINT)
    if not report.found and not report.has_mended:
        reasons = "; ".join(f"{reason} ({count:,})" for reason, count in report.skipped.most_common(5))
        advice = "" if report.problems else " docs/reference/formats.md lists the formats."
        raise TwinError("Nothing was imported." + (f" Skipped: {reasons}." if reasons else "") + advice)
