"""The options of the commands that call a model."""

from __future__ import annotations

import argparse
import os

from digital_twin.clients.model_command import DEFAULT_SECONDS, OutsideModel
from digital_twin.clients.model_programs import LARGE_PROMPT_CHARS, SMALL_PROMPT_CHARS
from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.store.home import Home
from digital_twin.text import whole_number

_LEAST_PROMPT_CHARS = 3000


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--with",
        dest="command",
        default=os.environ.get("TWIN_MODEL"),
        metavar="COMMAND",
        help='reads a prompt on stdin, such as "claude -p" or "ollama run llama3" (default: $TWIN_MODEL)',
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="for each call (default %(default)g)",
    )
    parser.add_argument(
        "--prompt-chars",
        type=characters,
        default=os.environ.get("TWIN_PROMPT_CHARS") or None,
        metavar="N",
        help="the most that one prompt may hold (default: $TWIN_PROMPT_CHARS, else "
        f"{SMALL_PROMPT_CHARS} for ollama and llm, and {LARGE_PROMPT_CHARS} for other programs)",
    )


def characters(text: str) -> int:
    number = whole_number(text.replace(",", ""))
    if number is None or number < _LEAST_PROMPT_CHARS:
        raise argparse.ArgumentTypeError(
            f"{text!r} will not do. Give it, or TWIN_PROMPT_CHARS, a whole number of {_LEAST_PROMPT_CHARS} or more."
        )
    return number


def seconds(text: str) -> float:
    if not 0 < float(text) <= 24 * 3600:
        raise ValueError(text)
    return float(text)


def chosen(home: Home, options: argparse.Namespace) -> OutsideModel:
    home.require()
    if not options.command:
        raise TwinError('Name the model to use, as in --with "claude -p". The twin never picks one for you.')
    return OutsideModel(home, options.command, console.warn, options.timeout, options.prompt_chars)
