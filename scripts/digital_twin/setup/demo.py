"""Build an invented person's twin through the real commands."""

from __future__ import annotations

import json
import subprocess
from datetime import timedelta
from pathlib import Path
from typing import TypedDict

from digital_twin.clients.agent_files import launcher
from digital_twin.errors import TwinError
from digital_twin.learning import propose, session_end
from digital_twin.sessions.caller import Caller
from digital_twin.store import clock
from digital_twin.store.home import Home


class _Line(TypedDict):
    text: str
    claims: list[object]  # the candidates that it rests on


class InventedPerson(TypedDict):
    name: str
    interview: list[str]
    rules: list[str]
    chats: dict[str, list[tuple[int, str, str]]]  # by correspondent: days ago, what they wrote, and what she did
    portrait: list[_Line]
    promise: dict[str, str]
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
    run(demo, "import", _export_chats(demo, person), "--date-order", "dmy")
    _study(demo, person)
    Path(demo.workspace, "raw", "kiln-log.md").write_text(person["note"], encoding="utf-8")
    run(demo, "task", "add", person["goal"], *person["steps"])


def _export_chats(demo: Home, person: InventedPerson) -> str:
    folder = Path(demo.root, "chats")
    folder.mkdir()
    for other, exchanges in person["chats"].items():
        lines = [
            f"{clock.today() - timedelta(days=days_ago):%d/%m/%Y}, 10:0{minute} - {speaker}: {text}\n"
            for days_ago, *texts in exchanges
            for minute, (speaker, text) in enumerate(zip((other, person["name"]), texts))
            if text
        ]
        (folder / f"WhatsApp Chat with {other}.txt").write_text("".join(lines), encoding="utf-8")
    return str(folder)


def _study(demo: Home, person: InventedPerson) -> None:
    """Hand in what a model would after reading her chats. It passes the same checks, quote by quote."""
    key = "study-demo"
    caller = Caller(demo, key)
    lines = [{"text": line["text"], "cites": _file(caller, line["claims"])} for line in person["portrait"]]
    _file(caller, [person["promise"]])
    propose.tidy(caller, None, lines)
    session_end.end(demo, key)


def _file(caller: Caller, candidates: list[object]) -> list[int | None]:
    results = propose.propose(caller, candidates)["results"]
    if faults := [fault for result in results for fault in result.get("faults", [])]:
        raise TwinError(f"The demo stopped at its study. {faults[0]}")
    return [result.get("observation_id") for result in results]


def run(demo: Home, *arguments: str, stdin: str = "") -> str:
    """Run a `twin` command on the demo home, and return what it printed."""
    command = [*launcher("cli"), *arguments, "--home", demo.root]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise TwinError(f"The demo stopped at `twin {arguments[0]}`. {done.stderr.strip()}")
    return done.stdout
