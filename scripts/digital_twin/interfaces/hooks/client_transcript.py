"""Read from the client's own transcript what no hook carries: text before a tool call, or cut off by Esc."""

from __future__ import annotations

import json
import os

_TAIL_BYTES = 2**20


def said_in_turn(path: object, turn: str) -> list[str]:
    """The agent's texts in that turn, as far as the transcript, which lags, has them. Never another turn's."""
    if not isinstance(path, str) or not turn or not os.path.isfile(path):
        return []
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
            tail = file.read()
    except OSError:
        return []
    found = tail.find(turn.encode(errors="replace"))
    if found < 0:
        return []
    said: list[str] = []
    present = None
    for line in tail[tail.rfind(b"\n", 0, found) + 1 :].split(b"\n"):
        try:
            row = json.loads(line)
            if row["type"] == "user":
                present = row.get("promptId")
            elif row["type"] == "assistant" and present == turn and not row.get("isApiErrorMessage"):
                said += [str(block["text"]) for block in row["message"]["content"] if block["type"] == "text"]
        except (ValueError, LookupError, TypeError):
            continue
    return said
