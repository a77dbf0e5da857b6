"""Messages from anywhere, as JSON Lines, a JSON array or CSV: speaker, text, timestamp, conversation and id."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from digital_twin.importers import json_stream, lines, tables, written_times
from digital_twin.importers.entries import CHAT, TABLE, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.text import clip

_DELIMITERS = ",;\t|"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_WRAPPERS = ("messages", "data", "rows", "records", "items")
_WRAPPED = re.compile(rf'"(?:{"|".join(_WRAPPERS)})"\s*:\s*\[\s*\{{')
_SEPARATOR_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_KEY = re.compile(r'"([^"\\\n]{1,40})"\s*:')
_QUOTED_LINE = re.compile(r"^> .*\n?", re.MULTILINE)
_OFFSET = re.compile(r"[\d:.,]*(?:\s?[ap]m)?", re.IGNORECASE)  # into a recording or a day
_ONLY_IN_MESSAGES = frozenset({"speaker", "sender", "text", "message", "utterance"})
_SAMPLE_ROWS = 30

Row = dict[str, str]  # cells by their columns' usual names


def recognises(file: File) -> bool:
    if not file.head.strip():
        return False
    if file.suffix in _TABLE_SUFFIXES + _LINES_SUFFIXES:
        return True
    if _is_json(file):
        is_list = _is_lines(file) or re.match(r"\s*\[\s*\{", file.head) or _WRAPPED.search(file.head)
        keys = tuple(dict.fromkeys(_KEY.findall(file.head)))
        return bool(is_list) and (tables.holds_messages(keys) or _is_meant_as_messages(keys))
    # Under another name the header must come first, and be only a header: prose can hold such words too.
    delimiter, header = _layout(file, rows=2) if file.suffix in ("", ".txt") else ("", [])
    return delimiter != "|" and tables.holds_messages(header) and all(len(name.split()) <= 2 for name in header)


def read(file: File, options: Options) -> Iterator[Item]:
    if _is_json(file):
        return _messages(_json_rows(file), _json_rows(file), options)
    delimiter, header = _layout(file, _SAMPLE_ROWS)
    if header:
        return _messages(_csv_rows(file, delimiter, header), _csv_rows(file, delimiter, header), options)
    return _table(file, delimiter)


def _messages(preview: Iterable[Row | None], rows: Iterable[Row | None], options: Options) -> Iterator[Item]:
    order = written_times.settle_order((_written_time(row) for row in preview if row), options.date_order)
    for row in rows:
        if row is None or "text" not in row:
            yield lines.MALFORMED
            continue
        written = _written_time(row)
        time = written_times.read(written, order)
        if not row["text"]:
            yield Skipped("no text")
        elif time is None and not _OFFSET.fullmatch(written) and any(map(str.isdigit, written)):
            yield Skipped("unreadable timestamp (write it as 2024-03-14 21:05)")
        else:
            yield from _entries(row, time)


def _entries(row: Row, time: str | None) -> Iterator[Entry]:
    speaker, conversation = row.get("speaker"), row.get("conversation", "")
    entry = Entry(
        CHAT,
        speaker or "unknown",
        row["text"],
        time,
        own=None if speaker else False,
        conversation=conversation,
        title=conversation or None,
        external_id=row.get("id") or None,
        recipients=(row["to"],) if row.get("to") else None,
    )
    if quoted := _QUOTED_LINE.findall(entry.text):
        yield entry._replace(speaker="quoted", text="".join(quoted).strip(), own=False)
        entry = entry._replace(text=_QUOTED_LINE.sub("", entry.text).strip())
    if entry.text:
        yield entry


def _written_time(row: Row) -> str:
    day, clock = row.get("date", ""), row.get("time", "")
    return row.get("timestamp") or (f"{day} {clock}" if day and ":" in clock and ":" not in day else day or clock)


def _is_json(file: File) -> bool:
    return file.suffix in _LINES_SUFFIXES or bool(re.match(r'\s*(\[\s*)?\{\s*"', file.head))


def _is_lines(file: File) -> bool:
    first = next(lines.json_lines(file.head.split("\n")), None)
    if isinstance(first, dict):
        return not any(isinstance(first.get(key), list) for key in _WRAPPERS) or bool(re.search(r"\n\{", file.head))
    return file.suffix in _LINES_SUFFIXES and not file.head.lstrip().startswith("[")


def _json_rows(file: File) -> Iterator[Row | None]:
    if _is_lines(file):
        values = lines.json_lines(file.lines())
    else:
        values = (value for _, value in json_stream.values(file, "*", *(f"{key}.*" for key in _WRAPPERS)))
    held: list[Row | None] | None = []  # until a record shows that these are messages
    names: tuple[str, ...] = ()
    for value in values:
        row = None
        if isinstance(value, dict):
            names = tuple(value)
            row = {column: _cell(value[names[place]]) for column, place in tables.message_columns(names).items()}
        if held is None:
            yield row
        elif row and "speaker" in row and "text" in row:
            yield from (*held, row)
            held = None
        elif len(held) < _SAMPLE_ROWS:
            held.append(row)
        else:
            break
    if held is not None:
        raise _lacks_columns(names)


def _cell(value: Any) -> str:
    """Of an object, the name or text inside it; of a list, its texts."""
    if isinstance(value, dict):
        value = next((value[key] for key in ("text", "name", "username", "role", "id") if value.get(key)), None)
    if isinstance(value, list):
        parts = [part.get("text") if isinstance(part, dict) else part for part in value]
        return "\n".join(part for part in parts if isinstance(part, str)).strip()
    return str(value).strip() if isinstance(value, (str, int, float)) else ""


def _layout(file: File, rows: int) -> tuple[str, list[str]]:
    """The delimiter, and the header if it is that of messages."""
    declared = _SEPARATOR_LINE.match(file.head)
    agreeing = {}
    delimiters = declared[1] if declared else _DELIMITERS
    for delimiter in delimiters:
        sample = list(islice(filter(None, lines.delimited(io.StringIO(file.head), delimiter)), rows))
        if header := next(filter(tables.holds_messages, sample), None):
            return delimiter, header
        widths = Counter(len(row) for row in sample if len(row) > 1)
        agreeing[delimiter] = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return max(agreeing, key=agreeing.__getitem__), []


def _csv_rows(file: File, delimiter: str, header: list[str]) -> Iterator[Row | None]:
    columns = tables.message_columns(tuple(header))
    last_needed = max(columns["speaker"], columns["text"])
    rows = lines.delimited(file.lines(), delimiter)
    next((cells for cells in rows if cells == header), None)
    for cells in rows:
        # With a cell too many or too few, there is no telling which is the speaker's and which the text.
        if cells is None or any(cells[len(header) :]) or (any(cells) and len(cells) <= last_needed):
            yield None
        elif any(cells) and cells != header:
            yield {column: cells[place] for column, place in columns.items() if place < len(cells)}


def _table(file: File, delimiter: str) -> Iterator[Item]:
    for header, cells in islice(_table_rows(file, delimiter), _SAMPLE_ROWS):
        if _is_meant_as_messages(header or cells):
            raise _lacks_columns(header or cells)
    for header, cells in _table_rows(file, delimiter):
        yield Entry(TABLE, "unknown", tables.describe(header, cells), title=file.stem)
    yield from (lines.MALFORMED for row in lines.delimited(file.lines(), delimiter) if row is None)


def _table_rows(file: File, delimiter: str) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    rows = lines.delimited(file.lines(), delimiter)
    return tables.with_headers(row for row in rows if row and not _SEPARATOR_LINE.match(delimiter.join(row)))


def _is_meant_as_messages(names: Sequence[str]) -> bool:
    return not _ONLY_IN_MESSAGES.isdisjoint(map(tables.plain_name, names))


def _lacks_columns(names: Sequence[str]) -> BadFile:
    missing = [column for column in ("speaker", "text") if column not in tables.message_columns(tuple(names))]
    return BadFile(
        f"It has no {' or '.join(missing)} column (found: {clip(', '.join(names), 200) or 'none'}). "
        "Messages need speaker and text, and may have timestamp, conversation and id."
    )
