"""State a fact or a rule, as #remember does. With --mine, hand in a text that you wrote, as #mine does."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.live import terminal
from digital_twin.store.home import Home

EXAMPLE = 'twin remember "I never quote a price without seeing the site"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", type=text_argument, help="default: standard input")
    parser.add_argument("--mine", action="store_true", help="it is a sample of your writing, not a rule")
    parser.add_argument("--private", action="store_true", help="store it as private")


def run(home: Home, options: argparse.Namespace) -> None:
    home.require()
    directives = ("#mine" if options.mine else "#remember") + (" #private" if options.private else "")
    terminal.record_terminal_prompt(home, f"{directives} {options.text or console.read_stdin()}")
    print("Kept as your own writing." if options.mine else "Remembered.")
