"""The `twin` command. Each command is a module with a docstring, an EXAMPLE, `configure` and `run`."""

from __future__ import annotations

import sys
from importlib import import_module

from digital_twin import __version__
from digital_twin.interfaces import views
from digital_twin.interfaces.cli.runner import run_module
from digital_twin.text import suggestion

GROUPS = {
    "Begin": {
        "start": "set up if needed, then be interviewed",
        "demo": "a tour with an invented person",
        "init": "make a home for your twin",
        "interview": "answer questions in the terminal, without Claude Code",
    },
    "Teach it": {
        "remember": "state a fact or a rule",
        "import": "learn from chats, mail and notes that you wrote",
        "refresh": "read imported sources again for what is new",
        "study": "have a model that you name read what was imported",
        "sources": "what was imported, and what counts as your voice",
        "people": "who you write with; merge one person's names",
        "merge": "join observations that say the same thing",
    },
    "Look inside": {
        "status": "how much your twin knows",
        "show": "what it believes about you",
        "why": "the quotes and the score behind one belief",
        "recall": "search everything it holds",
        "messages": "what was recorded",
        "sessions": "your conversations",
    },
    "Sound like you": {
        "voice": "your writing habits; check a draft against them",
        "calibrate": "answer questions that the twin has predicted",
        "fidelity": "how well it predicts you, beside a baseline",
        "ask": "ask your twin, through a model that you name",
        "export": "take your twin elsewhere",
    },
    "Put it to work": {
        "connect": "give another client or project your twin",
        "disconnect": "take it away again",
        "capture": "record conversations in one other project",
        "prepare": "what an agent is given for a request",
        "knowledge": "the folders that it searches and cites",
        "wiki": "undigested notes, broken links and the index page",
        "task": "goals, steps, cards and recurring work",
        "approve": "list what awaits you, or approve it",
        "reject": "turn it down",
        "hold": "tools that need your approval for each call",
    },
    "Stay in charge": {
        "serve": "the local page and HTTP API",
        "review": "confirm, edit, reject or hide what it learned",
        "forget": "erase something for good",
        "audit": "who enabled, approved or erased what",
        "backup": "one archive of everything",
        "restore": "bring a backup back",
    },
    "Run": {
        "mcp": "serve the twin to an agent over stdio",
        "doctor": "check the home and name what is wrong",
    },
}
COMMANDS = [name for commands in GROUPS.values() for name in commands]


def main() -> int:
    arguments = sys.argv[1:]
    # `--home` is each command's option, but people also put it first.
    leading = 2 if arguments[:1] == ["--home"] else 1 if arguments and arguments[0].startswith("--home=") else 0
    name, *rest = arguments[leading:] or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help", "--version"):
        print(f"twin {__version__}" if name == "--version" else _overview())
        return 0
    if name not in COMMANDS:
        hint = suggestion(name, COMMANDS) or " `twin --help` lists them."
        print(f"twin: there is no command {name!r}.{hint}", file=sys.stderr)
        return 2
    module = import_module(f"{__name__}.commands.{'import_' if name == 'import' else name}")
    return run_module(module, f"twin {name}", [*arguments[:leading], *rest])


def _overview() -> str:
    lines = ["usage: twin COMMAND [--home DIR]    (twin COMMAND --help shows an example)"]
    width = max(map(len, COMMANDS))
    for group, commands in GROUPS.items():
        lines += ["", group, *views.table([(name.ljust(width), text) for name, text in commands.items()], "  ")]
    return "\n".join(lines)
