from tests.importers.reading import Reading


def read(tmp_path, *messages):
    return Reading("claude", tmp_path / "conversations.json", [{"uuid": "c", "chat_messages": messages}])


def test_attachments_and_fences_are_context(tmp_path):
    message = {"sender": "human", "text": "Fix:\n```\nx = 1\n```", "attachments": [{"extracted_content": "Lease"}]}
    reading = read(tmp_path, message)
    assert reading.said == [("owner", "Fix:"), ("pasted", "Lease\n```\nx = 1\n```")]
    assert reading.own == ["Fix:"]


def test_thinking_is_left_out_of_an_answer(tmp_path):
    blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Yes."}]
    assert read(tmp_path, {"sender": "assistant", "text": "Hm. Yes.", "content": blocks}).texts == ["Yes."]


def test_a_malformed_message_costs_only_itself(tmp_path):
    reading = read(tmp_path, None, {"text": "Whose?"}, {"sender": "human", "text": "Mine", "content": None})
    assert (reading.texts, len(reading.skipped)) == (["Mine"], 2)


def linked(*turns):
    return [{"uuid": text, "parent_message_uuid": parent, "sender": "human", "text": text} for text, parent in turns]


def test_the_leaf_that_the_export_names_settles_the_branch(tmp_path):
    messages = linked(("a", None), ("kept", "a"), ("edited", "a"), ("after", "edited"))
    conversation = {"uuid": "c", "current_leaf_message_uuid": "kept", "chat_messages": messages}
    reading = Reading("claude", tmp_path / "conversations.json", [conversation])
    assert (reading.texts, len(reading.skipped)) == (["a", "kept"], 2)


def test_a_gap_in_the_links_loses_nothing(tmp_path):
    assert read(tmp_path, *linked(("a", "root"), ("b", "a"), ("d", "missing"))).texts == ["a", "b", "d"]
    assert read(tmp_path, *linked(("a", "root"), ("b", "root"))).texts == ["a", "b"]
