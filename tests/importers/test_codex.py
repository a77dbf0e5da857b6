import pytest

from digital_twin.importers.walk import walk
from tests.importers.reading import Reading, json_lines


def row(kind, clock="10:01:00.000", **payload):
    return {"timestamp": f"2024-03-14T{clock}Z", "type": kind, "payload": payload}


def header(**fields):
    return row("session_meta", "10:00:00.000", **{"id": "s1", "timestamp": "2024-03-14T10:00:00Z", **fields})


def event(role, text, clock="10:01:00.000"):
    return row("event_msg", clock, type="user_message" if role == "user" else "agent_message", message=text)


def completed(role, text):
    item = {"type": "UserMessage" if role == "user" else "AgentMessage", "content": [{"type": "text", "text": text}]}
    return row("event_msg", type="item_completed", item=item)


def model_input(role, text):
    return row("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def bare(role, text):
    return model_input(role, text)["payload"]


def read(tmp_path, *rows):
    return Reading("codex", tmp_path / "rollout.jsonl", json_lines(*rows))


@pytest.mark.parametrize("layouts", [[model_input], [model_input, event], [completed, model_input], [event, completed]])
def test_each_turn_is_read_once_in_every_layout(tmp_path, layouts):
    injected = ["# AGENTS.md instructions for /shop\n\nTabs.", "<skill>\nGlaze.\n</skill>", "<new_block>x</new_block>"]
    turns = [("user", "yes"), ("assistant", "Done."), ("user", "yes")]
    rows = [layout(*turn) for turn in turns for layout in layouts]
    reading = read(tmp_path, header(), *(model_input("user", text) for text in injected), *rows)
    assert reading.said == [("owner", "yes"), ("assistant", "Done."), ("owner", "yes")]
    assert {entry.session_key for entry in reading.entries} == {"s1"}


def test_the_oldest_layout_is_dated_by_its_first_row(tmp_path):
    first = {"id": "s1", "timestamp": "2024-03-14T10:00:00.000Z", "instructions": "Tabs."}
    context = bare("user", "<environment_context>/shop</environment_context>")
    reading = read(tmp_path, first, {"record_type": "state"}, context, bare("user", "round up"))
    assert (reading.own, reading.times) == (["round up"], ["2024-03-14T10:00:00+00:00"])


@pytest.mark.parametrize("heading", ["## My request for Codex:", "## My request:"])
def test_the_editors_context_is_left_out(tmp_path, heading):
    prompt = f"# Context from my IDE setup:\n\n## Active file: a.py\n\n{heading}\nround up\n"
    assert read(tmp_path, header(source="vscode"), event("user", prompt)).texts == ["round up"]


@pytest.mark.parametrize("mark", [{"source": {"subagent": "review"}}, {"source": "exec"}, {"originator": "codex_exec"}])
def test_nothing_is_taken_from_a_session_that_nobody_attended(tmp_path, mark):
    reading = read(tmp_path, header(**mark), event("user", "Review it"), event("assistant", "Fine."))
    assert (reading.texts, len(reading.skipped)) == ([], 2)


def test_a_forks_copy_of_its_parent_is_skipped(tmp_path):
    copied = [header(id="parent"), event("user", "old", "10:00:00.020"), event("assistant", "Old.", "10:00:00.030")]
    assert read(tmp_path, header(forked_from_id="parent"), *copied, event("user", "new")).texts == ["new"]


def test_a_prompt_that_was_taken_back_is_skipped(tmp_path):
    undo = row("event_msg", type="thread_rolled_back", num_turns=1)
    rows = [event("user", "one"), event("user", "three"), event("assistant", "Noted."), undo, event("user", "two")]
    assert read(tmp_path, header(), *rows).texts == ["one", "two"]


def test_guards_hold_for_the_reply_even_when_a_prompt_breaks_into_it(tmp_path):
    start = row("event_msg", type="task_started")
    hidden = [start, event("user", "#meta secret"), event("user", "and more"), event("assistant", "Secret.")]
    private = [start, event("user", "#private my knee"), event("assistant", "Rest it.")]
    reading = read(tmp_path, header(), *hidden, *private, start, event("user", "go on"))
    assert [(each.text, each.private) for each in reading.entries] == [
        ("my knee", True),
        ("Rest it.", True),
        ("go on", False),
    ]


def test_memories_are_not_the_owners_notes(tmp_path):
    day = tmp_path / "sessions" / "2024" / "03" / "14"
    day.mkdir(parents=True)
    (day / "rollout.jsonl").write_text(json_lines(header()))
    (tmp_path / "memories").mkdir()
    (tmp_path / "memories" / "MEMORY.md").write_text("I like tabs.")
    assert [found.format for found in walk(str(tmp_path))] == [None, "codex"]
