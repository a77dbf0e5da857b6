"""Serve the twin to an agent: the Model Context Protocol over standard input and output."""

from __future__ import annotations

import argparse
import sys

from digital_twin.interfaces.mcp.server import Server
from digital_twin.store.home import Home

EXAMPLE = "twin mcp --home ~/digital-twin"


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no options of its own."""


def run(home: Home, options: argparse.Namespace) -> None:
    Server(home).serve(sys.stdin.buffer, sys.stdout.buffer)
