"""A stand-in for the servers behind `ollama`, `llm` and `claude -p`, on a free loopback port, which it prints.

    mock_providers.py REPLY.json REQUESTS.jsonl

REPLY.json holds the `thinking` and the `answer`, and is read anew for each request. In them, FIRST_CODES and LAST_CODES
stand for the first and the last option code of each question in the prompt. Each request is appended to REQUESTS.jsonl.
"""

from __future__ import annotations

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def prompt_of(request: Json) -> str:
    if "prompt" in request:
        return request["prompt"]
    content = [each for each in request["messages"] if each["role"] == "user"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def with_codes(text: str, prompt: str) -> str:
    codes = [re.findall(r'"([a-z]{5})":"', part) for part in prompt.split('"options":')[1:]]
    text = text.replace("FIRST_CODES", json.dumps([each[0] for each in codes]))
    return text.replace("LAST_CODES", json.dumps([each[-1] for each in codes]))


def as_ollama(thinking: str, answer: str) -> str:
    parts = [{"thinking": thinking}, {"response": answer}, {"done": True}]
    return "".join(json.dumps(part) + "\n" for part in parts)


def as_openai(thinking: str, answer: str) -> str:
    """A server that does not know its model's tags passes them on in the content."""
    delta = {"role": "assistant", "content": f"<think>\n{thinking}\n</think>\n\n{answer}"}
    chunk = {"id": "1", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta}]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def as_anthropic(thinking: str, answer: str) -> str:
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    events: list[Json] = [{"type": "message_start", "message": message}]
    for index, (kind, text) in enumerate([("thinking", thinking), ("text", answer)]):
        events += [
            {"type": "content_block_start", "index": index, "content_block": {"type": kind, kind: ""}},
            {"type": "content_block_delta", "index": index, "delta": {"type": f"{kind}_delta", kind: text}},
            {"type": "content_block_stop", "index": index},
        ]
    events += [
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


STREAMS = {"/api/generate": as_ollama, "/v1/chat/completions": as_openai, "/v1/messages": as_anthropic}


class Handler(BaseHTTPRequestHandler):
    reply: Path
    log: Path

    def do_HEAD(self) -> None:
        self.send("text/plain", "")

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stream = STREAMS.get(self.path.partition("?")[0])
        if stream is None:  # ollama asks what the model can do.
            return self.send("application/json", json.dumps({"capabilities": ["completion", "thinking", "vision"]}))
        with self.log.open("ab", buffering=0) as log:
            log.write(json.dumps(request).encode() + b"\n")
        reply, prompt = json.loads(self.reply.read_bytes()), prompt_of(request)
        thinking, answer = (with_codes(reply[part], prompt) for part in ("thinking", "answer"))
        return self.send("text/event-stream", stream(thinking, answer))

    def send(self, kind: str, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


if __name__ == "__main__":
    Handler.reply, Handler.log = map(Path, sys.argv[1:])
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
