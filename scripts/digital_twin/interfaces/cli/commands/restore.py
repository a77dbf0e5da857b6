"""Bring a backup back, here or on a new machine. It is verified first, and what you forgot stays forgotten."""

from __future__ import annotations

import argparse

from digital_twin.backup.encryption import Key
from digital_twin.interfaces.cli import confirmation, console
from digital_twin.interfaces.views import safe
from digital_twin.restore import restore
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin restore twin-backup.tar.gz.age --identity key.txt --home ~/digital-twin"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", metavar="ARCHIVE", help="a file that `twin backup` made")
    add_key(parser)
    confirmation.add_yes(parser)
    console.add_json(parser)


def add_key(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--identity", metavar="FILE", help="the age key of an encrypted backup")
    parser.add_argument("--passphrase-file", metavar="FILE", help="for gpg, where there is no terminal")


def run(home: Home, options: argparse.Namespace) -> None:
    key = Key(options.identity, options.passphrase_file)
    report = restore.restore(home, options.archive, key, lambda asked: confirmation.confirm(safe(asked), options.yes))
    if options.json:
        console.print_json(report)
        return
    lines = [f"Restored {counted(report['messages'], 'message')} from {report['created'][:10]} into {report['home']}."]
    if report["replaced"]:
        lines.append(f"What it replaced is in {report['replaced']}, until you next forget something.")
        lines.append("Whatever you rejected or made private after that backup is visible again, until you do so anew.")
    if report["reconnect"]:
        lines += ["To reconnect:", *(f"  {step}" for step in report["reconnect"])]
    console.print_lines(map(safe, lines))
