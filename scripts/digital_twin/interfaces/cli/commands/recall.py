"""Search your messages, documents and what the twin believes. Without a query, list the latest that fit the filters."""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable

from digital_twin.context import search
from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import batch, console
from digital_twin.interfaces.cli.runner import text_argument
from digital_twin.recall.excerpts import excerpt
from digital_twin.recall.filters import OBSERVATION
from digital_twin.store.audience import with_private
from digital_twin.store.home import Home
from digital_twin.text import clip

EXAMPLE = 'twin recall "the flat in Lisbon" --speaker me --since 2023-01-01'

_EXCERPT_CHARS = 400
_SUBJECT_CHARS = 100
_PROGRESS_SECONDS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", type=text_argument, help="any words; put -- before one that starts with -")
    parser.add_argument("-k", type=int, default=10, metavar="N", help="how many results (default 10)")
    parser.add_argument("--speaker", metavar="NAME", type=text_argument, help="only this person's; `me` is you")
    console.add_period(parser)
    parser.add_argument("--source", type=text_argument, help="a source's id or format, or part of its path")
    parser.add_argument("--kind", type=text_argument, help=", ".join(search.KINDS))
    parser.add_argument("--around", metavar="ID", type=console.row_id, help="show a message in its conversation")
    parser.add_argument("--private", action="store_true", help="include private items, such as health records")
    console.add_json(parser)
    batch.add_flag(parser)


def run(home: Home, options: argparse.Namespace) -> None:
    if bool(options.query) + options.batch + (options.around is not None) > 1:
        raise TwinError("Give only one of a query, --batch and --around.")
    if options.around is not None:
        _expand(home, options)
        return
    since, until = console.period(options)
    wanted = search.filters(
        options.speaker, since, until, options.source, options.kind, audience=with_private(options.private)
    )
    search.catch_up(home, _progress())
    if options.batch:
        batch.answer_each(lambda query: search.recall(home, query, options.k, wanted))
        return
    query = " ".join(options.query)
    hits = search.recall(home, query, options.k, wanted)
    if options.json:
        console.print_json_list(hits)
        return
    subjects = search.mail_subjects(home, hits)
    for hit, subject in zip(hits, subjects):
        text = excerpt(hit["text"], query, _EXCERPT_CHARS)
        console.print_message(hit, f"Subject: {clip(subject, _SUBJECT_CHARS)}\n{text}" if subject else text)
    if not hits:
        print("Nothing found." + ("" if options.private else " Private items, such as health records, need --private."))
        if options.speaker:
            print("`twin people` lists the names that --speaker knows.")


def _expand(home: Home, options: argparse.Namespace) -> None:
    found = search.expand(home, options.around, audience=with_private(options.private))
    if options.json:
        console.print_json(found)
        return
    for hit in (*found["messages"], *found["observations"]):
        is_whole = hit["id"] == options.around or hit["kind"] == OBSERVATION
        console.print_message(hit, hit["text"] if is_whole else excerpt(hit["text"], "", _EXCERPT_CHARS))


def _progress() -> Callable[[int], None]:
    shown_at = time.monotonic()

    def show(indexed: int) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > _PROGRESS_SECONDS:
            shown_at = time.monotonic()
            console.warn(f"Indexing: {indexed:,} messages so far.")

    return show
