"""The options of the commands that call a model."""

from __future__ import annotations

import argparse
import os

from digital_twin.clients.model_command import DEFAULT_SECONDS, OutsideModel
from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.store.home import Home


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


def seconds(text: str) -> float:
    if not 0 < float(text) <= 24 * 3600:
        raise ValueError(text)
    return float(text)


def chosen(home: Home, options: argparse.Namespace) -> OutsideModel:
    home.require()
    if not options.command:
        raise TwinError('Name the model to use, as in --with "claude -p". The twin never picks one for you.')
    return OutsideModel(home, options.command, console.warn, options.timeout)
