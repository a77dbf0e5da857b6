"""Claude Code's transcripts, with the directives in them obeyed as the live hooks would have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from digital_twin.foreign_json import Json
from digital_twin.importers import lines, tables, times
from digital_twin.importers.assistant_chat import AssistantChat
from digital_twin.importers.entries import Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.prompts import Prompt, is_from_machine

_OPEN = 0
_PRIVATE = 1
_OFF = 2
_LEVELS = {"": _OPEN, "private": _PRIVATE, "meta": _OFF}
_WITH_OWN_WORDS = frozenset({"", "private", "mine", "remember", "interview", "reveal"})
_ROW_KEYS = re.compile(r'(?<!\\)"(?:parentUuid|leafUuid|isSidechain|isSnapshotUpdate|pastedContents|promptSource)"\s*:')
_MACHINE_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage", "planContent")
_MACHINE_TEXT = re.compile(
    r"\s*(\[Request interrupted|Caveat: The messages below"
    r"|This session is being continued|Implement the following plan:|\w+ hook feedback:)"
)
_ATTENDED_APPS = ("claude-vscode", "claude-desktop")
_IN_CLIENT_FOLDER = re.compile(r"(^|/)projects/(-|\w--)[^/]*/[^/]+$")
_NOT_SAID = Skipped("tool use or machine text")


def recognises(file: File) -> bool:
    if not file.head.lstrip().startswith("{") or file.head.lstrip().startswith("{\n"):
        return False
    first = next(lines.json_lines(file.head.split("\n")), None)
    is_row = isinstance(first, dict) and {"sessionId", "type"} <= first.keys() and not tables.holds_messages(first)
    return is_row or bool(_ROW_KEYS.search(file.head))


def companions(file: File) -> tuple[str, ...]:
    """Plans, memories and tool output, all of which the agent wrote."""
    if _IN_CLIENT_FOLDER.search(file.name):
        return ("../../",)
    return (f"{file.stem}/", "memory/") if re.fullmatch(r"[0-9a-f-]{36}", file.stem) else ()


def read(file: File, options: Options) -> Iterator[Item]:
    session = _Session(file.stem)
    for row in lines.json_lines(file.lines()):
        try:
            yield from session.take(row)
        except lines.SHAPE_ERRORS:
            # It may have been a #meta, so the reply to it is not kept.
            session.level = _OFF
            yield lines.MALFORMED


class _Session:
    def __init__(self, name: str) -> None:
        self.level = _OPEN
        self._key, self._chat = name, AssistantChat(name, None)
        self._spoken = self._revealed = False
        # The editor's rows do not say that a prompt was queued, but a reply went on while it waited.
        self._is_waiting = self._has_waited = False
        self._closed = ""  # why nothing more is taken

    def take(self, row: Json) -> Iterator[Item]:
        if "display" in row and "type" not in row:
            yield Skipped("prompt history, which lacks the replies and modes: import the projects folder")
            return
        if row.get("type") == "queue-operation":
            self._is_waiting = row.get("operation") == "enqueue"
            self._has_waited = self._has_waited and row.get("operation") in ("enqueue", "dequeue")
        attachment = row["attachment"] if row.get("type") == "attachment" else {}
        if row.get("type") not in ("user", "assistant") and attachment.get("type") != "queued_command":
            return
        if row.get("sessionId", self._key) != self._key:
            self._key = str(row["sessionId"])
            self._chat = AssistantChat(self._key, None)
        if self._closed or row.get("isSidechain"):
            yield Skipped(self._closed or "a subagent's conversation")
        elif any(map(row.get, _MACHINE_FLAGS)):
            yield _NOT_SAID
        elif row["type"] == "assistant":
            self._has_waited = self._is_waiting
            yield from self._kept(self._chat.answer(self._turn(row), "\n".join(_texts(row["message"]["content"]))))
        elif attachment:
            yield from self._prompt(row, attachment, attachment["prompt"], queued=True)
        elif "toolUseResult" in row:
            yield from self._dialog(row)
        else:
            source = row.get("promptSource")
            queued = source == "queued" or (source == "sdk" and self._has_waited)
            yield from self._prompt(row, row, row["message"]["content"], queued=queued)

    def _prompt(self, row: Json, sent: Json, content: Any, *, queued: bool) -> Iterator[Item]:
        text = "\n".join(text for text in _texts(content) if not _MACHINE_TEXT.match(text))
        prompt, is_typed = Prompt(text), _is_typed(row, sent)
        has_words = prompt.typed or prompt.pasted or prompt.directive
        is_notice = not prompt.directive and _MACHINE_TEXT.match(prompt.typed)
        if not has_words or is_notice or is_from_machine(text, []):
            yield _NOT_SAID
            return
        self._obey(prompt, may_lower=is_typed and not queued and not prompt.is_command)
        if self._closed or not is_typed:
            yield Skipped(self._closed or "prompt sent by a program")
        elif self.level != _OFF and (prompt.is_command or prompt.directive not in _WITH_OWN_WORDS):
            yield Skipped("command")
        elif prompt.directive == "mine":
            whole = "\n\n".join(filter(None, [prompt.typed, *prompt.pasted]))
            yield from self._kept(iter([self._turn(row)._replace(text=whole)]))
        else:
            yield from self._kept(self._chat.prompt(self._turn(row), prompt.typed, prompt.pasted))

    def _obey(self, prompt: Prompt, *, may_lower: bool) -> None:
        # A #dev that comes too late to close the session still keeps its own exchange off the record.
        level = _OFF if prompt.directive == "dev" else _LEVELS[prompt.guard]
        self.level = level if may_lower else max(self.level, level)
        self._revealed = self._revealed or prompt.directive == "reveal"
        if prompt.directive == "dev" and not self._spoken:
            self._closed = "in a #dev session"
        elif prompt.directive == "impersonate":
            self._closed = "after #impersonate"
        self._spoken = self._spoken or not prompt.is_command

    def _dialog(self, row: Json) -> Iterator[Item]:
        """Of the answers in a question dialog, only one that holds none of the offered labels was surely typed."""
        result = row["toolUseResult"]
        if not isinstance(result, dict) or not isinstance(result.get("answers"), dict) or "questions" not in result:
            yield _NOT_SAID
            return
        offered = {each["question"]: [one["label"] for one in each["options"]] for each in result["questions"]}
        for number, (question, answer) in enumerate(result["answers"].items()):
            text = ", ".join(answer) if isinstance(answer, list) else answer
            self.level = max(self.level, *(_LEVELS[Prompt(part.lstrip('"')).guard] for part in text.split(", ")))
            prompt, labels = Prompt(text), offered.get(question)
            is_picked = labels is None or any(label in text.replace('\\"', '"') for label in labels)
            if is_picked or prompt.directive != prompt.guard:
                yield Skipped("option picked in a dialog")
            else:
                yield from self._kept(self._chat.answer(self._turn(row, f"/{number}?"), question))
                yield from self._kept(self._chat.prompt(self._turn(row, f"/{number}"), prompt.typed, prompt.pasted))

    def _turn(self, row: Json, part: str = "") -> Entry:
        """A fork copies its parent's rows under the same uuids, so those alone identify them."""
        uid = f"{row['uuid']}{part}" if row.get("uuid") else None
        return self._chat.turn(uid, times.from_iso(row.get("timestamp")))._replace(uid=uid, session_key=self._key)

    def _kept(self, entries: Iterator[Entry]) -> Iterator[Item]:
        for entry in entries:
            is_private = self._revealed or self.level == _PRIVATE
            yield Skipped("off the record") if self.level == _OFF else entry._replace(private=is_private)


def _is_typed(row: Json, sent: Json) -> bool:
    """The editor and the desktop app send through the SDK as programs do. Older clients mark no source or origin."""
    source, entrypoint = sent.get("promptSource"), str(row.get("entrypoint"))
    if source not in (None, "typed", "queued", "sdk") or sent.get("commandMode") not in (None, "prompt"):
        return False
    if sent.get("origin"):
        return bool(sent["origin"].get("kind") == "human")
    if source == "sdk":
        return entrypoint in _ATTENDED_APPS
    return not entrypoint.startswith(("sdk", "mcp", "claude-code-github"))


def _texts(content: Any) -> list[str]:
    return [content] if isinstance(content, str) else [block["text"] for block in content if block["type"] == "text"]
