"""Read JSON Lines and delimited text one record at a time, so that a damaged record costs only itself."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from digital_twin.importers.entries import Skipped
from digital_twin.importers.files import MAX_LINE_CHARS

MALFORMED = Skipped("malformed record")
# What a record of an unforeseen shape can make its reader raise.
SHAPE_ERRORS = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError)
_DECODER = json.JSONDecoder(strict=False)


def json_lines(lines: Iterable[str]) -> Iterator[Any]:
    """Yield the value on each line that is not blank, or None where it is broken. A trailing comma is forgiven."""
    for line in lines:
        if text := line.strip().lstrip("\ufeff").rstrip(","):
            if text.endswith("}") and (inner := text[:-1].rstrip()).endswith(","):
                text = inner[:-1] + "}"
            try:
                yield _DECODER.decode(text)
            except (ValueError, RecursionError):
                yield None


def delimited(lines: Iterable[str], delimiter: str) -> Iterator[list[str] | None]:
    """Yield each row's cells, or None for a broken row.

    A quote that is never closed would swallow the rows after it, and give their words to its speaker.
    So the parser is strict, and after a fault it starts again at the row's second line.
    """
    csv.field_size_limit(MAX_LINE_CHARS)
    source = iter(lines)
    taken: list[str] = []
    put_back: list[str] = []

    def feed() -> Iterator[str]:
        while line := put_back.pop() if put_back else next(source, ""):
            taken.append(line.replace("\0", "\ufffd"))  # Before Python 3.11, csv rejects a line with a NUL.
            yield taken[-1]

    while True:
        try:
            for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                taken.clear()
                yield [cell.strip() for cell in row]
            return
        except csv.Error:
            put_back.extend(reversed(taken[1:]))
            yield _leniently(taken[0], delimiter)
            taken.clear()


def _leniently(line: str, delimiter: str) -> list[str] | None:
    """Parse a line typed by hand, with a space or more words after a closing quote."""
    if line.count('"') % 2 == 0:
        with suppress(csv.Error):
            return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    return None
