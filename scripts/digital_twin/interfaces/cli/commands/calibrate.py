"""Answer about ten questions that the twin has predicted, then see how it did. Stop any time and go on later."""

from __future__ import annotations

import argparse
import sys

from digital_twin.calibration import rounds
from digital_twin.errors import TwinError
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console, model_options
from digital_twin.interfaces.trial_views import question_lines, round_lines
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = 'twin calibrate --with "claude -p"'

_STOPS = ("quit", "stop", "q", "#end")
_HOW_TO_SEAL = 'Name a model to predict one, as in --with "claude -p", or type #calibrate in Claude Code.'


def configure(parser: argparse.ArgumentParser) -> None:
    model_options.add_options(parser)
    parser.add_argument("--items", metavar="FILE", help="a questionnaire to draw on first (JSON, JSONL or CSV)")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    model = model_options.chosen(home, options) if options.command else None
    report: dict[str, object] = {"finished": False}
    result = None
    if options.items is not None:
        loaded = rounds.load_items(home, options.items)
        report["loaded"] = loaded
        console.warn(f"Loaded {counted(loaded, 'question')}. New rounds draw on them first.")
    if model:
        rounds.seal_with(home, model)
    elif options.items is None:
        rounds.open_retests(home)

    if rounds.waiting(home) is None:
        if options.items is None:
            raise TwinError(f"No sealed round is waiting. {_HOW_TO_SEAL}")
        console.warn(f"No sealed round is waiting. {_HOW_TO_SEAL}")
    elif _ask_the_owner(home, on_stderr=options.json):
        result = rounds.round_result(home)
        report.update(result, finished=True)
    else:
        console.warn("Stopped. Your answers are kept, and `twin calibrate` goes on from here.")

    if options.json:
        console.print_json(report)
    elif result:
        console.print_lines(["", *round_lines(result, console.style())])


def _ask_the_owner(home: Home, *, on_stderr: bool) -> bool:
    """Whether they came to the end of the round."""
    output = sys.stderr if on_stderr else sys.stdout
    style = views.PLAIN if on_stderr else console.style()
    print("The predictions are sealed. Type stop to go on another time.", file=output)
    while question := rounds.waiting(home):
        print("", *question_lines(question, style), sep="\n", file=output, flush=True)
        try:
            line = sys.stdin.buffer.readline()
        except KeyboardInterrupt:
            return False
        typed = line.decode(sys.stdin.encoding, "replace").lstrip("\ufeff").strip()
        if not rounds.answer(home, question["trial_id"], typed):
            if not line or typed.lower() in _STOPS:
                return False
            print("That is none of the options.", file=output)
    return True
