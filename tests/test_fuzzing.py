"""Mangled input gets an answer or a refusal, never a crash. TWIN_FUZZ_ROUNDS makes a longer run."""

import io
import json
import os
import random
from contextlib import suppress

import pytest

from digital_twin.context import search
from digital_twin.errors import TwinError
from digital_twin.ingest.options import ImportCallbacks, Settings
from digital_twin.ingest.run import ingest
from digital_twin.interfaces import hooks
from digital_twin.interfaces.mcp.server import Server
from digital_twin.interfaces.mcp.tools import TOOLS
from digital_twin.interfaces.web import api, page_routes
from digital_twin.review import reports
from tests.support import OWNER, ROOT, candidate

ROUNDS = int(os.environ.get("TWIN_FUZZ_ROUNDS", "150"))
AWKWARD = [
    *(
        None,
        True,
        0,
        -1,
        1,
        2**70,
        1.5,
        "",
        " ",
        "1",
        "²",
        "\0",
        "\ud800",
        "../x",
        "%",
        "'",
        '"',
        "\\",
        "😀",
        "İ",
        "x" * 5000,
    ),
    *(
        "#meta",
        "#study ²",
        "#forget 1",
        "#approve ٣",
        "#remember x",
        "#mine",
        '<pasted_content id="',
        "0001-01-01",
        "9999-12-31",
    ),
    *([], {}, [None], [[]], [1, 2], [[1, 1]], {"prompt": None}, {"answers": {"q": None}, "questions": []}),
]


def mangled(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 1, 5, 40])
        splice = chance.choice(
            [b"", b"null", b"[]", b'"', b"\n", b"0", b"99999", b"\xff", b"\\ud800", b"{}", data[start:end] * 2]
        )
        data[start:end] = splice
    return bytes(data)


def test_importers(twin):
    chance, samples = random.Random(1), ROOT / "tests" / "samples" / "imports"
    sources = sorted(path for path in samples.glob("*/*/*") if path.is_file() and path.name != "expected.json")
    settings = Settings(me=[OWNER, "mira@okafor.example"], date_order="dmy", all_mail=True)
    for number in range(ROUNDS):
        source = sources[number % len(sources)]
        path = twin.file(f"{number}/{source.name}", mangled(chance, source.read_bytes()))
        report = ingest(twin.home, [str(path)], settings, ImportCallbacks(), dry_run=number % 10 > 0)
        assert report.found or report.problems or report.skipped, path
    assert reports.status(twin.home)["messages"]


def test_hook_payloads(twin):
    chance = random.Random(2)
    events = ["SessionStart", "UserPromptSubmit", "Stop", "PreToolUse", "PostToolUse", "MessageDisplay", "SessionEnd"]
    sound = {"session_id": "s", "prompt": "hello", "tool_name": "AskUserQuestion", "delta": "x", "source": "startup"}
    fields = [
        *sound,
        "prompt_id",
        "tool_input",
        "tool_response",
        "session_crons",
        "transcript_path",
        "last_assistant_message",
    ]
    for _ in range(ROUNDS * 2):
        payload = {"hook_event_name": chance.choice(events), **sound, chance.choice(fields): chance.choice(AWKWARD)}
        answer = hooks._answer(twin.home, json.dumps(payload).encode(), "home", "claude", as_plugin=False)
        assert "unexpected" not in str(answer), payload


@pytest.mark.parametrize("name", TOOLS)
def test_tool_arguments_and_framing(twin, name):
    twin.learn("never going back to an office")
    chance, parameters, lines = random.Random(name), TOOLS[name].parameters, []
    for number in range(ROUNDS // 3):
        arguments = {key: parameters[key].get("enum", ["an office"])[0] for key in TOOLS[name].required}
        arguments.update((chance.choice(list(parameters)), chance.choice(AWKWARD)) for _ in range(chance.randint(1, 2)))
        if name == "twin_propose":
            sound = candidate("back to an office", observation_id=1, context="", source_message_ids=[1])
            arguments = {"candidates": [{**sound, chance.choice(list(sound)): chance.choice(AWKWARD)}]}
        call = {"id": number, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        lines += [json.dumps(call).encode(), mangled(chance, json.dumps(call).encode()[:300])]
    replies = io.BytesIO()
    Server(twin.home, "home", with_brief=False).serve(io.BytesIO(b"\n".join(lines)), replies)
    answered = [json.loads(line) for line in replies.getvalue().splitlines()]
    assert len(answered) >= ROUNDS // 3
    assert [reply for reply in answered if "hit an unexpected" in str(reply)] == []


def test_queries(twin):
    twin.log("never going back to an office")
    chance = random.Random(3)
    pieces = [
        *filter(lambda each: isinstance(each, str), AWKWARD),
        "NEAR(",
        "AND",
        "*",
        "-",
        "31 February 2024",
        "last week",
        "in 0000",
        "工作",
    ]
    for _ in range(ROUNDS):
        query = " ".join(chance.choices(pieces, k=3)).encode(errors="replace").decode()
        assert len(search.recall(twin.home, f"{query} office", 5, search.filters())) <= 1


@pytest.mark.parametrize("routes", [api.ROUTES, page_routes.ROUTES], ids=["api", "page"])
def test_http_bodies(twin, routes):
    twin.learn("never going back to an office")
    chance, answered = random.Random(4), 0
    sound = {
        "/api/v1/context": {"request": "office", "skill": "reply", "budget": 3000},
        "/api/v1/recall": {"query": "office", "k": 3, "speaker": "me", "since": "2020-01-01", "source": "1"},
        "/api/v1/records": {"speaker": OWNER, "text": "hi", "timestamp": 1_700_000_000, "conversation": "c", "id": 1},
    }
    any_page = {
        "id": 1,
        "action": "seen",
        "text": "x",
        "query": "x",
        "name": "s1",
        "offset": 0,
        "kind": "text",
        "value": "zz",
    }
    for _ in range(ROUNDS):
        route = chance.choice(sorted(routes))
        fields = sound.get(route[1], any_page)
        with suppress(TwinError):
            routes[route](twin.home, {**fields, chance.choice(list(fields)): chance.choice(AWKWARD)})
            answered += 1
    assert answered > ROUNDS // 10
