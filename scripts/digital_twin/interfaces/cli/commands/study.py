"""Have a model that you name read your most telling unread messages. Its claims pass the same checks as any."""

from __future__ import annotations

import argparse

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console, model_options
from digital_twin.learning import study
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = 'twin study --with "claude -p" --messages 200'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--messages", type=int, metavar="N", help=f"how many (default {study.DEFAULT_MESSAGES})")
    model_options.add_options(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    model = model_options.chosen(home, options)
    console.warn(study.begin(home, options.messages))
    report = study.run_with_model(home, model)
    if options.json:
        console.print_json(report)
    else:
        print(
            f"Read {counted(report['read'], 'message')}; {counted(report['refused'], 'candidate')} failed the checks."
        )
        console.print_lines(console.wrap(fault, "    ", first="  - ") for fault in report["faults"])
        if report["learned"]:
            print(*views.session_end(report, console.style()), sep="\n")
        else:
            print("Nothing new was learned.")
