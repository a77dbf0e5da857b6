#!/usr/bin/env python3
"""Answer one Claude Code hook payload from stdin. Always exits 0."""

import sys

from digital_twin.interfaces.hooks import main

if __name__ == "__main__":
    sys.exit(main())
