"""Codex's session logs, in each of the three layouts that it has had."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from digital_twin.foreign_json import Json
from digital_twin.importers import lines, times
from digital_twin.importers.agent_session import FROM_PROGRAM, NOT_SAID, SUBAGENT, AgentSession
from digital_twin.importers.entries import Entry, Item, Options, Skipped
from digital_twin.importers.files import File

_ROW_TYPE = re.compile(r'(?<!\\)"type"\s*:\s*"(?:session_meta|response_item|event_msg)"')
_OLDEST_HEADER = frozenset({"id", "timestamp", "instructions"})
_IN_CODEX_HOME = re.compile(r"(?:^|/)((?:sessions/\d+/\d+/\d+|archived_sessions)/)[^/]+$")
_BESIDE_SESSIONS = ("memories/", "skills/", "plugins/", "AGENTS.md", "history.jsonl", "session_index.jsonl")
_ROLES = {"user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant"}
_MODEL_INPUT = "message"  # the layout that holds all that the model was sent, whoever wrote it
_INJECTED = re.compile(
    r"\s*(?:# AGENTS\.md instructions|<[\w-][^<>]*>.*</[\w-]+>\s*\Z|</?image\b[^<>]*>\s*\Z"
    r"|Another language model started to solve|Warning: (?:apply_patch|The maximum number))",
    re.DOTALL,
)
_PLAN_BUTTON = ("PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below")
_COPYING_PAUSE = timedelta(seconds=0.5)


class _Message(NamedTuple):
    role: str
    text: str
    layout: str


def recognises(file: File) -> bool:
    if not file.head.lstrip().startswith("{") or file.head.lstrip().startswith("{\n"):
        return False
    if _ROW_TYPE.search(file.head) and '"payload"' in file.head:
        return True
    first = next(lines.json_lines(file.head.split("\n")), None)
    if not isinstance(first, dict) or not {"id", "timestamp"} <= first.keys():
        return False
    return first.keys() >= _OLDEST_HEADER or '"input_text"' in file.head


def companions(file: File) -> list[str]:
    """Name the memories and the rest of Codex's own folder, which the agent wrote."""
    inside = _IN_CODEX_HOME.search(file.name)
    home = "../" * inside[1].count("/") if inside else "./"
    if inside and (file.near(f"{home}config.toml") or file.near(f"{home}version.json")):
        return [home]
    return [home + name for name in _BESIDE_SESSIONS]


def read(file: File, options: Options) -> Iterator[Item]:
    log = _Log(file.stem, has_events=any(map(_is_prompt_event, lines.json_lines(file.lines()))))
    for row in lines.json_lines(file.lines()):
        try:
            log.take(row)
        except lines.SHAPE_ERRORS:
            log.note_damage()
    for exchange in log.exchanges:
        yield from exchange


