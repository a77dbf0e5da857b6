"""State a fact or a rule, as #remember does. With --mine, hand in a text that you wrote, as #mine does."""

from __future__ import annotations

import argparse
import os

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.live import terminal
from digital_twin.rules import scopes
from digital_twin.store.home import Home

EXAMPLE = 'twin remember "I never quote a price without seeing the site"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", type=text_argument, help="default: standard input")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--scope", type=text_argument, help=f"where the rule holds: {scopes.CHOICES}")
    kinds.add_argument("--mine", action="store_true", help="it is a sample of your writing, not a rule")
    parser.add_argument("--private", action="store_true", help="store it as private")


def run(home: Home, options: argparse.Namespace) -> None:
    home.require()
    if options.scope is not None and (scope := scopes.parse(options.scope, os.getcwd())):
        terminal.remember_for(home, options.text or console.read_stdin(), scope, private=options.private)
        print(console.wrap(f"Remembered, {scopes.describe(scope)}."))
        return
    directives = ("#mine" if options.mine else "#remember") + (" #private" if options.private else "")
    terminal.record_terminal_prompt(home, f"{directives} {options.text or console.read_stdin()}")
    print("Kept as your own writing." if options.mine else "Remembered.")
