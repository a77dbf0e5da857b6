"""The `twin` command. Each command is a module with a docstring, an EXAMPLE, `configure` and `run`."""

from __future__ import annotations

import sys
from importlib import import_module

from digital_twin import __version__
from digital_twin.interfaces.cli.runner import run_module
from digital_twin.text import suggestion

ESSENTIALS = {
    "start": "begin here: learn from what you wrote, or be interviewed",
    "demo": "see the twin of an invented person",
    "import": "read an export of chats or mail, notes, or a repository",
    "about": "show your portrait, or the page on one subject",
    "today": "show who is waiting on you, and what you promised",
    "recall": "search everything that the twin has read",
    "serve": "open your twin in a browser",
    "review": "correct or reject something that it believes",
    "forget": "erase something for good",
    "connect": "use your twin in other projects and clients",
    "backup": "keep a copy of your twin",
    "doctor": "check that all is well, and say how to mend what is not",
}
GROUPS = {
    "Begin: be interviewed, or take a tour": "start interview demo init",
    "Teach it what you already wrote": "import refresh study remember sources people",
    "See what it knows, and why": "about status show why recall messages sessions serve",
    "Sound like you, and measure how well": "voice calibrate fidelity ask",
    "Use it in other projects and clients": "connect disconnect capture prepare knowledge wiki mcp",
    "Give it work, and decide what it may do": "today task approve reject hold audit",
    "Correct it, or make it forget": "review merge forget",
    "Keep it safe, or take it with you": "backup restore doctor export",
}
COMMANDS = " ".join(GROUPS.values()).split()
_HELP = ("-h", "--help", "help")
_USAGE = "usage: twin COMMAND [--home DIR]"
_ONE_COMMAND = "`twin COMMAND --help` explains one, with an example."


def main() -> int:
    arguments = sys.argv[1:]
    # `--home` is each command's option, but people also put it first.
    leading = 2 if arguments[:1] == ["--home"] else 1 if arguments and arguments[0].startswith("--home=") else 0
    name, *rest = arguments[leading:] or ["--help"]
    if name in _HELP and rest in (["all"], ["--all"]):
        print(_every_command())
        return 0
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in (*_HELP, "--version"):
        print(f"twin {__version__}" if name == "--version" else _overview())
        return 0
    if name not in COMMANDS:
        hint = suggestion(name, COMMANDS) or " `twin help all` lists them."
        print(f"twin: there is no command {name!r}.{hint}", file=sys.stderr)
        return 2
    module = import_module(f"{__name__}.commands.{'import_' if name == 'import' else name}")
    return run_module(module, f"twin {name}", [*arguments[:leading], *rest])


def _overview() -> str:
    rows = [f"  {name:<9}{purpose}" for name, purpose in ESSENTIALS.items()]
    return "\n".join([_USAGE, "", *rows, "", f"`twin help all` lists all {len(COMMANDS)} commands.", _ONE_COMMAND])


def _every_command() -> str:
    groups = [f"{wish}\n    {'  '.join(commands.split())}" for wish, commands in GROUPS.items()]
    return "\n".join([_USAGE, "", *groups, "", _ONE_COMMAND])
