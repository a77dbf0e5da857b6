#!/usr/bin/env python3
"""Write the three files of the model."""

import sys

from digital_twin.interfaces.cli.runner import run_module
from digital_twin.interfaces.cli.scripts import export_model

if __name__ == "__main__":
    sys.exit(run_module(export_model, "export_model.py"))
