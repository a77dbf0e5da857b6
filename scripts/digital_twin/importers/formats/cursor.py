"""Cursor's agent transcripts, as JSON Lines or as the text that older versions wrote."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from digital_twin.importers import lines, written_times
from digital_twin.importers.agent_session import NOT_SAID, SUBAGENT, AgentSession
from digital_twin.importers.entries import Item, Options
from digital_twin.importers.files import File

_OPENS, _CLOSES = "<user_query>", "</user_query>"
_JSON_ROW = re.compile(r'\s*\{\s*"role"\s*:\s*"(?:user|assistant)"\s*,\s*"message"\s*:\s*\{\s*"content"')
_ROLE_LINE = re.compile(r"^(user|assistant):[ \t]*\n", re.MULTILINE)
_TOOL_USE = re.compile(r"^\[(?:Thinking|Tool call|Tool result)\].*\n?(?:[ \t].*\n?)*", re.MULTILINE)
_TIMESTAMP = re.compile(r"<timestamp>([^<>()]{1,60})(?:\(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\))?</timestamp>")
_PLAN_BUTTON = "Implement the plan as specified, it is attached for your reference."
_IN_PROJECT_FOLDER = re.compile(r"(?:^|/)(agent-transcripts/.+)")
_BESIDE_TRANSCRIPTS = ("agent-tools/", "agent-notes/", "terminals/", "mcps/", "rules/")


def recognises(file: File) -> bool:
    if _is_text(file):
        return _OPENS in file.head
    if _JSON_ROW.match(file.head):
        return True
    first = next(lines.json_lines(file.head.split("\n")), None) if _OPENS in file.head else None
    return isinstance(first, dict) and "role" in first and isinstance(first.get("message"), dict)


def companions(file: File) -> list[str]:
    """Name the tool output and the notes that the agent keeps for a project."""
    inside = _IN_PROJECT_FOLDER.search(file.name)
    return ["../" * inside[1].count("/") + name for name in _BESIDE_TRANSCRIPTS] if inside else []


def read(file: File, options: Options) -> Iterator[Item]:
    session, time = AgentSession(file.stem), None
    if file.label.split("/")[-2:-1] == ["subagents"]:
        session.closed = SUBAGENT.reason
    marks_queries = any(_OPENS in line for line in file.lines())
    for role, text in _text_turns(file) if _is_text(file) else map(_json_turn, lines.json_lines(file.lines())):
        if role is None:
            session.guard("meta")  # The row may have been a #meta, so the reply to it is not kept.
            yield lines.MALFORMED
        elif role == "assistant":
            yield from session.answer(session.turn(None, time), text.replace("[REDACTED]", ""))
        elif role == "user":
            time = _time(text) or time
            query = _query(text) if marks_queries else _TIMESTAMP.sub("", text)
            yield from session.prompt(session.turn(None, time), query, is_typed=_PLAN_BUTTON not in query)
        else:
            yield NOT_SAID


def _is_text(file: File) -> bool:
    return bool(_ROLE_LINE.match(file.head.lstrip()))


def _text_turns(file: File) -> Iterator[tuple[str | None, str]]:
    parts = _ROLE_LINE.split(file.read_text())
    for role, text in zip(parts[1::2], parts[2::2]):
        yield role, _TOOL_USE.sub("", text) if role == "assistant" else text


def _json_turn(row: Any) -> tuple[str | None, str]:
    """Return a row's role and text. A damaged row has no role, and an event has an empty one."""
    try:
        content = row["message"]["content"] if row.get("role") else ""
        if not isinstance(content, str):
            content = "\n".join(block["text"] for block in content if block["type"] == "text")
        return row.get("role", ""), content
    except lines.SHAPE_ERRORS:
        return None, ""


def _query(text: str) -> str:
    """Return what was typed. Attached files come before it and may hold such tags too, so the last pair counts."""
    before_end = text.rpartition(_CLOSES)[0]
    start = before_end.rfind(f"\n{_OPENS}")
    return before_end[max(start, 0) :].partition(_OPENS)[2].strip()


def _time(text: str) -> str | None:
    stamp = _TIMESTAMP.search(text)
    if stamp is None:
        return None
    zone = f"{stamp[2] or '+'}{int(stamp[3] or 0):02}:{stamp[4] or '00'}" if "(UTC" in stamp[0] else ""
    return written_times.read(stamp[1] + zone, None)
