"""Ask the owner before an act that is theirs alone."""

from __future__ import annotations

import argparse

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="do not ask")


def confirm(question: str, yes: bool) -> None:
    """Returns only if the owner agrees, and raises TwinError otherwise."""
    if yes:
        return
    if not console.is_interactive():
        raise TwinError("Nothing was changed, as there is no terminal to ask in. Add --yes to go ahead.")
    try:
        answer = input(f"{question} [y/N] ")
    except EOFError:
        answer = ""
    if answer.strip().lower() not in ("y", "yes"):
        raise TwinError("Nothing was changed.")
