"""Limitless lifelogs, as its API gives them. Only `speakerIdentifier` tells the wearer's voice."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from digital_twin.foreign_json import Json
from digital_twin.importers import json_stream, lines, times
from digital_twin.importers.entries import OWNER, SPEECH, Entry, Item, Options, Skipped
from digital_twin.importers.files import File

_MARK = re.compile(r'(?<!\\)"(?:lifelogs?"\s*:\s*[\[{]|speakerIdentifier"\s*:)')
_LIFELOGS = ("data.lifelogs.*", "data.lifelog", "lifelogs.*", "*")  # the last is a list of lifelogs, or of pages


def recognises(file: File) -> bool:
    return file.head.lstrip().startswith(("[", "{")) and bool(_MARK.search(file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    if file.suffix in (".jsonl", ".ndjson"):
        values = lines.json_lines(file.lines())
    else:
        is_wrapped = re.match(r"\s*\[", file.head) or re.search(r'(?<!\\)"lifelogs?"\s*:', file.head)
        paths = _LIFELOGS if is_wrapped else ("",)
        values = (value for _, value in json_stream.values(file, *paths))
    for value in values:
        try:
            for lifelog in value.get("data", value).get("lifelogs", [value]):
                yield from _lifelog(lifelog)
        except lines.SHAPE_ERRORS:
            yield lines.MALFORMED


def _lifelog(lifelog: Json) -> Iterator[Item]:
    nodes = list(_flattened(lifelog.get("contents")))
    if not nodes:
        yield Skipped("lifelog without contents, whose Markdown does not say who spoke")
    title, time = lifelog.get("title"), times.from_iso(lifelog.get("startTime"))
    key = str(lifelog.get("id") or f"{time} {title}")
    present = {_speaker(node) for node in nodes if isinstance(node, dict) and _is_speech(node)}
    for node in nodes:
        if not isinstance(node, dict) or not isinstance(node.get("content") or "", str):
            yield lines.MALFORMED
        elif not _is_speech(node):
            yield Skipped("heading or summary written by AI")
        else:
            time, speaker = times.from_iso(node.get("startTime")) or time, _speaker(node)
            own, others = node.get("speakerIdentifier") == "user", tuple(sorted(present - {speaker}))
            yield Entry(SPEECH, speaker, node.get("content") or "", time, own, key, title, recipients=others)


def _flattened(nodes: Any) -> Iterator[Any]:
    if not isinstance(nodes, list):
        return
    for node in nodes:
        yield node
        if isinstance(node, dict):
            yield from _flattened(node.get("children"))


def _is_speech(node: Json) -> bool:
    kind = str(node.get("type"))
    return kind == "blockquote" or (bool(node.get("speakerName")) and not kind.startswith("heading"))


def _speaker(node: Json) -> str:
    return OWNER if node.get("speakerIdentifier") == "user" else str(node.get("speakerName") or "Unknown")
