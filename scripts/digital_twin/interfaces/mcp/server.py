"""JSON-RPC over stdio, one UTF-8 message a line. Nothing else is ever written to stdout."""

from __future__ import annotations

import json
import os
import traceback
from contextlib import suppress
from typing import BinaryIO, TypedDict

from digital_twin import __version__
from digital_twin.clients import capture
from digital_twin.context import brief
from digital_twin.errors import TwinError, describe_os_error
from digital_twin.foreign_json import Json
from digital_twin.interfaces.mcp import schema
from digital_twin.interfaces.mcp.tools import INSTRUCTIONS, offered
from digital_twin.learning.finalize import finalize
from digital_twin.sessions import state
from digital_twin.sessions.caller import Caller
from digital_twin.store.home import Home, is_plugin
from digital_twin.text import compact

PROTOCOL_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
MAX_LINE_BYTES = 4 * 2**20
_HIDE_INSTRUCTIONS = ("codex-mcp-client", "claude-ai")  # as Codex and Claude Desktop name themselves
_PARSE_ERROR = -32700
_INVALID_REQUEST = -32600
_NO_SUCH_METHOD = -32601
_INVALID_PARAMS = -32602


class _Response(TypedDict, total=False):
    jsonrpc: str
    id: object
    result: object
    error: dict[str, int | str]


class _ToolResult(TypedDict):
    content: list[dict[str, str]]
    isError: bool


class _Handshake(TypedDict):
    protocolVersion: object
    capabilities: object
    serverInfo: dict[str, str]
    instructions: str


class Server:
    def __init__(self, home: Home, scope: str, *, with_brief: bool, idle: bool = False) -> None:
        self._home, self._scope, self._with_brief = home, scope, with_brief
        captured = scope != "home" and home.initialised and capture.is_on(home, os.getcwd())
        self._tools = {} if idle else offered(scope, captured=captured)
        self._owes_brief = False
        self._adopted_session_keys: set[str] = set()

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        while line := requests.readline(MAX_LINE_BYTES + 1):
            if len(line) > MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = requests.readline(MAX_LINE_BYTES)
                reply: object = _error(None, _INVALID_REQUEST, f"A message may have {MAX_LINE_BYTES >> 20} MiB.")
            else:
                reply = self._answer_line(line) if line.strip() else None
            if reply:
                replies.write(json.dumps(reply).encode() + b"\n")
                replies.flush()
        # A client without the hooks ends no session, so what it proposed is applied when it leaves.
        for key in sorted(self._adopted_session_keys):
            finalize(self._home, key)

    def _answer_line(self, line: bytes) -> object:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return _error(None, _PARSE_ERROR, "Send one JSON message a line, in UTF-8.")
        if isinstance(message, list) and message:
            return [reply for reply in map(self._answer, message) if reply]
        return self._answer(message)

    def _answer(self, message: object) -> _Response | None:
        if not isinstance(message, dict):
            return _error(None, _INVALID_REQUEST, "A request is a JSON object.")
        if "id" not in message or "result" in message or "error" in message:
            return None
        request_id, method, params = message["id"], message.get("method"), message.get("params") or {}
        if not isinstance(method, str) or not isinstance(params, dict):
            return _error(request_id, _INVALID_REQUEST, "A request has a method, and its params are an object.")
        if method == "initialize":
            self._owes_brief = self._with_brief and _field(params, "clientInfo", "name") in _HIDE_INSTRUCTIONS
            result: object = _handshake(params.get("protocolVersion"), self._instructions())
        elif method == "ping":
            result = {}
        elif method == "tools/list":
            result = {"tools": [tool.describe(name) for name, tool in self._tools.items()]}
        elif method != "tools/call":
            return _error(request_id, _NO_SUCH_METHOD, f"There is no method {method[:60]}.")
        elif str(params.get("name")) not in self._tools:
            return _error(request_id, _INVALID_PARAMS, f"No such tool. The tools are {', '.join(self._tools)}.")
        else:
            reply = self._call(params["name"], params.get("arguments") or {})
            reply["content"] += self._brief_if_owed(_field(params, "_meta", "sessionId"))
            result = reply
        return {"jsonrpc": "2.0", "id": request_id, "result": result}

    def _instructions(self) -> str:
        """A client that runs no hooks can get its brief no other way."""
        if not self._tools:
            return ""
        with suppress(TwinError, OSError):
            if self._with_brief and not self._owes_brief:
                return f"{INSTRUCTIONS} {self._brief()}"
        return INSTRUCTIONS

    def _brief_if_owed(self, session: str) -> list[dict[str, str]]:
        """The first reply carries the brief, apart from the tool's own text, unless a hook has briefed the session."""
        with suppress(TwinError, OSError):
            if self._owes_brief and not (session and state.exists(self._home, session)):
                text = f"{INSTRUCTIONS} Their brief, sent once: {self._brief()}"
                self._owes_brief = False
                return [{"type": "text", "text": text}]
        return []

    def _brief(self) -> str:
        return brief.without_session(self._home, self._scope, self._folder())

    def _folder(self) -> str:
        """A client starts its servers in the project, but Codex starts a plugin's in the plugin's own folder."""
        here = os.path.abspath(os.curdir)
        return "" if self._scope == "home" or (is_plugin() and Home(here).is_checkout) else here

    def _call(self, name: str, arguments: object) -> _ToolResult:
        tool = self._tools[name]
        try:
            self._home.require()
            if not isinstance(arguments, dict):
                raise TwinError("A tool's arguments are a JSON object.")
            agent = str(arguments.pop("agent_id", None) or "")[:100] or None
            folder = str(arguments.pop("project_dir", None) or self._folder())
            caller = Caller(self._home, arguments.pop("session_id", None), self._scope, agent, folder)
            caller.require_may_call(name)
            if not tool.read_only:
                caller.refuse_forgotten(arguments)
            reply = tool.run(caller, **schema.checked(arguments, tool.parameters, tool.required))
            self._adopted_session_keys |= caller.adopted_session_keys
            return _text(compact(reply), failed=bool(reply.get("refused")))
        except TwinError as error:
            return _text(str(error), failed=True)
        except OSError as error:
            return _text(describe_os_error(error), failed=True)
        except Exception as error:
            traceback.print_exc()
            return _text(f"The twin hit an unexpected {type(error).__name__}. Tell the owner.", failed=True)


def _field(params: Json, part: str, name: str) -> str:
    found = params.get(part)
    return str(found.get(name) or "") if isinstance(found, dict) else ""


def _handshake(asked: object, instructions: str) -> _Handshake:
    return {
        "protocolVersion": asked if asked in PROTOCOL_VERSIONS else PROTOCOL_VERSIONS[-1],
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "twin", "version": __version__},
        "instructions": instructions,
    }


def _text(text: str, *, failed: bool) -> _ToolResult:
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def _error(request_id: object, code: int, message: str) -> _Response:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}
