"""List, add, remove or search the folders that the twin cites. An added folder is only ever read."""

from __future__ import annotations

import argparse

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.interfaces.views import safe
from digital_twin.knowledge import knowledge_base
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = 'twin knowledge add ~/team/handbook\n  twin knowledge search "refund policy"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("add", "remove", "search"), help="omit it to list the folders")
    parser.add_argument("subject", nargs="*", metavar="DIR|QUERY", help="the folder, or what to search for")
    parser.add_argument("-k", type=int, choices=range(1, 101), default=8, metavar="N", help="how many hits (default 8)")
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    subject = " ".join(options.subject)
    if options.action and not subject.strip():
        wanted = "QUERY" if options.action == "search" else "DIR"
        raise TwinError(f"Something is missing. Write `twin knowledge {options.action} {wanted}`.")
    if options.action == "search":
        _search(home, text_argument(subject), options)
        return
    if options.action == "add":
        report = knowledge_base.add_folder(home, subject)
    elif options.action == "remove":
        report = knowledge_base.remove_folder(home, subject)
    else:
        report = knowledge_base.sync(home)
    if options.json:
        console.print_json(report)
    else:
        _show(report)


def _search(home: Home, query: str, options: argparse.Namespace) -> None:
    for folder in knowledge_base.sync(home)["folders"]:
        if folder["missing"]:
            console.warn(f"{folder['path']} is missing, so it is searched as it was last read.")
    hits = knowledge_base.search(home, query, options.k)
    if options.json:
        console.print_json(hits)
        return
    for hit in hits:
        print(safe(f"{hit['file']} › {hit['heading']}"))
        print(console.wrap(hit["text"], "    "))
    if not hits:
        print("Nothing in the knowledge base matches.")


def _show(report: knowledge_base.SyncReport) -> None:
    for folder in report["folders"]:
        state = "missing; searched as last read" if folder["missing"] else counted(folder["documents"], "document")
        print(safe(f"{folder['name']}: {folder['path']} ({state})"))
    for each in report["unreadable"]:
        print(console.wrap(f"Could not read {each['file']}. {each['why']}", "    ", first=""))
