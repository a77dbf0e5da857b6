"""Make a home for your twin. Running it again keeps your data and refreshes the agent's files."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.setup import lifetime
from digital_twin.setup.init import InitReport, initialise
from digital_twin.store.home import Home

EXAMPLE = 'twin init --name "Mira Okafor" --home ~/digital-twin'
TRUST = "When Claude Code asks whether you trust this folder, say yes: nothing is recorded until you do."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", type=text_argument, help="your name")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    report = initialise(home, options.name)
    if options.json:
        console.print_json(report)
    else:
        console.print_lines([*describe(report), TRUST, f"Next: {console.command_for(home, 'start')}"])
    warn_of_passing_python(home)


def warn_of_passing_python(home: Home) -> None:
    if not home.is_checkout and (cache := lifetime.cache_around_program()):
        warning = (
            f"Warning: this copy of twin runs from a cache ({cache}), as it does under uvx or `pipx run`. The hooks "
            "point into that cache, so recording stops when it is cleared. Install twin for good, with `uv tool "
            "install` or `pipx install` and the same source, and then run `twin init` again. Your data is kept."
        )
        console.warn(console.wrap(warning))


def describe(report: InitReport) -> list[str]:
    """Return the lines that tell the owner what was set up."""
    lines = [f"Your twin lives in {report['home']}: db/, model/, transcripts/ and workspace/, readable by you alone."]
    if report["in_checkout"]:
        lines.append("Git ignores that data, so `git clean -x` would erase it.")
    if report["written"] and not report["created"]:
        lines.append(f"Refreshed: {', '.join(report['written'])}.")
    lines += [f"Kept your own {name}; this version's is beside it, as {name}.new." for name in report["kept"]]
    return lines
