"""Serve the page and the API on loopback. Each has a token of its own, and neither opens the other's routes."""

from __future__ import annotations

import hmac
import io
import json
import os
import re
import secrets
import socket
import socketserver
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from digital_twin.errors import StoreUnavailable, TwinError, describe_os_error
from digital_twin.foreign_json import Json
from digital_twin.ingest import upload
from digital_twin.interfaces.web import api, page_routes, uploads
from digital_twin.store.home import Home

Route = Callable[[Home, Json], object]

ADDRESS = "127.0.0.1"
MAX_BODY_BYTES = 8 * 2**20
REQUEST_SECONDS = 20.0  # for a whole request to arrive, however slowly it drips
_UPLOAD_SECONDS = 600.0
_CHUNK_BYTES = 2**20
_LINGER_SECONDS = 1.0
_STATIC = Path(__file__).parent / "static"
_JSON = "application/json"
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_ALWAYS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Connection": "close",
}


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # On Windows it would let two programs share the port.
    request_queue_size = 64

    def __init__(self, home: Home, port: int) -> None:
        self.home = home
        self.page_token = secrets.token_urlsafe(32)
        api.token(home)
        super().__init__((ADDRESS, port), _Handler)
        self.port: int = self.server_address[1]
        self.origin = f"http://{ADDRESS}:{self.port}"
        ports = (f":{self.port}", "") if self.port == 80 else (f":{self.port}",)
        self.hosts = {name + port for name in (ADDRESS, "localhost") for port in ports}

    @property
    def page_url(self) -> str:
        """Return the page's address. A browser keeps the fragment to itself, so the token is in no request line."""
        return f"{self.origin}/#token={self.page_token}"

    def handle_error(self, request: object, client_address: object) -> None:
        error = sys.exc_info()[1]
        if error and not isinstance(error, OSError):  # That is a client that hung up.
            _report(error)


