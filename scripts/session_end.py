#!/usr/bin/env python3
"""Finalize sessions."""

import sys

from digital_twin.interfaces.cli.runner import run_module
from digital_twin.interfaces.cli.scripts import session_end

if __name__ == "__main__":
    sys.exit(run_module(session_end, "session_end.py"))
