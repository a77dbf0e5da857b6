"""Have a model that you name read all that is unread, or a sample. Its claims pass the same checks as any."""

from __future__ import annotations

import argparse

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console, model_options, rule_views
from digital_twin.learning import repeated_corrections, study
from digital_twin.learning.reading import batches, with_model
from digital_twin.store.audience import PUBLIC
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = 'twin study --with "claude -p" --all'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="read whole conversations, and then write the portrait")
    parser.add_argument(
        "--messages", type=int, metavar="N", help=f"at most so many (without --all, default {study.DEFAULT_MESSAGES})"
    )
    model_options.add_options(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    model = model_options.chosen(home, options)
    report: study.StudyResult
    if options.all:
        console.warn(batches.begin(home, None, PUBLIC, options.messages))
        report = with_model.run(home, model)
    else:
        console.warn(study.begin(home, options.messages))
        report = study.run_with_model(home, model)
    repeated = repeated_corrections.find(home)
    if options.json:
        console.print_json({**report, "repeated_corrections": repeated})
    else:
        print(
            f"Read {counted(report['read'], 'message')}; {counted(report['refused'], 'candidate')} failed the checks."
        )
        console.print_lines(console.wrap(fault, "    ", first="  - ") for fault in report["faults"])
        if report["learned"]:
            print(*views.session_end(report, console.style()), sep="\n")
        else:
            print("Nothing new was learned.")
        if report.get("portrait_lines"):
            print("Next: `twin about` shows your portrait.")
        console.print_lines(rule_views.repeated(repeated))
