"""Take your twin elsewhere.

jsonld    your own words and what was learned, as ActivityStreams 2.0 and schema.org
markdown  a profile to read
json      a complete dump, which `twin import` loads into an empty home
prompt    a system prompt for any chatbot
"""

from __future__ import annotations

import argparse
import sys

from digital_twin.backup import git_exposure
from digital_twin.context import guest
from digital_twin.interfaces.cli import console
from digital_twin.portable import export
from digital_twin.store.audience import with_private
from digital_twin.store.home import Home
from digital_twin.text import counted

EXAMPLE = "twin export json --private -o mira.json"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=export.FORMATS)
    parser.add_argument("--private", action="store_true", help="also private items, and what rests on them")
    parser.add_argument("-o", "--output", metavar="FILE", help="write a file that only you can read (default: stdout)")


def run(home: Home, options: argparse.Namespace) -> None:
    if options.output in (None, "-"):
        left_out = export.export(home, options.format, sys.stdout.write, audience=with_private(options.private))
    else:
        left_out = export.export_to_file(home, options.format, options.output, audience=with_private(options.private))
        console.warn(f"Wrote {options.output}. `twin forget` does not reach this copy.")
        if options.private and (warning := git_exposure.warning(options.output)):
            console.warn(warning)
    if options.format == "prompt":
        console.warn(f"It holds only what a guest may know. {guest.HOW_TO_ALLOW}")
    if left_out:
        advice = "" if options.format == "prompt" else " For everything, add --private."
        console.warn(f"Left out {counted(left_out, 'private item')}.{advice}")
