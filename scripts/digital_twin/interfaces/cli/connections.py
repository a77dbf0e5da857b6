"""What `connect` and `disconnect` share: show the changes, then make them."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from typing import Any

from digital_twin.interfaces.cli import confirmation, console
from digital_twin.interfaces.views import safe


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    confirmation.add_yes(parser)
    console.add_json(parser)


def carry_out(
    act: Callable[[bool], dict[str, Any]],
    options: argparse.Namespace,
    *,
    done: str,
    needless: str,
    warning: str = "",
    question: str = "",
) -> None:
    """`act(dry_run)` reads the files anew each time, since a running client may write while the owner decides."""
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
    else:
        print(needless if not report["changes"] else "Nothing was changed." if options.dry_run else done)


def _described(changes: list[dict[str, Any]]) -> Iterator[str]:
    for change in changes:
        through = f", through {change['through']}" if change["through"] else ""
        yield safe(f"{change['action'].capitalize()} {change['path']}{through}")
        for line in [*change["lines"], *([f"keep a backup as {change['backup']}"] if change["backup"] else [])]:
            yield console.wrap(line, "    ", "  - ")