class _Log:
    def __init__(self, name: str, *, has_events: bool) -> None:
        self.exchanges: list[list[Item]] = [[]]  # held until the end, since the owner may take some back
        self._session = AgentSession(name)
        self._has_events = has_events
        self._header: Json | None = None
        self._time: str | None = None
        self._last = _Message("", "", "")
        self._copied_at: datetime | None = None  # the latest row that a fork copied from its parent
        self._prompts_in_task: int | None = None

    def take(self, row: Json) -> None:
        payload = row.get("payload", row)
        self._time = times.from_iso(row.get("timestamp")) or self._time
        if self._copied_at and "timestamp" in row:
            is_still_copying = _moment(row) - self._copied_at < _COPYING_PAUSE
            self._copied_at = _moment(row) if is_still_copying else None
        if row.get("type") == "session_meta" or ("type" not in row and "id" in row):
            self._take_header(row, payload)
        elif payload.get("type") == "thread_rolled_back":
            self._take_back(payload["num_turns"])
        elif payload.get("type") == "task_started":
            self._prompts_in_task = 0
        elif payload.get("type") in ("task_complete", "turn_aborted"):
            self._prompts_in_task = None
        elif message := _message(payload):
            self._take_message(message)

    def note_damage(self) -> None:
        self._session.guard("meta")  # The row may have been a #meta, so the reply to it is not kept.
        self.exchanges[-1].append(lines.MALFORMED)

    def _take_header(self, row: Json, header: Json) -> None:
        if self._header is None:
            self._header = header
            self._session.rename(str(header.get("id") or self._session.key))
            self._session.note_folder(header.get("cwd"))
            self._session.closed = _why_unattended(header)
        elif header.get("id") != self._header.get("id"):
            # A fork starts with a copy of its parent's log, stamped anew in one burst.
            self._copied_at = _moment(row)

    def _take_message(self, message: _Message) -> None:
        if message.role == "user" and message.layout == _MODEL_INPUT and self._has_events:
            if not message.text:
                self.exchanges[-1].append(NOT_SAID)
            return
        if (message.role, message.text) == (self._last.role, self._last.text) and message.layout != self._last.layout:
            return
        self._last = message
        turn = self._session.turn(None, self._time)
        if message.role == "assistant":
            items = list(self._session.answer(turn, message.text))
        else:
            items = self._prompt(turn, message.text)
        if self._is_copied():
            items = [Skipped("copied from the session that it was forked from") for _ in items]
        self.exchanges[-1].extend(items)

    def _prompt(self, turn: Entry, text: str) -> list[Item]:
        queued = bool(self._prompts_in_task)
        if text and not queued:
            self.exchanges.append([])
        if text and self._prompts_in_task is not None:
            self._prompts_in_task += 1
        return list(self._session.prompt(turn, text, is_typed=not text.startswith(_PLAN_BUTTON), queued=queued))

    def _is_copied(self) -> bool:
        if self._copied_at:
            return True
        if not self._header or not self._header.get("forked_from_id") or not self._time:
            return False
        return self._time < (times.from_iso(self._header.get("timestamp")) or "")

    def _take_back(self, count: int) -> None:
        for _ in range(min(count, len(self.exchanges) - 1)):
            undone = self.exchanges.pop()
            self.exchanges[0].extend(Skipped("edited or regenerated away") for _ in undone)


def _why_unattended(header: Json) -> str:
    source, originator = header.get("source"), str(header.get("originator"))
    if "subagent" in str(source).lower() or header.get("thread_source") == "subagent":
        return SUBAGENT.reason
    is_program = source in ("exec", "mcp") or originator.startswith(("codex_exec", "codex_sdk"))
    if is_program or isinstance(source, dict) or header.get("thread_source") not in (None, "user"):
        return FROM_PROGRAM.reason
    return ""


def _is_prompt_event(row: Any) -> bool:
    try:
        message = _message(row["payload"])
    except lines.SHAPE_ERRORS:
        return False
    return message is not None and message.role == "user" and message.layout != _MODEL_INPUT


def _message(payload: Json) -> _Message | None:
    """Return what a row says, if it is a prompt or a reply. Context that Codex sent as the user has no text."""
    layout = payload.get("type", _MODEL_INPUT)
    if layout == _MODEL_INPUT and payload.get("role") in ("user", "assistant"):
        texts = _texts(payload["content"])
        if payload["role"] == "user":
            texts = [text for text in texts if not _INJECTED.match(text)]
        return _Message(payload["role"], "\n".join(texts).strip(), layout)
    said = payload["item"] if layout == "item_completed" else payload
    if said.get("type") not in _ROLES:
        return None
    is_context = said.get("kind") not in (None, "plain")
    texts = [] if is_context else _texts(said.get("message") or said.get("content") or said.get("text") or "")
    return _Message(_ROLES[said["type"]], "\n".join(texts).strip(), layout)


def _texts(content: Any) -> list[str]:
    return [content] if isinstance(content, str) else [block["text"] for block in content if "text" in block]


def _moment(row: Json) -> datetime:
    return datetime.fromisoformat(row["timestamp"].replace("Z", "+00:00"))
