"""Messages from anywhere, as JSON Lines, a JSON array or CSV: speaker, text, timestamp, conversation and id."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from digital_twin.importers import json_stream, lines, replies, tables, written_times
from digital_twin.importers.column_mappings import ANY_MESSAGES, Layout, Mapping, layout_of
from digital_twin.importers.entries import OWNER, POST, TABLE, BadFile, Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.mail_phrases import pattern
from digital_twin.text import clip

_DELIMITERS = ",;\t|"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_WRAPPERS = ("messages", "data", "rows", "records", "items")
_WRAPPED = re.compile(rf'"(?:{"|".join(_WRAPPERS)})"\s*:\s*\[\s*\{{')
_SEPARATOR_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_KEY = re.compile(r'"([^"\\\n]{1,40})"\s*:')
_OFFSET = re.compile(r"[\d:.,]*(?:\s?[ap]m)?", re.IGNORECASE)  # into a recording or a day
_ONLY_IN_MESSAGES = frozenset({"speaker", "sender", "text", "message", "utterance"})
_YES = re.compile(r"1(?:\.0+)?|true", re.IGNORECASE)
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
        return _messages(_json_rows(file), _json_rows(file), ANY_MESSAGES, options)
    delimiter, header = _layout(file, _SAMPLE_ROWS)
    if layout := layout_of(header, file.basename + file.head):
        preview, rows = (_csv_rows(file, delimiter, header, layout) for _ in range(2))
        return _messages(preview, rows, layout.mapping, options)
    return _table(file, delimiter)


def _messages(
    preview: Iterable[Row | None], rows: Iterable[Row | None], mapping: Mapping, options: Options
) -> Iterator[Item]:
    order = written_times.settle_order((_written_time(row) for row in preview if row), options.date_order)
    for row in rows:
        if row is None or "text" not in row:
            yield lines.MALFORMED
            continue
        written = _written_time(row)
        time = written_times.read(written, order)
        if reason := _reason_to_skip(row, mapping):
            yield Skipped(reason)
        elif not row["text"]:
            yield Skipped("no text")
        elif time is None and not _OFFSET.fullmatch(written) and any(map(str.isdigit, written)):
            yield Skipped("unreadable timestamp (write it as 2024-03-14 21:05)")
        else:
            yield from _without_quoted(_entry(row, time, mapping), mapping)


def _reason_to_skip(row: Row, mapping: Mapping) -> str:
    for rule in mapping.skip:
        if re.fullmatch(rule.pattern, row.get(rule.column, ""), re.IGNORECASE):
            return rule.reason
    if mapping.is_mail and pattern("%auto_subject% ?[:：]").match(row["heading"].lower()):
        return "automatic mail"
    return ""


def _entry(row: Row, time: str | None, mapping: Mapping) -> Entry:
    text, conversation = row["text"], row.get("conversation", "")
    for written, meant in mapping.replace:
        text = text.replace(written, meant)
    entry = Entry(
        mapping.kind,
        row.get("speaker") or "unknown",
        text,
        time,
        own=None if row.get("speaker") else False,
        conversation=conversation,
        title=conversation or None,
        external_id=row.get("id") or None,
        aliases=(row["alias"],) if row.get("alias") else (),
        recipients=(row["to"],) if row.get("to") else None,
        heading=row.get("heading") or None,
    )
    if mapping.kind == POST or _YES.fullmatch(row.get("own", "")):
        return entry._replace(speaker=row.get("speaker") or OWNER, own=True)
    if "own" in row:
        return entry._replace(own=False, address=row.get("address") or entry.speaker)
    return entry


def _without_quoted(entry: Entry, mapping: Mapping) -> Iterator[Item]:
    """Yield what a message quotes, as context, and then its sender's own words."""
    own, quoted = entry.text, ""
    if mapping.is_mail:
        reply = replies.split(entry.text)
        own, quoted = reply.own, reply.history
        if not reply.quotes_others and pattern("%forward_subject% ?[:：]").match((entry.heading or "").lower()):
            own, quoted = "", own  # Nothing shows where the forwarded text starts.
    elif ">" in own:
        quotation = re.compile(mapping.quotation, re.MULTILINE)
        own, quoted = quotation.sub("", own), "".join(quotation.findall(own))
    if quoted:
        yield entry._replace(speaker="quoted", text=quoted.strip(), own=False, address=None, aliases=())
    if own.strip():
        yield entry._replace(text=own.strip())
    elif not quoted:
        yield Skipped("no text")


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
    file_start = file.basename + file.head
    agreeing = {}
    delimiters = declared[1] if declared else _DELIMITERS
    for delimiter in delimiters:
        sample = list(islice(filter(None, lines.delimited(io.StringIO(file.head), delimiter)), rows))
        if header := next((row for row in sample if layout_of(row, file_start)), None):
            return delimiter, header
        widths = Counter(len(row) for row in sample if len(row) > 1)
        agreeing[delimiter] = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return max(agreeing, key=agreeing.__getitem__), []


def _csv_rows(file: File, delimiter: str, header: list[str], layout: Layout) -> Iterator[Row | None]:
    last_needed = max([0, *layout.places.get("speaker", [])[:1], *layout.places.get("text", [])])
    source = file.lines()
    if escaped := layout.mapping.escaped_quote:
        source = (line.replace(escaped, '""') for line in source)
    rows = lines.delimited(source, delimiter)
    next((cells for cells in rows if cells == header), None)
    for cells in rows:
        # With a cell too many or too few, there is no telling which is the speaker's and which the text.
        if cells is None or any(cells[len(header) :]) or (any(cells) and len(cells) <= last_needed):
            yield None
        elif any(cells) and cells != header:
            cells += [""] * (len(header) - len(cells))
            row = {"text": ""}
            for column, places in layout.places.items():
                row[column] = next((cells[place] for place in places if cells[place]), "")
            yield row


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
