"""Run `twin serve` on a throw-away twin, and talk to it."""

import http.client
import json
import re
import socket
import subprocess
from contextlib import closing, contextmanager


class Served:
    def __init__(self, twin, first_line):
        port, self.page_token = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/#token=([\w-]{32,})\n", first_line).groups()
        self.port = int(port)
        self.api_token = (twin.path / "db" / "api-token").read_text().strip()

    def request(self, method, path, body=None, token=None, **headers):
        headers.update({"Authorization": f"Bearer {token}"} if token else {})
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            reply.body = reply.read()
        return reply

    def api(self, route, status=200, **fields):
        reply = self.request("POST", f"/api/v1/{route}", json.dumps(fields), self.api_token)
        assert reply.status == status, reply.body
        return json.loads(reply.body)

    def status_of(self, raw):
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            connection.sendall(raw)
            connection.shutdown(socket.SHUT_WR)
            with connection.makefile("rb") as reply:
                return int(reply.readline().split()[1])


@contextmanager
def serving(twin):
    """Whatever is asked of it, the server must print nothing after its greeting."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(twin.command("twin", "serve", "--port", 0), env=twin.env, text=True, **pipes) as process:
        try:
            served = Served(twin, process.stdout.readline())
            greeting = process.stderr.readline() + process.stderr.readline()
            yield served
        finally:
            process.terminate()
        assert process.communicate(timeout=30) == ("", "")
    assert "api-token" in greeting
    assert served.api_token not in greeting
