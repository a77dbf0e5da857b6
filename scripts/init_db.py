#!/usr/bin/env python3
"""Make a home, as `twin init` does."""

import sys

from digital_twin.interfaces.cli.commands import init
from digital_twin.interfaces.cli.runner import run_module

if __name__ == "__main__":
    sys.exit(run_module(init, "init_db.py"))
