"""Check the database, transcripts, permissions, hooks, location and backup. Exits 1 when something needs mending."""

from __future__ import annotations

import argparse
from typing import Any

from digital_twin.backup.encryption import Key
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.commands.restore import add_key
from digital_twin.restore import repair as repairing
from digital_twin.setup import doctor
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin doctor --repair"
_LOOKS = {doctor.OK: "green", doctor.NOTE: "yellow", doctor.FAULT: "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repair", action="store_true", help="rebuild a damaged database from backup and transcripts")
    parser.add_argument("--no-backup", action="store_true", help="with --repair: from the transcripts alone")
    add_key(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> int:
    key = Key(options.identity, options.passphrase_file)
    repair = repairing.repair(home, key, use_backup=not options.no_backup) if options.repair else None
    report, style = doctor.examine(home), console.style()
    if options.json:
        console.print_json({**report, "repair": repair} if repair else report)
    else:
        if repair:
            print(*_repaired(repair), "", sep="\n")
        for each in report["checks"]:
            detail = console.wrap(each["detail"], " " * 20).lstrip()
            print(style(f"{each['status']:6}", _LOOKS[each["status"]]), f"{each['check']:12}", detail)
    return 0 if report["healthy"] else 1


def _repaired(report: dict[str, Any]) -> list[str]:
    if not report["repaired"]:
        return ["The database is intact, and was left alone."]
    source = f"{report['backup']} and the transcripts" if report["backup"] else "the transcripts alone"
    lines = [f"Rebuilt the database from {source}: {counted(report['messages'], 'message')}."]
    if report["set_aside"]:
        lines.append(f"The damaged one is {report['set_aside']}, until you next forget something.")
    losses = [console.wrap(each, "    ", "  - ") for each in report["not_recovered"]]
    return [*map(console.wrap, lines), "Not recovered:", *losses]
