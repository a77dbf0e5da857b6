"""Claude Code's transcripts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from digital_twin.foreign_json import Json
from digital_twin.importers import lines, tables, times
from digital_twin.importers.agent_session import NOT_SAID, SUBAGENT, AgentSession
from digital_twin.importers.entries import Entry, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.prompts import Prompt

_ROW_KEYS = re.compile(r'(?<!\\)"(?:parentUuid|leafUuid|isSidechain|isSnapshotUpdate|pastedContents|promptSource)"\s*:')
_MACHINE_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage", "planContent")
_MACHINE_TEXT = re.compile(
    r"\s*(\[Request interrupted|Caveat: The messages below"
    r"|This session is being continued|Implement the following plan:|\w+ hook feedback:)"
)
_ATTENDED_APPS = ("claude-vscode", "claude-desktop")
_IN_CLIENT_FOLDER = re.compile(r"(^|/)projects/(-|\w--)[^/]*/[^/]+$")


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
    session = AgentSession(file.stem)
    transcript = _Transcript(session)
    for row in lines.json_lines(file.lines()):
        try:
            yield from transcript.take(row)
        except lines.SHAPE_ERRORS:
            # It may have been a #meta, so the reply to it is not kept.
            session.guard("meta")
            yield lines.MALFORMED


class _Transcript:
    def __init__(self, session: AgentSession) -> None:
        self._session = session
        # The editor's rows do not say that a prompt was queued, but a reply went on while it waited.
        self._is_waiting = self._has_waited = False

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
        self._session.rename(str(row.get("sessionId", self._session.key)))
        self._session.note_folder(row.get("cwd"))
        if self._session.closed or row.get("isSidechain"):
            yield Skipped(self._session.closed or SUBAGENT.reason)
        elif any(map(row.get, _MACHINE_FLAGS)):
            yield NOT_SAID
        elif row["type"] == "assistant":
            self._has_waited = self._is_waiting
            yield from self._session.answer(self._turn(row), "\n".join(_texts(row["message"]["content"])))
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
        prompt = Prompt(text)
        if not prompt.directive and _MACHINE_TEXT.match(prompt.typed):
            yield NOT_SAID
        else:
            yield from self._session.prompt(self._turn(row), text, is_typed=_is_typed(row, sent), queued=queued)

    def _dialog(self, row: Json) -> Iterator[Item]:
        """Of the answers in a question dialog, only one that holds none of the offered labels was surely typed."""
        result = row["toolUseResult"]
        if not isinstance(result, dict) or not isinstance(result.get("answers"), dict) or "questions" not in result:
            yield NOT_SAID
            return
        offered = {each["question"]: [one["label"] for one in each["options"]] for each in result["questions"]}
        for number, (question, answer) in enumerate(result["answers"].items()):
            text = ", ".join(answer) if isinstance(answer, list) else answer
            for part in text.split(", "):
                self._session.guard(Prompt(part.lstrip('"')).guard)
            prompt, labels = Prompt(text), offered.get(question)
            is_picked = labels is None or any(label in text.replace('\\"', '"') for label in labels)
            if is_picked or prompt.directive != prompt.guard:
                yield Skipped("option picked in a dialog")
            else:
                yield from self._session.answer(self._turn(row, f"/{number}?"), question)
                turn = self._turn(row, f"/{number}")
                yield from self._session.kept(self._session.chat.prompt(turn, prompt.typed, prompt.pasted))

    def _turn(self, row: Json, part: str = "") -> Entry:
        """A fork copies its parent's rows under the same uuids, so those alone identify them."""
        uid = f"{row['uuid']}{part}" if row.get("uuid") else None
        return self._session.turn(uid, times.from_iso(row.get("timestamp")))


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
