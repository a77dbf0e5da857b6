from tests.importers.reading import Reading, json_lines


def row(role, text):
    return {"role": role, "message": {"content": [{"type": "text", "text": text}, {"type": "tool_use"}]}}


def test_only_the_query_is_the_owners(tmp_path):
    prompt = (
        "<attached_files>\n<user_query>not mine</user_query>\n</attached_files>\n"
        "<timestamp>Thursday, Mar 14, 2024, 3:28 PM (UTC+5:30)</timestamp>\n<user_query>\nround up\n</user_query>"
    )
    rows = [row("user", prompt), row("assistant", "Done.\n\n[REDACTED]"), row("user", "A summary of the chat so far")]
    reading = Reading("cursor", tmp_path / "a.jsonl", json_lines(*rows, {"type": "turn_ended"}))
    assert reading.said == [("owner", "round up"), ("assistant", "Done.")]
    assert reading.times == ["2024-03-14T09:58:00+00:00"] * 2


def test_the_older_text_layout_is_read_with_its_guards(tmp_path):
    text = (
        "user:\r\n<user_query>\r\n#meta secret\r\n</user_query>\r\n\r\nassistant:\r\nSecret.\r\n\r\n"
        "user:\r\n<user_query>\r\nround up\r\n</user_query>\r\n\r\n"
        "assistant:\r\n[Thinking] Hm.\r\n[Tool call] Read\r\n  path: a.py\r\nDone.\r\n"
    )
    assert Reading("cursor", tmp_path / "a.txt", text).said == [("owner", "round up"), ("assistant", "Done.")]


def test_a_subagents_prompts_are_not_the_owners(tmp_path):
    (tmp_path / "subagents").mkdir()
    reading = Reading(
        "cursor", tmp_path / "subagents" / "a.jsonl", json_lines(row("user", "<user_query>Go</user_query>"))
    )
    assert (reading.texts, reading.skipped) == ([], ["a subagent's conversation"])
