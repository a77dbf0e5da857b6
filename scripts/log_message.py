#!/usr/bin/env python3
"""Log a message, or hand in observation candidates."""

import sys

from digital_twin.interfaces.cli.runner import run_module
from digital_twin.interfaces.cli.scripts import log_message

if __name__ == "__main__":
    sys.exit(run_module(log_message, "log_message.py"))
