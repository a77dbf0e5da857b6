"""What `connect` and `disconnect` share: show the changes, then make them."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator

from digital_twin.clients.connect import ChangeReport, FileChange
from digital_twin.interfaces.cli import confirmation, console
from digital_twin.interfaces.views import safe


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    confirmation.add_yes(parser)
    console.add_json(parser)


def carry_out(
    act: Callable[[bool], ChangeReport],
    options: argparse.Namespace,
    *,
    done: str,
    needless: str,
    warning: str = "",
    question: str = "",
) -> None:
    """Show what `act(dry_run)` would change, ask the `question` if there is one, and make the changes.

    `act` reads the files anew each time, since a running client may write while the owner decides.
    """
    report = act(True)
    if report["changes"] and not (options.json and (options.yes or options.dry_run or not question)):
        show = console.warn if options.json else print
        show("\n".join([*_described(report["changes"]), *filter(None, [console.wrap(warning)])]))
    if not options.dry_run:
        if report["changes"] and question:
            confirmation.confirm(question, options.yes)
        report = act(False)
    if options.json:
        console.print_json(report)
    elif not report["changes"]:
        print(needless)
    elif options.dry_run:
        print("Nothing was changed.")
    else:
        print(done)


def _described(changes: list[FileChange]) -> Iterator[str]:
    for change in changes:
        through = f", through {change['through']}" if change["through"] else ""
        yield safe(f"{change['action'].capitalize()} {change['path']}{through}")
        for line in change["lines"]:
            yield console.wrap(line, "    ", "  - ")
        if change["backup"]:
            yield console.wrap(f"keep a backup as {change['backup']}", "    ", "  - ")
