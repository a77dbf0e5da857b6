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