class _Refusal(Exception):
    def __init__(self, status: int, cause: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(cause)
        self.status = status
        self.headers = headers


class _UntilDeadline(io.RawIOBase):
    def __init__(self, connection: socket.socket, seconds: float) -> None:
        self._connection = connection
        self.allow(seconds)

    def allow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise socket.timeout
        self._connection.settimeout(left)
        return self._connection.recv_into(buffer)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    default_request_version = "HTTP/1.0"  # Even a garbled request is answered with a status and the headers.

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self._arriving = _UntilDeadline(self.connection, REQUEST_SECONDS)
        self.rfile = io.BufferedReader(self._arriving)

    def finish(self) -> None:
        """Closing with a body unread would reset the connection, and the client would lose the refusal."""
        super().finish()
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
            rest = _UntilDeadline(self.connection, _LINGER_SECONDS)
            while rest.read(2**16):
                pass

    def version_string(self) -> str:
        return "twin"

    def log_message(self, format: str, *args: Any) -> None:
        """Nothing is logged: a request line can hold what the owner searched for."""

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self._send_json(code, {"error": f"{HTTPStatus(code).phrase}."})

    def _handle(self) -> None:
        try:
            self._require_local()
            path, _, query = self.path.partition("?")
            if path.startswith(("/api/", "/page/")):
                self._send_json(200, self._call(path, query))
            else:
                self._send_file(path)
        except _Refusal as refusal:
            self._send_json(refusal.status, {"error": str(refusal)}, refusal.headers)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _handle

    def _require_local(self) -> None:
        """A site that points its own name at this machine shows in Host, and any other site in Origin."""
        hosts, origins = self.headers.get_all("Host", []), self.headers.get_all("Origin", [])
        if len(hosts) != 1 or str(hosts[0]).lower() not in self.server.hosts:
            raise _Refusal(403, f"This server answers only as {self.server.origin}.")
        if any(origin != f"http://{hosts[0].lower()}" for origin in origins):
            raise _Refusal(403, "Requests from other sites are refused.")

    def _call(self, path: str, query: str) -> object:
        try:
            route = self._authorised_route(path)
            if route is uploads.receive:
                length = self._length(upload.MAX_BYTES, upload.TOO_LARGE)
                self._arriving.allow(_UPLOAD_SECONDS)
                return uploads.receive(self.server.home, _fields(query), self._chunks(length))
            return route(self.server.home, self._body() if self.command == "POST" else _fields(query))
        except _Refusal:
            raise
        except TwinError as error:
            raise _Refusal(503 if isinstance(error, StoreUnavailable) else 400, str(error)) from None
        except OSError as error:
            raise _Refusal(503, describe_os_error(error)) from None
        except sqlite3.Error as error:
            _report(error)
            raise _Refusal(500, "The database answered unexpectedly. Run `twin doctor`.") from None
        except Exception as error:
            _report(error)
            raise _Refusal(500, "The request failed unexpectedly. Check its fields, or run `twin doctor`.") from None

    def _authorised_route(self, path: str) -> Route:
        routes: Mapping[tuple[str, str], Route]
        if path.startswith("/api/"):
            routes, token = api.ROUTES, api.token(self.server.home)
            advice = f"Send `Authorization: Bearer` with the token in db/{api.TOKEN_FILE}."
        else:
            routes, token = page_routes.ROUTES, self.server.page_token
            advice = "Open the address that `twin serve` printed: it is new for each run."
        scheme, _, given = str(self.headers.get("Authorization", "")).partition(" ")
        is_right = hmac.compare_digest(given.strip().encode(errors="replace"), token.encode())
        if scheme.lower() != "bearer" or not is_right:
            raise _Refusal(401, f"The token is missing or wrong. {advice}", {"WWW-Authenticate": "Bearer"})
        if (self.command, path) in routes:
            return routes[self.command, path]
        if allowed := ", ".join(method for method, known in routes if known == path):
            raise _Refusal(405, f"This route takes {allowed}.", {"Allow": allowed})
        raise _Refusal(404, "There is no such route. docs/reference/http-api.md lists them.")

    def _length(self, most: int, too_large: str) -> int:
        lengths = self.headers.get_all("Content-Length", ["0"])
        if "Transfer-Encoding" in self.headers:
            raise _Refusal(411, "Send the body whole, with a Content-Length.")
        if len(lengths) != 1 or not re.fullmatch(r"[0-9]{1,18}", str(lengths[0]).strip()):
            raise _Refusal(400, "Content-Length must be one whole number.")
        if int(lengths[0]) > most:
            raise _Refusal(413, too_large)
        return int(lengths[0])

    def _chunks(self, length: int) -> Iterator[bytes]:
        while length:
            try:
                chunk = self.rfile.read(min(length, _CHUNK_BYTES))
            except OSError:
                raise _Refusal(408, "The body did not arrive in time.") from None
            if not chunk:
                raise _Refusal(400, "The body is shorter than its Content-Length.")
            length -= len(chunk)
            yield chunk

    def _body(self) -> Json:
        length = self._length(MAX_BODY_BYTES, f"A request may have {MAX_BODY_BYTES >> 20} MiB. Send it in parts.")
        data = b"".join(self._chunks(length))
        try:
            body = json.loads(data or b"{}")
            # Half of a surrogate pair is valid JSON, but cannot be stored.
            body = json.loads(json.dumps(body, ensure_ascii=False, allow_nan=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise _Refusal(400, "The body must be one JSON object, in UTF-8.")
        return body

    def _send_file(self, path: str) -> None:
        shipped = {f"/{file.relative_to(_STATIC).as_posix()}": file for file in _STATIC.rglob("*")}
        file = shipped.get("/index.html" if path == "/" else path)
        if file is None or file.suffix not in _TYPES:
            raise _Refusal(404, "There is no such page.")
        if self.command not in ("GET", "HEAD"):
            raise _Refusal(405, "This route takes GET.", {"Allow": "GET, HEAD"})
        self._send(200, _TYPES[file.suffix], file.read_bytes())

    def _send_json(self, status: int, value: object, headers: Mapping[str, str] | None = None) -> None:
        self._send(status, _JSON, json.dumps(value, ensure_ascii=False).encode(errors="replace"), headers)

    def _send(self, status: int, kind: str, data: bytes, headers: Mapping[str, str] | None = None) -> None:
        self.connection.settimeout(REQUEST_SECONDS)
        self.request_version = self.default_request_version
        self.send_response(status)
        for name, value in {**_ALWAYS, **(headers or {}), "Content-Type": kind, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)


def _fields(query: str) -> Json:
    # http.server reads the request line as Latin-1, and curl sends what was typed as UTF-8.
    return dict(parse_qsl(query.encode("latin-1").decode(errors="replace"), keep_blank_values=True))


def _report(error: BaseException) -> None:
    """The kind of error and its place, but not its message, which may quote stored text."""
    where, trace = "", error.__traceback__
    while trace:
        where, trace = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}", trace.tb_next
    print(f"twin serve: a request failed ({type(error).__name__} at {where}).", file=sys.stderr)
