"""The `twin` command. Each command is a module with a docstring, an EXAMPLE, `configure` and `run`."""

from __future__ import annotations

import sys
from importlib import import_module

from digital_twin import __version__
from digital_twin.interfaces.cli.runner import run_module
from digital_twin.text import suggestion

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
    groups = [f"{wish}\n    {'  '.join(commands.split())}" for wish, commands in GROUPS.items()]
    closing = "New here? Run `twin start`. `twin COMMAND --help` explains one, with an example."
    return "\n".join(["usage: twin COMMAND [--home DIR]", "", *groups, "", closing])
