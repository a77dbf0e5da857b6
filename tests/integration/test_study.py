"""`#study all` with reader sub-agents, inside the real client."""

import json
import re

from tests.integration.turns import call, delegated, turn
from tests.learning.test_reading import long_chat, notes
from tests.support import fact

STUDY, PROPOSE = "mcp__twin__twin_study", "mcp__twin__twin_propose"
FIRST, SECOND = "You are the first reader.", "You are the second reader."


def start_reader(prompt):
    return call("Agent", subagent_type="twin-reader", description="Read", prompt=prompt, run_in_background=False)


def file_note(number):
    return call(PROPOSE, candidates=[fact(f"It was note{number}x and then", "pottery", f"Fired batch {number}")])


def last_request(conversation, prompt):
    return [each for each in conversation.requests if prompt in json.dumps(each["messages"][0])][-1]


def batches_in(request):
    blocks = [block for each in request["messages"] if isinstance(each["content"], list) for block in each["content"]]
    results = [block["content"] for block in blocks if block["type"] == "tool_result"]
    texts = [each if isinstance(each, str) else each[0]["text"] for each in results]
    return [json.JSONDecoder().raw_decode(text)[0] for text in texts if re.match(r'{"done"', text)]


def test_two_readers_share_a_study_and_one_that_dies_loses_nothing(claude, cloned_twin):
    twin = cloned_twin
    long_chat(twin, 100)
    read = call(STUDY, all=True)
    take_over = call(STUDY, all=True, start=True)
    conversation = claude.converse(
        twin.path,
        [
            turn("#study all", start_reader(FIRST), start_reader(SECOND), read, take_over, read, "All read."),
            delegated(FIRST, read, file_note(99), "I stopped without a word to the twin."),
            delegated(SECOND, read, file_note(30), read, "The study is done."),
        ],
    )
    assert (conversation.results, conversation.denials) == (["All read."], [])
    assert "- twin-reader: Reads batches" in conversation.shown
    first, second, owners = (last_request(conversation, each) for each in (FIRST, SECOND, "#study all"))
    for reader in (first, second):
        assert {tool["name"] for tool in reader["tools"]} - {"DeferredToolPlaceholder"} == {PROPOSE, STUDY}

    [abandoned], [finished, nothing_left] = batches_in(first), batches_in(second)
    assert notes(abandoned, finished) == list(range(100))
    assert ("how" in abandoned, "how" in finished, nothing_left["done"]) == (True, True, True)
    waiting, again, end = batches_in(owners)
    assert "Other readers still hold" in waiting["note"]
    assert (notes(again), again["already_filed"]) == (notes(abandoned), ["Fired batch 99"])
    assert (end["done"], end["read"], end["planned"]) == (True, 100, 100)

    assert {each["value"] for each in twin.report("about", "pottery")["claims"]} == {"Fired batch 99", "Fired batch 30"}
    assert [text for _, text in twin.said(conversation.session_id) if "reader." in text] == []
