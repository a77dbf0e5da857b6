"""Write the whole twin as one JSON document, a row a line, without holding it in memory."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypedDict

from digital_twin.decoding import decode
from digital_twin.persona import identity_file
from digital_twin.portable import dump_format, session_states
from digital_twin.portable.row_filter import ExportRowFilter
from digital_twin.sessions.live_message import sanitize
from digital_twin.store import clock, ledger
from digital_twin.store.audience import Audience
from digital_twin.store.home import Home
from digital_twin.store.sqlite_file import FORMAT_VERSION
from digital_twin.tasks import held_tools

Write = Callable[[str], object]

as_json = json.JSONEncoder(ensure_ascii=False).encode
_LEDGER_LINES_PER_ITEM = 10_000
_UNCLAIMED = {"claim_token": None, "heartbeat_at": None, "replayed_bytes": 0}  # The transcripts stay behind.


class _LedgerPart(TypedDict):
    file: str
    lines: list[str]


def write(home: Home, db: sqlite3.Connection, out: Write, audience: Audience) -> int:
    """Write the dump, and return how many rows were left out."""
    row_filter = ExportRowFilter(db, audience)
    held = held_tools.entries(home)
    counts: dict[str, int] = {}
    head = {
        "format": dump_format.FORMAT,
        "version": FORMAT_VERSION,
        "exported_at": clock.now(),
        "private": audience.private,
    }
    out(f'{as_json(head)[:-1]},\n"identity": {as_json(_identity(home))},\n"tables": {{')
    for table in dump_format.TABLES:
        out(f'{"," if counts else ""}\n"{table}": ')
        counts[table] = write_list(out, filter(None, (row_filter.exportable(table, row) for row in _rows(db, table))))
    out('},\n"forgotten": ')
    write_list(out, _ledger(home))
    out(f',\n"held_tools": {as_json(held)},\n"session_states": ')
    write_list(out, session_states.carried(home, db, row_filter))
    out(f',\n"counts": {as_json(counts)}}}\n')
    return row_filter.left_out


def write_list(out: Write, items: Iterable[object]) -> int:
    """Write a JSON list, an item a line, and return its length."""
    count = 0
    out("[")
    for count, item in enumerate(items, 1):
        out(f"{',' if count > 1 else ''}\n{as_json(item)}")
    out("\n]")
    return count


def _rows(db: sqlite3.Connection, table: str) -> Iterator[dump_format.TableRow]:
    for row in map(dict, db.execute(f"SELECT * FROM {table} ORDER BY 1, 2")):
        if table == "meta" and row["key"] in dump_format.LOCAL_SETTINGS:
            continue
        if table == "sessions":
            row.update(_UNCLAIMED)
        yield row


def _identity(home: Home) -> str | None:
    file = Path(identity_file.path(home))
    if not file.is_file():
        return None
    return ledger.Ledger(home).withhold(sanitize(decode(file.read_bytes())))


def _ledger(home: Home) -> Iterator[_LedgerPart]:
    for file in sorted(Path(ledger.folder(home)).glob("*")):
        if not dump_format.LEDGER_FILE.fullmatch(file.name):
            continue
        lines = file.read_text("ascii", "replace").splitlines()
        for start in range(0, len(lines), _LEDGER_LINES_PER_ITEM):
            yield {"file": file.name, "lines": lines[start : start + _LEDGER_LINES_PER_ITEM]}
