"""The twin's server as the official MCP Python client sees it."""

import asyncio
import json

import jsonschema
from mcp import Client, StdioServerParameters

from tests.support import candidate

SAID = "I am never going back to an office."
# Each tool's arguments, and what its reply must satisfy. A new tool needs a row here.
CALLS = {
    "twin_propose": (
        {"candidates": [candidate("never going back to an office")]},
        lambda reply: (reply["accepted"], reply["refused"]) == (1, 0),
    ),
    "twin_model": (
        {"part": "hobbies"},
        lambda reply: [each["value"] for each in reply["observations"]] == ["Keeps bees"],
    ),
    "twin_next_questions": ({"count": 2}, lambda reply: len(reply["questions"]) == 2),
    "twin_recall": ({"query": "bees"}, lambda reply: "since I was twelve" in json.dumps(reply)),
    "twin_study": ({}, lambda reply: [each["owner_wrote"] for each in reply["messages"]] == [SAID]),
    "twin_draft": ({"request": "a note about bees"}, lambda reply: reply["facts"][0]["claim"] == "Keeps bees"),
    "twin_voice_check": ({"draft": "It costs 40 euros."}, lambda reply: reply["unsupported"] == ["40 euros"]),
    "twin_calibrate": ({}, lambda reply: len(reply["questions"]) == 10),
    "twin_rehearse": (
        {"situation": "Lunch?", "draft": "sure", "session_id": "s1"},
        lambda reply: reply["sealed"],
    ),
    "twin_prepare": ({"request": "answer this mail"}, lambda reply: reply["skill"]["name"] == "reply"),
    "twin_write": ({"place": "wiki", "name": "bees", "text": "They swarm.", "drew_on": ["memory"]}, bool),
    "twin_read": ({}, lambda reply: "bees" in json.dumps(reply)),
    "twin_tasks": ({"action": "add", "text": "Split the hive"}, lambda reply: "Split the hive" in json.dumps(reply)),
    "twin_suggest": ({"form": "lesson", "name": "smoke", "text": "Use less smoke."}, lambda reply: reply["id"]),
    "twin_summary": ({"summary": "Talked about work."}, lambda reply: reply["saved"]),
}


def list_and_call(twin, calls):
    """The listed tools by name, and the result of each (name, arguments)."""

    async def session():
        command, *args = twin.command("twin", "mcp")
        async with Client(StdioServerParameters(command=command, args=args, env=twin.env)) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return tools, [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(asyncio.wait_for(session(), 60))


def test_the_official_client_lists_and_calls_every_tool(twin):
    twin.learn("I have kept bees since I was twelve.", "earlier", facet="hobbies", trait="bees", value="Keeps bees")
    twin.log(SAID)
    tools, results = list_and_call(twin, [(name, arguments) for name, (arguments, _) in CALLS.items()])
    assert tools.keys() == CALLS.keys(), "Every tool needs a row in CALLS."
    for (name, (arguments, holds)), result in zip(CALLS.items(), results):
        jsonschema.validate(arguments, tools[name].input_schema)
        [content] = result.content
        assert not result.is_error, (name, content.text)
        assert holds(json.loads(content.text)), (name, content.text)
    # This client has no hooks to end a session, so leaving must do it.
    assert {each["value"] for each in twin.observations()} == {"Keeps bees", "Prefers remote work"}


def test_a_refusal_is_a_tool_error_and_the_server_goes_on(twin):
    twin.log(SAID)
    calls = [("twin_propose", {"candidates": [candidate("I adore open-plan offices")]}), ("twin_model", {})]
    _, (refused, following) = list_and_call(twin, calls)
    assert refused.is_error
    assert "quote is not in the owner's own messages" in refused.content[0].text
    assert not following.is_error
