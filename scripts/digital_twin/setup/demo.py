"""Build an invented person's twin through the real commands."""

from __future__ import annotations

import json
import subprocess
from datetime import timedelta
from pathlib import Path
from typing import TypedDict

from digital_twin.clients.agent_files import launcher
from digital_twin.errors import TwinError
from digital_twin.store import clock
from digital_twin.store.home import Home


class InventedPerson(TypedDict):
    name: str
    interview: list[str]
    rules: list[str]
    chat: list[list[str]]  # pairs of what a customer wrote and her answer
    unanswered: str  # what he wrote yesterday
    note: str
    goal: str
    steps: list[str]
    request: str


def invented_person() -> InventedPerson:
    person: InventedPerson = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return person


def build(demo: Home, person: InventedPerson) -> None:
    run(demo, "init", "--name", person["name"])
    run(demo, "interview", stdin="\n".join(person["interview"]))
    for rule in person["rules"]:
        run(demo, "remember", rule)
    lines = []
    for number, exchange in enumerate(person["chat"]):
        day = clock.today() - timedelta(days=3 * (len(person["chat"]) - number))
        for minute, (speaker, text) in enumerate(zip(("Tomas Reyes", person["name"]), exchange)):
            lines.append(f"{day:%d/%m/%Y}, 10:0{minute} - {speaker}: {text}\n")
    lines.append(f"{clock.today() - timedelta(days=1):%d/%m/%Y}, 10:00 - Tomas Reyes: {person['unanswered']}\n")
    export = Path(demo.root, "WhatsApp Chat with Tomas Reyes.txt")
    export.write_text("".join(lines), encoding="utf-8")
    run(demo, "import", str(export))
    Path(demo.workspace, "raw", "kiln-log.md").write_text(person["note"], encoding="utf-8")
    run(demo, "task", "add", person["goal"], *person["steps"])


def run(demo: Home, *arguments: str, stdin: str = "") -> str:
    """Run a `twin` command on the demo home, and return what it printed."""
    command = [*launcher("cli"), *arguments, "--home", demo.root]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise TwinError(f"The demo stopped at `twin {arguments[0]}`. {done.stderr.strip()}")
    return done.stdout
