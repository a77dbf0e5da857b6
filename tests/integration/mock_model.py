"""A scripted stand-in for the Messages API on a free loopback port, which it prints.

    mock_model.py TURNS.json REQUESTS.jsonl

TURNS.json is a list of turns: {"user": "what the person types", "steps": [...]}.
The newest prompt selects the turn whose "user" text it contains (longest wins).
That turn's steps are played one per model call. A step may hold any of:

    "text": "..."                      assistant text
    "tool": "Bash", "input": {...}     a tool call (the next step follows its result)
    "delay": 5                         seconds to stall in mid-stream
    "error": 400                       answer with this HTTP error instead

Anything unscripted is answered "ok". Each request that offers tools is appended
to REQUESTS.jsonl, so a test can assert on exactly what the model was shown.
"""

from __future__ import annotations

import json
import sys
import time
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
FALLBACK: Json = {"text": "ok"}


def typed_text(message: Json) -> str:
    """The newest text in a user message, less the context the client wrapped around it."""
    content = message["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    texts = [b["text"] for b in blocks if b["type"] == "text"]
    return next((t for t in reversed(texts) if not t.startswith("<system-reminder>")), "")


def pick_step(turns: list[Json], messages: list[Json]) -> Json:
    """Stateless: the step number is the count of replies since the newest prompt."""
    replies = 0
    for message in reversed(messages):
        if message["role"] == "assistant":
            replies += 1
        elif message["role"] == "user" and (text := typed_text(message)):
            hits = [t for t in turns if t["user"] in text]
            steps = max(hits, key=lambda t: len(t["user"])).get("steps", []) if hits else []
            return steps[replies] if replies < len(steps) else FALLBACK
    return FALLBACK


def events(step: Json, model: str) -> Iterator[Json]:
    """One step as the sequence of server-sent events the real API would stream."""
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    yield {"type": "message_start", "message": {**message, "model": model, "content": [], "usage": usage}}
    blocks: list[tuple[Json, Json]] = []
    if "text" in step:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}))
    if "tool" in step:
        call = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": step["tool"], "input": {}}
        blocks.append((call, {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        time.sleep(step.get("delay", 0))
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if "tool" in step else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


class Handler(BaseHTTPRequestHandler):
    turns: list[Json]
    log: Path

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path:
            return self.send_json(200, {"input_tokens": 10})
        if not body.get("tools"):  # A side call, such as for the session's title.
            return self.stream(FALLBACK, body["model"])
        with self.log.open("ab", buffering=0) as log:
            log.write(json.dumps(body).encode() + b"\n")
        step = pick_step(self.turns, body["messages"])
        if "error" in step:
            error = {"type": "invalid_request_error", "message": "scripted error"}
            return self.send_json(step["error"], {"type": "error", "error": error})
        return self.stream(step, body["model"])

    def stream(self, step: Json, model: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        try:
            for event in events(step, model):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
        except ConnectionError:
            pass  # The person interrupted the reply.

    def send_json(self, status: int, value: Json) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


if __name__ == "__main__":
    Handler.turns = json.loads(Path(sys.argv[1]).read_bytes())
    Handler.log = Path(sys.argv[2])
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
