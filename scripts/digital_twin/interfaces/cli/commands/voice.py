"""Show your habits of writing, or check how much a draft sounds like you. A likeness is not proof of authorship."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from digital_twin.errors import TwinError
from digital_twin.interfaces import views
from digital_twin.interfaces.cli import batch, console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.store.home import Home
from digital_twin.text import clip, counted
from digital_twin.voice import voice_check
from digital_twin.voice.likeness import Likeness
from digital_twin.voice.measured import context
from digital_twin.voice.registers import REGISTERS
from digital_twin.voice.sample import FEWEST_MESSAGES

EXAMPLE = 'twin voice check "Running late, start without me." --register chat'

_EXAMPLES = 2
_EXAMPLE_CHARS = 160


def configure(parser: argparse.ArgumentParser) -> None:
    _add_options(parser, None)
    actions = parser.add_subparsers(dest="action", metavar="check")
    check = actions.add_parser("check", help="score a draft and say what to change", epilog=f"example: {EXAMPLE}")
    check.add_argument("text", nargs="?", type=text_argument, help="the draft (default: standard input)")
    batch.add_flag(check)
    # Without defaults of their own, so that an option given before `check` is kept.
    _add_options(check, argparse.SUPPRESS)
    check.add_argument("--home", metavar="DIR", default=argparse.SUPPRESS, help="the twin's folder")


def run(home: Home, options: argparse.Namespace) -> None:
    if options.action is None:
        report = voice_check.describe(home, options.register)
        _show(report, _habit_lines(report, console.style()), as_json=options.json)
    elif options.batch:
        if options.text is not None:
            raise TwinError("Give either a text or --batch.")
        batch.answer_each(voice_check.Checker(home, options.register).check)
    else:
        text = console.read_stdin() if options.text is None else options.text
        likeness = voice_check.check(home, text, options.register)
        _show(likeness, _check_lines(likeness, console.style()), as_json=options.json)


def _show(report: object, lines: Iterator[str], *, as_json: bool) -> None:
    if as_json:
        console.print_json(report)
    else:
        console.print_lines(lines)


def _add_options(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument("--register", choices=REGISTERS, default=default, help="only this kind of writing")
    parser.add_argument("--json", action="store_true", default=default, help="print JSON")


def _habit_lines(report: voice_check.VoiceReport, style: views.Style) -> Iterator[str]:
    if not report["voices"]:
        yield console.wrap(
            f"Too little to tell from {counted(report['messages'], 'message')} of yours: it takes about"
            f" {FEWEST_MESSAGES}. Add chats or mail with `{console.twin_command()} import PATH`."
        )
    for number, each in enumerate(report["voices"]):
        title = context(each["register"] or "", each["language"] or "") or "all your writing"
        heading = style(title[0].upper() + title[1:], "bold")
        yield "\n" * bool(number) + f"{heading} (from {counted(each['messages'], 'message')})"
        for habit in each["habits"]:
            yield console.wrap(habit["sentence"], "  ")
            for example in habit["examples"][:_EXAMPLES]:
                yield style(console.wrap(f'"{clip(example["text"], _EXAMPLE_CHARS)}"', " " * 6), "dim")


def _check_lines(report: Likeness, style: views.Style) -> Iterator[str]:
    yield f"{style(report['verdict'].capitalize(), 'bold')} (score {report['score']:.2f})"
    for reason in report["reasons"]:
        yield console.wrap(reason, "    ", first="  - ")
    yield style(console.wrap(report["basis"]), "dim")
