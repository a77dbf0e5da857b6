"""Check the database, transcripts, permissions, hooks, location and backup. Exits 1 when something needs mending."""

from __future__ import annotations

import argparse

from digital_twin.backup.encryption import Key
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.commands.restore import add_key
from digital_twin.restore.repair import LeftAlone, Repaired, repair
from digital_twin.setup import doctor
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin doctor --repair"
_COLOURS = {doctor.OK: "green", doctor.NOTE: "yellow", doctor.FAULT: "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repair", action="store_true", help="rebuild a damaged database from backup and transcripts")
    parser.add_argument("--no-backup", action="store_true", help="with --repair: from the transcripts alone")
    add_key(parser)
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> int:
    key = Key(options.identity, options.passphrase_file)
    repaired = None
    if options.repair:
        repaired = repair(home, key, use_backup=not options.no_backup)
    report = doctor.examine(home)
    style = console.style()
    if options.json:
        console.print_json({**report, "repair": repaired} if repaired else report)
    else:
        if repaired:
            print(*_describe_repair(repaired), "", sep="\n")
        for each in report["checks"]:
            detail = console.wrap(each["detail"], " " * 20).lstrip()
            print(style(f"{each['status']:6}", _COLOURS[each["status"]]), f"{each['check']:12}", detail)
    return 0 if report["healthy"] else 1


def _describe_repair(report: Repaired | LeftAlone) -> list[str]:
    if report["repaired"] is False:
        return ["The database is intact, and was left alone."]
    source = f"{report['backup']} and the transcripts" if report["backup"] else "the transcripts alone"
    lines = [f"Rebuilt the database from {source}: {counted(report['messages'], 'message')}."]
    if report["set_aside"]:
        lines.append(f"The damaged one is {report['set_aside']}, until you next forget something.")
    losses = [console.wrap(each, "    ", "  - ") for each in report["not_recovered"]]
    return [*map(console.wrap, lines), "Not recovered:", *losses]
