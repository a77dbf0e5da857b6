"""Check the database, transcripts, permissions and hook wiring. Exits 1 when something needs mending."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.operations import doctor
from digital_twin.store.home import Home

EXAMPLE = "twin doctor"
_LOOKS = {doctor.OK: "green", doctor.NOTE: "yellow", doctor.FAULT: "red"}
configure = console.add_json


def run(home: Home, options: argparse.Namespace) -> int:
    report, style = doctor.examine(home), console.style()
    if options.json:
        console.print_json(report)
    else:
        for each in report["checks"]:
            detail = console.wrap(each["detail"], " " * 20).lstrip()
            print(style(f"{each['status']:6}", _LOOKS[each["status"]]), f"{each['check']:12}", detail)
    return 0 if report["healthy"] else 1
