"""Read a questionnaire from JSON, JSON Lines or CSV, as people and spreadsheets save them."""

from __future__ import annotations

import csv
import hashlib
import io
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from digital_twin import decoding
from digital_twin.calibration import question_bank
from digital_twin.calibration.question_bank import Item
from digital_twin.errors import TwinError
from digital_twin.foreign_json import Json
from digital_twin.importers import tables
from digital_twin.persona.dimensions import DIMENSION_OF
from digital_twin.persona.observations import comparable
from digital_twin.sessions.live_message import sanitize
from digital_twin.text import clip, squeeze, suggestion

MAX_BYTES = 4 * 2**20
MAX_QUESTIONS = 2000
MAX_OPTIONS = 11
MAX_QUESTION_CHARS = 500
MAX_OPTION_CHARS = 150
_QUESTION = ("question", "questiontext", "text", "prompt")
_OPTIONS = ("options", "choices", "answers")
_ONE_OPTION = re.compile(r"(?:option|choice|answer)(?:\d+|[a-k])|[a-k]")
_BASELINE = ("baseline", "guess")
_FENCE_OR_COMMENT = re.compile(r"^(?:```|//).*", re.MULTILINE)
_SHAPE = 'Each needs a question and options, as in {"question": "Tea or coffee?", "options": ["Tea", "Coffee"]}.'


def read(path: str) -> list[Item]:
    """Return a file's questions, all or none: the first fault is named with its place."""
    with open(os.path.expanduser(path), "rb") as file:
        data = file.read(MAX_BYTES + 1)
    found: dict[str, Item] = {}
    try:
        if len(data) > MAX_BYTES:
            raise ValueError(f"It is over {MAX_BYTES >> 20} MiB. Load a part of it.")
        text = decoding.decode(data).replace("\r\n", "\n").replace("\r", "\n").strip("\ufeff\x1a \n")
        text = _FENCE_OR_COMMENT.sub("", text)
        is_json = text.lstrip().startswith(("[", "{"))
        records = _json_records(text) if is_json else _csv_records(text)
        for place, fields in records:
            try:
                item = _item(fields)
            except ValueError as error:
                raise ValueError(f"{place} {error}") from None
            found.setdefault(item.id, item)
        if not 0 < len(found) <= MAX_QUESTIONS:
            raise ValueError(f"It has {len(found):,} questions, and may have 1 to {MAX_QUESTIONS:,}. {_SHAPE}")
    except (ValueError, csv.Error) as error:
        raise TwinError(f"Nothing was loaded from {path}. {error}") from None
    return list(found.values())


def _json_records(text: str) -> Iterator[tuple[str, Json]]:
    decoder, records, rest = json.JSONDecoder(strict=False), [], re.compile(r"[^\s\ufeff]")
    position = 0
    while start := rest.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise ValueError(f"Its JSON breaks at line {error.lineno}: {error.msg}. Mend it there.") from None
        except RecursionError:
            raise ValueError(f"Its JSON is nested too deeply. {_SHAPE}") from None
        wrapped = _first(_plain(value), ("items", "questions"))
        if isinstance(wrapped, list):
            records.extend(wrapped)
        elif isinstance(value, list):
            records.extend(value)
        else:
            records.append(value)
    for number, record in enumerate(records, 1):
        yield f"Question {number}", _plain(record)


def _csv_records(text: str) -> Iterator[tuple[str, Json]]:
    for delimiter in ",;\t|":
        rows, header = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), None
        for row in rows:
            names = list(map(tables.plain_name, row))
            if header is None:
                has_options = any(name in _OPTIONS or _ONE_OPTION.fullmatch(name) for name in names)
                header = names if has_options and not set(names).isdisjoint(_QUESTION) else None
            elif any(map(str.strip, row[len(header) :])):
                raise ValueError(f"Line {rows.line_num} has more cells than the header. Quote any with {delimiter!r}.")
            elif any(map(str.strip, row)) and names != header:
                yield f"Line {rows.line_num}", dict(zip(header, row))
        if header:
            return
    raise ValueError("It is neither JSON nor a CSV with the columns question and options (as in Tea|Coffee).")


def _item(fields: Json) -> Item:
    question, options = _text(_first(fields, _QUESTION)), _options(fields)
    if not question:
        raise ValueError(f"has no question. {_SHAPE}")
    if not 2 <= len(options) <= MAX_OPTIONS:
        raise ValueError(f"needs 2 to {MAX_OPTIONS} options, and has {len(options)}. In one cell, write Tea|Coffee.")
    if len(set(map(comparable, options))) < len(options):
        raise ValueError("has the same option twice. Remove one.")
    if len(question) > MAX_QUESTION_CHARS or max(map(len, options)) > MAX_OPTION_CHARS:
        raise ValueError(
            f"is too long. A question may have {MAX_QUESTION_CHARS} characters, an option {MAX_OPTION_CHARS}."
        )
    guess = _text(_first(fields, _BASELINE))
    baseline = question_bank.choose(options, guess) if guess else None
    if guess and baseline is None:
        raise ValueError(
            f"has the baseline {clip(guess, 60)!r}, which is none of its options. Copy one, or leave it out."
        )
    facet = _text(fields.get("facet")).lower().replace(" ", "_") or None
    if facet and facet not in DIMENSION_OF:
        advice = suggestion(facet, list(DIMENSION_OF)) or " Leave it out."
        raise ValueError(f"has the unknown facet {clip(facet, 60)!r}.{advice}")
    # A file's own ids, such as 1 and 2, would collide with another file's.
    digest = hashlib.blake2b(json.dumps(question_bank.identity(question, options)).encode(), digest_size=6).hexdigest()
    return Item(f"item_{digest}", question, options, baseline, facet)


def _options(fields: Json) -> list[str]:
    listed = _first(fields, _OPTIONS) or [value for name, value in fields.items() if _ONE_OPTION.fullmatch(name)]
    if isinstance(listed, str):
        listed = listed.split(next((mark for mark in "|\n;" if mark in listed.strip()), "|"))
    if isinstance(listed, dict):
        listed = list(listed.values())
    return list(filter(None, map(_text, listed))) if isinstance(listed, list) else []


def _plain(record: object) -> Json:
    """Return a record's values by their plain names."""
    return {tables.plain_name(name): value for name, value in record.items()} if isinstance(record, dict) else {}


def _first(fields: Json, names: tuple[str, ...]) -> Any:
    return next((fields[name] for name in names if name in fields), None)


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = _first(_plain(value), ("text", "label"))
    written = str(value) if isinstance(value, (str, int, float)) else ""
    return squeeze(unicodedata.normalize("NFC", sanitize(written)))
