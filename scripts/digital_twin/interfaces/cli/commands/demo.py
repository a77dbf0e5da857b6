"""Build an invented person's twin in a throw-away home, through the real commands, and show it around."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import subprocess
import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.operations.agent_files import launcher
from digital_twin.store import clock
from digital_twin.store.home import Home

EXAMPLE = "twin demo --keep ~/twin-demo"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="DIR", help="build it in this new folder, and leave it there")


def run(home: Home, options: argparse.Namespace) -> None:
    kept = options.keep and Home(options.keep).root
    if kept and os.path.exists(kept) and (not os.path.isdir(kept) or os.listdir(kept)):
        raise TwinError(f"{kept} is not empty. Name a new folder.")
    person = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    print(f"{person['name']} is invented, and all her words are model-written. Your own twin is not touched.")
    with tempfile.TemporaryDirectory() as scratch:
        demo = Home(kept or os.path.join(scratch, "twin"))
        _build(demo, person)
        _tour(demo, person["request"])
    if kept:
        print(f"\nTry it: {console.twin_command()} start --home {shlex.quote(kept)}\nThen type: {person['request']}")


def _build(demo: Home, person: dict[str, Any]) -> None:
    _twin(demo, "init", "--name", person["name"])
    _twin(demo, "interview", stdin="\n".join(person["interview"]))
    for rule in person["rules"]:
        _twin(demo, "remember", rule)
    lines = []
    for number, exchange in enumerate(person["chat"]):
        day = clock.today() - timedelta(days=3 * (len(person["chat"]) - number))
        for minute, (speaker, text) in enumerate(zip(("Tomas Reyes", person["name"]), exchange)):
            lines.append(f"{day:%d/%m/%Y}, 10:0{minute} - {speaker}: {text}\n")
    export = Path(demo.root, "WhatsApp Chat with Tomas Reyes.txt")
    export.write_text("".join(lines), encoding="utf-8")
    _twin(demo, "import", str(export))
    Path(demo.workspace, "raw", "kiln-log.md").write_text(person["note"], encoding="utf-8")
    _twin(demo, "task", "add", person["goal"], *person["steps"])


def _tour(demo: Home, request: str) -> None:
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
        ("Work outlives a conversation:", ["task"]),
        (f'Without the twin, an agent is given "{request}" and nothing else. With it:', ["prepare", request]),
    ):
        print(f"\n{style(caption, 'bold')}\n{style('$ twin ' + shlex.join(arguments), 'cyan')}")
        print(_twin(demo, *arguments), end="")


def _twin(demo: Home, *arguments: str, stdin: str = "") -> str:
    command = [*launcher("cli"), *arguments, "--home", demo.root]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise TwinError(f"The demo stopped at `twin {arguments[0]}`. {done.stderr.strip()}")
    return done.stdout
