"""A stand-in for the Responses API that Codex calls, on a free loopback port, which it prints.

    mock_responses.py CALLS.json REQUESTS.jsonl

CALLS.json lists the twin's tools to call in turn, each with its arguments. After the last, the answer is "ok".
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def next_item(calls, request):
    done = sum(item.get("type") == "function_call_output" for item in request["input"])
    if done == len(calls):
        return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]}
    name, arguments = calls[done]
    call = {"namespace": "mcp__twin", "name": name, "arguments": json.dumps(arguments)}
    return {"type": "function_call", "call_id": f"call_{done}", **call}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        with open(sys.argv[2], "ab", buffering=0) as log:
            log.write(body + b"\n")
        item = next_item(json.loads(Path(sys.argv[1]).read_bytes()), json.loads(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in (
            {"type": "response.created", "response": {"id": "1"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "1"}},
        ):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
