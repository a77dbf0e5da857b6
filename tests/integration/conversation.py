"""A scripted conversation with the unattended client, `claude -p`."""

from __future__ import annotations

import json
import queue
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from tests.integration.mock_model import Json
from tests.integration.run import TIMEOUT, Run

_STREAM = ("-p", "--verbose", "--include-hook-events", "--input-format=stream-json", "--output-format=stream-json")


class Conversation(Run):
    events: list[Json]

    def play(self, argv: Sequence[str | Path], prompts: Sequence[str]) -> None:
        """Send each prompt after the result of the one before, then end the session."""
        self.events = []
        self._lines: queue.Queue[str] = queue.Queue()
        self._stderr = self.folder / "stderr"
        with self._stderr.open("w") as stderr:
            client = self.start(*argv, *_STREAM, stderr=stderr)
        threading.Thread(target=self._relay, args=[client.stdout], daemon=True).start()
        for count, prompt in enumerate(prompts, 1):
            message = {"type": "user", "message": {"role": "user", "content": prompt}}
            print(json.dumps(message), file=client.stdin, flush=True)
            while len(self.results) < count:
                if not self._read_event():
                    raise self._failure(f"ended without answering {prompt!r}")
        client.stdin.close()
        while self._read_event():
            pass
        client.wait(TIMEOUT)

    @property
    def session_id(self) -> str:
        return self._of_type("result")[-1]["session_id"]

    @property
    def results(self) -> list[str]:
        """The final text of each turn."""
        return [event.get("result", "") for event in self._of_type("result")]

    @property
    def denials(self) -> list[Json]:
        """Tool calls that were refused or needed a person's permission: `tool_name`, `tool_input`."""
        return [denial for event in self._of_type("result") for denial in event.get("permission_denials", [])]

    @property
    def tool_results(self) -> list[tuple[str, bool]]:
        """The text of each tool's result, and whether it is an error."""
        contents = [event["message"]["content"] for event in self._of_type("user")]
        return [
            (_text(block.get("content", "")), block.get("is_error", False))
            for content in contents
            if isinstance(content, list)
            for block in content
            if block["type"] == "tool_result"
        ]

    def _of_type(self, kind: str) -> list[Json]:
        return [event for event in self.events if event["type"] == kind]

    def _relay(self, stdout: IO[str]) -> None:
        for line in stdout:
            self._lines.put(line)
        self._lines.put("")

    def _read_event(self) -> bool:
        try:
            line = self._lines.get(timeout=TIMEOUT)
        except queue.Empty:
            raise self._failure(f"was silent for {TIMEOUT} s") from None
        if line:
            self.events.append(json.loads(line))
        return bool(line)

    def _failure(self, what: str) -> AssertionError:
        stderr = self._stderr.read_text(encoding="utf-8")
        return AssertionError(f"The client {what}.\nLast events: {self.events[-3:]}\nStandard error: {stderr}")


def _text(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)
