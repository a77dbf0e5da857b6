"""List raw notes that the wiki has not digested, report broken links and orphans, and keep its index page."""

from __future__ import annotations

import argparse

from digital_twin.interfaces.cli import console
from digital_twin.interfaces.views import safe
from digital_twin.knowledge import knowledge_base
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin wiki"


def configure(parser: argparse.ArgumentParser) -> None:
    console.add_json(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    report = knowledge_base.tend_wiki(home)
    if options.json:
        console.print_json(report)
        return
    print(f"workspace/wiki/index.md lists {counted(len(report['pages']), 'page')}.")
    findings = {
        "Raw notes not yet digested": report["undigested"],
        "Broken links": [f"{each['page']} → {each['link']}" for each in report["broken_links"]],
        "Pages that no other page links to": report["orphans"],
    }
    for title, lines in findings.items():
        if lines:
            print(f"\n{title}:")
            console.print_lines(f"  {safe(line)}" for line in lines)
    if not any(findings.values()):
        print("There are no undigested notes, broken links or orphans.")
