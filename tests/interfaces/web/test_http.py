import socket

import pytest

from digital_twin.errors import StoreUnavailable, TwinError
from digital_twin.interfaces.web import page_routes, server
from tests.interfaces.web.serving import serving
from tests.support import is_private


def test_the_page_is_served_without_a_token_under_a_strict_policy(in_process):
    reply = in_process.request("GET", "/")
    assert (reply.status, reply.headers.get_content_type()) == (200, "text/html")
    policy = reply.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert (reply.headers["X-Content-Type-Options"], reply.headers["Cache-Control"]) == ("nosniff", "no-store")


def test_only_shipped_files_are_served(in_process):
    for path in ("/../server.py", "/%2e%2e/server.py", "/static", "/index.html%00"):
        assert in_process.request("GET", path).status == 404


def test_each_token_opens_only_its_own_routes(in_process):
    for method, path in page_routes.ROUTES:
        for token in (None, "wrong", "é", in_process.api_token):
            assert in_process.request(method, path, token=token).status == 401
    assert in_process.request("GET", "/api/v1/recall?query=a", token=in_process.page_token).status == 401
    assert in_process.request("GET", "/api/v1/recall?query=kiln", token=in_process.api_token).status == 200
    assert in_process.request("GET", "/api/v1/records", token=in_process.api_token).status == 405


def test_other_hosts_and_origins_are_refused(in_process):
    own = f"localhost:{in_process.port}"
    assert in_process.request("GET", "/", Host=own, Origin=f"http://{own}").status == 200
    for headers in ({"Host": "other.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
        assert in_process.request("GET", "/page/overview", token=in_process.page_token, **headers).status == 403


@pytest.mark.parametrize(("error", "status"), [(TwinError, 400), (StoreUnavailable, 503), (KeyError, 500)])
def test_a_failing_route_answers_json_and_logs_no_text(in_process, monkeypatch, capsys, error, status):
    def route(home, fields):
        raise error(fields["said"])

    monkeypatch.setitem(page_routes.ROUTES, ("GET", "/page/failing"), route)
    reply = in_process.request("GET", "/page/failing?said=tenmoku", token=in_process.page_token)
    assert (reply.status, b"tenmoku" in reply.body) == (status, status != 500)
    assert "tenmoku" not in capsys.readouterr().err


def test_a_stalled_request_is_ended_and_delays_no_other(in_process, monkeypatch):
    monkeypatch.setattr(server, "REQUEST_SECONDS", 1.0)
    with socket.create_connection(("127.0.0.1", in_process.port), timeout=30) as stalled:
        stalled.sendall(b"GET / HT")
        assert in_process.request("GET", "/").status == 200
        assert stalled.recv(100) == b""


def test_malformed_requests_are_refused_quietly(twin):
    with serving(twin) as served:
        head = f"POST /api/v1/recall HTTP/1.1\r\nHost: 127.0.0.1:{served.port}\r\n"
        head = f"{head}Authorization: Bearer {served.api_token}\r\n".encode()
        for raw, status in [
            (b"\xff\xfe\r\n\r\n", 400),
            (b"GET / HTTP/1.1\r\n\r\n", 403),
            (b"BREW / HTTP/1.1\r\n\r\n", 501),
            (b"GET /" + b"a" * 70_000 + b" HTTP/1.1\r\n\r\n", 414),
            (head + b"Content-Length: -1\r\n\r\n", 400),
            (head + b"Content-Length: 9\r\n\r\n{}", 400),
            (head + b"Transfer-Encoding: chunked\r\n\r\n", 411),
        ]:
            assert served.status_of(raw) == status
        for body in (b"[]", b"{", b"\xff", b"[" * 100_000, b'{"k": NaN}', b'{"query": {}}', b'{"qeury": "a"}'):
            assert served.request("POST", "/api/v1/recall", body, served.api_token).status == 400
        too_big = b" " * (server.MAX_BODY_BYTES + 1)
        assert served.request("POST", "/api/v1/records", too_big, served.api_token).status == 413


def test_the_api_token_lasts_until_deleted_and_the_pages_is_new_each_run(twin):
    file = twin.path / "db" / "api-token"
    with serving(twin) as first, serving(twin) as second:
        assert first.api_token == second.api_token
        assert first.page_token != second.page_token
        assert is_private(file)
        file.unlink()
        first.api("recall", 401, query="kiln")


def test_a_port_in_use_is_explained(twin, in_process):
    assert "--port" in twin.refusal("serve", "--port", in_process.port)
