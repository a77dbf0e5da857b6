"""Erase something from every copy in the home, with whatever rested only on it, and keep it from coming back.

It shows what will go, and asks first.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable

from digital_twin.errors import TwinError
from digital_twin.forgetting import erase, select
from digital_twin.forgetting.previews import ForgetPreview
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import confirmation, console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.store.home import Home

EXAMPLE = 'twin forget --text "the Hamburg offer" --yes'
_METAVARS = {"text": "TEXT", "person": "NAME"}


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    for kind in select.KINDS:
        what.add_argument(f"--{kind}", type=text_argument, metavar=_METAVARS.get(kind, "ID"))
    what.add_argument("--lift", action="store_true", help="let all that was forgotten be learned again")
    parser.add_argument("--dry-run", action="store_true", help="only show what would go")
    confirmation.add_yes(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    home.require()
    if options.lift:
        if not options.dry_run:
            confirmation.confirm("Let imports, restores and the agent bring forgotten things back?", options.yes)
            erase.lift(home)
            print("Nothing is kept from being learned any more.")
        return
    [(kind, value)] = [(kind, vars(options)[kind]) for kind in select.KINDS if vars(options)[kind] is not None]
    if options.dry_run or not options.yes:
        _show(views.forget_preview, erase.preview(home, kind, value), options)
    if not options.dry_run:
        confirmation.confirm("Erase it for good?", options.yes)
        report = erase.forget(home, kind, value)
        _show(views.forgotten, report, options)
        if not report["complete"]:
            raise TwinError(views.ERASURE_UNFINISHED)


def _show(view: Callable[..., list[str]], report: ForgetPreview, options: argparse.Namespace) -> None:
    if options.json:
        console.print_json(report)
    else:
        print(*view(report, console.style()), sep="\n")
