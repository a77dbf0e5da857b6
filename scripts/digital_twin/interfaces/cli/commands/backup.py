"""Make one archive of your twin, also while it is in use. With --folder, one is made there every day."""

from __future__ import annotations

import argparse
from collections.abc import Mapping

from digital_twin.backup import create, daily, encryption, git_exposure, settings
from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.views import safe
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin backup --folder /Volumes/Spare/twin --encrypt age --recipient age1..."


def configure(parser: argparse.ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("to", nargs="?", metavar="FILE|DIR", help="default: the backup folder, else this folder")
    where.add_argument("--folder", metavar="DIR", help=f"back up there now and daily, keeping the last {daily.KEPT}")
    where.add_argument("--no-folder", action="store_true", help="stop the daily backups")
    where.add_argument("--daily", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument(
        "--encrypt",
        nargs="?",
        const="auto",
        choices=("auto", *encryption.TOOLS),
        help="with a passphrase, unless there is a --recipient",
    )
    parser.add_argument("--recipient", action="append", default=[], metavar="KEY", help="an age or gpg public key")
    parser.add_argument("--passphrase-file", metavar="FILE", help="for gpg, where there is no terminal")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if options.daily:
        daily.run(home)
    elif options.no_folder:
        create.drop_folder(home)
        _show(home, {}, ["Daily backups are off. Those already made are where they were."], options)
    elif options.folder == "":
        raise TwinError("--folder is empty. Name a folder, or stop the daily backups with --no-folder.")
    elif options.folder:
        report = create.name_folder(home, options.folder, _lock(options))
        schedule = f"Each day's first finalization backs up there, and keeps the last {daily.KEPT}."
        _show(home, report, [*_describe(report), schedule], options)
    else:
        report = create.back_up(home, options.to, _lock(options))
        _show(home, report, _describe(report), options)


def _describe(report: create.BackupReport) -> list[str]:
    state = f"encrypted with {report['encrypted']}" if report["encrypted"] else "not encrypted"
    lines = [f"Backed up {counted(report['messages'], 'message')} to {report['path']} ({state})."]
    lines += [f"Left out, as it is a link or not a plain file: {name}" for name in report["left_out"]]
    if not report["encrypted"] and (warning := git_exposure.warning(report["path"])):
        lines.append(warning)
    return lines


def _show(home: Home, report: Mapping[str, object], lines: list[str], options: argparse.Namespace) -> None:
    if options.json:
        console.print_json({**report, "folder": settings.summary(home)["folder"]})
    else:
        console.print_lines(map(safe, lines))


def _lock(options: argparse.Namespace) -> encryption.Lock | None:
    if not (options.encrypt or options.recipient or options.passphrase_file):
        return None
    tool = options.encrypt if options.encrypt in encryption.TOOLS else None
    return encryption.choose(tool, options.recipient, options.passphrase_file)
