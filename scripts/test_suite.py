#!/usr/bin/env python3
"""Run the tests; arguments go to pytest. Without pytest, a private environment is made for it in .tools/."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def python_with_pytest() -> str:
    if importlib.util.find_spec("pytest"):
        return sys.executable
    environment = ROOT / ".tools" / f"pytest-{sys.version_info.major}.{sys.version_info.minor}"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists() or subprocess.call([python, "-c", "import pytest"], stderr=subprocess.DEVNULL):
        print(f"Installing pytest into {environment}", file=sys.stderr)
        steps = (
            [sys.executable, "-m", "venv", "--clear", str(environment)],
            [str(python), "-m", "pip", "install", "-q", "pytest"],
        )
        if any(subprocess.call(step) for step in steps):
            sys.exit(
                "Could not install pytest. Install it yourself (python3 -m pip install pytest) and run this again."
            )
    return str(python)


if __name__ == "__main__":
    sys.exit(subprocess.call([python_with_pytest(), "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
