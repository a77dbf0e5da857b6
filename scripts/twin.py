#!/usr/bin/env python3
"""The `twin` command, run from a checkout."""

import sys

from digital_twin.interfaces.cli import main

if __name__ == "__main__":
    sys.exit(main())
