"""Build an invented person's twin in a throw-away home, through the real commands, and show it around."""

from __future__ import annotations

import argparse
import os
import shlex
import tempfile

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.setup import demo
from digital_twin.store.home import Home

EXAMPLE = "twin demo --keep ~/twin-demo"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="DIR", help="build it in this new folder, and leave it there")


def run(home: Home, options: argparse.Namespace) -> None:
    kept = options.keep and Home(options.keep).root
    if kept and os.path.exists(kept) and (not os.path.isdir(kept) or os.listdir(kept)):
        raise TwinError(f"{kept} is not empty. Name a new folder.")
    person = demo.invented_person()
    print(f"{person['name']} is invented, and all her words are model-written. Your own twin is not touched.")
    with tempfile.TemporaryDirectory() as scratch:
        built = Home(kept or os.path.join(scratch, "twin"))
        demo.build(built, person)
        _tour(built, person["request"])
    if kept:
        print(f"\nTry it: {console.twin_command()} start --home {shlex.quote(kept)}\nThen type: {person['request']}")


def _tour(built: Home, request: str) -> None:
    style = console.style()
    for caption, arguments in (
        ("After one short interview and one imported chat:", ["status"]),
        ("Every belief has a receipt:", ["why", "3"]),
        ("Her habits, counted with no model:", ["voice"]),
        (
            "A draft that is not like her:",
            [
                "voice",
                "check",
                "Dear Mr Reyes, I sincerely regret to inform you that your order has been delayed. Kind regards.",
            ],
        ),
        ("Who is waiting for her:", ["today"]),
        ("Work outlives a conversation:", ["task"]),
        (f'Without the twin, an agent is given "{request}" and nothing else. With it:', ["prepare", request]),
    ):
        print(f"\n{style(caption, 'bold')}\n{style('$ twin ' + shlex.join(arguments), 'cyan')}")
        print(demo.run(built, *arguments), end="")
