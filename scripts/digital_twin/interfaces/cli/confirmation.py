"""Ask the owner before an act that is theirs alone."""

from __future__ import annotations

import argparse
from contextlib import suppress

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="do not ask")


def typed(cue: str) -> str:
    """Return the owner's answer, or nothing at the end of input."""
    try:
        return input(cue).strip()
    except EOFError:
        print()
        return ""


def agrees(question: str) -> bool:
    """Ask about a step that the owner came for, so that Enter is a yes. The end of input is a no."""
    with suppress(EOFError):
        while (answer := input(f"{question} [Y/n] ").strip().lower()) not in ("n", "no", "skip"):
            if answer in ("", "y", "yes"):
                return True
    return False


def confirm(question: str, yes: bool) -> None:
    """Returns only if the owner agrees, and raises TwinError otherwise."""
    if yes:
        return
    if not console.is_interactive():
        raise TwinError("Nothing was changed, as there is no terminal to ask in. Add --yes to go ahead.")
    if typed(f"{question} [y/N] ").lower() not in ("y", "yes"):
        raise TwinError("Nothing was changed.")
