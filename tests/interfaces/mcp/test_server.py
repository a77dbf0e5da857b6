import json

import pytest

from digital_twin.interfaces.mcp.server import MAX_LINE_BYTES
from tests.support import candidate


def test_the_handshake_as_claude_code_makes_it(twin):
    discover, known, unknown, tools = twin.mcp(
        {"id": "probe", "method": "server/discover"},
        {"id": 0, "method": "initialize", "params": {"protocolVersion": "2024-11-05"}},
        {"id": 1, "method": "initialize", "params": {"protocolVersion": "2099-01-01"}},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    )
    assert (discover["id"], discover["error"]["code"]) == ("probe", -32601)
    assert [each["result"]["protocolVersion"] for each in (known, unknown)] == ["2024-11-05", "2025-11-25"]
    assert max(len(tool["description"]) for tool in tools["result"]["tools"]) < 2000


def test_bad_lines_are_answered_and_the_server_goes_on(twin):
    lines = [b"{", b"\xff\xfe", b"3", b"[" * 100_000, b"x" * (MAX_LINE_BYTES + 9), b'{"id":1,"method":"ping"}']
    replies = [json.loads(line) for line in twin.cli("mcp", stdin=b"\n".join(lines)).splitlines()]
    assert [each["error"]["code"] for each in replies[:-1]] == [-32700, -32700, -32600, -32700, -32600]
    assert replies[-1]["result"] == {}


@pytest.mark.parametrize(
    ("tool", "arguments", "mend"),
    [
        ("twin_summary", {}, "summary is required"),
        ("twin_summary", {"summary": 3}, "must be a string"),
        ("twin_model", {"prat": "x"}, "The arguments are: part"),
        ("twin_model", {"part": "humour_wit"}, "Did you mean humor_wit"),
        ("twin_model", {"session_id": "../x"}, "not a session id"),
        ("twin_next_questions", {"count": 0}, "from 1 to 20"),
    ],
)
def test_bad_arguments_name_the_mend(twin, tool, arguments, mend):
    assert mend in twin.tool(tool, **arguments)


def test_without_a_twin_the_tools_say_so(blank):
    assert "twin init" in blank.tool("twin_model")
    assert not blank.path.exists()


def test_a_client_without_hooks_has_its_candidates_applied_when_it_leaves(twin):
    twin.log("never going back to an office")
    assert twin.tool("twin_propose", candidates=json.dumps([candidate("never going back")]))["accepted"] == 1
    assert [each["value"] for each in twin.observations()] == ["Prefers remote work"]


def test_the_model_is_read_in_bounded_pages(twin):
    twin.log("never going back to an office")
    twin.propose([candidate("never going back", trait=f"t{number}", value="v" * 500) for number in range(30)])
    twin.finalize()
    seen, offset = [], 0
    while offset is not None:
        page = twin.tool("twin_model", part="stances", offset=offset)
        assert len(json.dumps(page)) < 7000
        seen += [each["id"] for each in page["observations"]]
        offset = page["next_offset"]
    assert sorted(seen) == list(range(1, 31))
