"""List who enabled, approved, edited, exported or erased what, oldest first. It holds no message text."""

from __future__ import annotations

import argparse

from digital_twin.interfaces import views
from digital_twin.interfaces.cli import console
from digital_twin.review import pages
from digital_twin.store.home import Home

EXAMPLE = "twin audit"
configure = console.add_json


def run(home: Home, options: argparse.Namespace) -> None:
    entries = pages.audit_trail(home, limit=None)["items"][::-1]
    if options.json:
        console.print_json_list(entries)
        return
    rows = [
        (
            each["at"][:19].replace("T", " "),
            views.safe(each["actor"]),
            views.safe(each["action"]),
            views.safe(each["subject"]),
        )
        for each in entries
    ]
    console.print_lines(views.table([("when (UTC)", "who", "did", "what"), *rows]) if rows else ["Nothing yet."])
