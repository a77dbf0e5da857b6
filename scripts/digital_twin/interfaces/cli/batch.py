"""`--batch`: one JSON string a line in, one line of JSON out for each, so that a program can hold a conversation."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli.console import MAX_STDIN_BYTES
from digital_twin.text import whole_characters


def add_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--batch", action="store_true", help="read one JSON string a line, and answer each with a line of JSON"
    )


def answer_each(answer: Callable[[str], object]) -> None:
    """Blank lines are passed over. A bad line ends the run, after the answers to those before it."""
    for number, line in enumerate(iter(lambda: sys.stdin.buffer.readline(MAX_STDIN_BYTES + 1), b""), 1):
        if len(line) > MAX_STDIN_BYTES:
            raise TwinError(f"Line {number} is over {MAX_STDIN_BYTES >> 20} MiB. Send less.")
        if line.strip():
            # In ASCII, so that no reader can take a character of the text for the end of a line.
            print(json.dumps(answer(_text(line, number))), flush=True)


def _text(line: bytes, number: int) -> str:
    try:
        value = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, str):
        raise TwinError(f'Line {number} is not a JSON string in UTF-8. Send one a line, such as "hello".')
    return whole_characters(value)
