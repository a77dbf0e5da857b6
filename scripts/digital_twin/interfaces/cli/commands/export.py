"""Take your twin elsewhere. `prompt` is a system prompt for any chatbot."""

from __future__ import annotations

import argparse

from digital_twin.operations import speaking
from digital_twin.store.home import Home

EXAMPLE = "twin export prompt > mira.txt"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=("prompt",))


def run(home: Home, options: argparse.Namespace) -> None:
    print(speaking.export_prompt(home))
