"""Build an invented person's twin in a throw-away home, through the real commands, and show it around."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import tempfile

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.setup import demo
from digital_twin.store.home import Home

EXAMPLE = "twin demo --keep ~/twin-demo"
_STIFF_DRAFT = "Dear Mr Reyes, I sincerely regret that your order has been delayed. Kind regards."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="DIR", help="build it in this new folder, and leave it there")


def run(home: Home, options: argparse.Namespace) -> None:
    kept = options.keep and Home(options.keep).root
    if kept and os.path.exists(kept) and (not os.path.isdir(kept) or os.listdir(kept)):
        raise TwinError(f"{kept} is not empty. Name a new folder.")
    person = demo.invented_person()
    print(f"{person['name']} is invented, and your own twin is not touched.")
    print("Her words and her portrait were model-written beforehand. No model runs now.")
    with tempfile.TemporaryDirectory() as scratch:
        built = Home(kept or os.path.join(scratch, "twin"))
        demo.build(built, person)
        _tour(built)
    twin = console.twin_command()
    if kept:
        there = f"--home {shlex.quote(kept)}"
        print(f"\nTry it in a browser:\n  {twin} serve {there}")
        print(f"See what an agent is told for a request:\n  {twin} prepare {shlex.quote(person['request'])} {there}")
    else:
        print(f"\nTo look around in her twin, keep it: {twin} demo --keep DIR")
    print(f"To make your own: {twin} start")


def _tour(built: Home) -> None:
    style = console.style()
    claim = json.loads(demo.run(built, "about", "customers", "--json"))["claims"][-1]
    for caption, arguments in (
        ("Her portrait, after one short interview and three imported chats:", ["about"]),
        ("Each subject has a page:", ["about", "customers"]),
        ("Each claim has a receipt, in her own words:", ["why", str(claim["id"])]),
        ("What is open today:", ["today"]),
        ("A draft that is not like her:", ["voice", "check", _STIFF_DRAFT]),
    ):
        print(f"\n{style(caption, 'bold')}\n{style('$ twin ' + shlex.join(arguments), 'cyan')}")
        print(demo.run(built, *arguments), end="")
