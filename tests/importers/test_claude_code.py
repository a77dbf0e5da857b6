import pytest

from digital_twin.importers import walk
from tests.importers.reading import Reading, json_lines
from tests.support import pasted

ROW = {"parentUuid": None, "sessionId": "s1", "timestamp": "2025-03-04T10:00:00.5Z"}


def user(content, **fields):
    return {**ROW, "type": "user", "message": {"content": content}, **fields}


def reply(text):
    return {**ROW, "type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}


def queued(text):
    return {**ROW, "type": "attachment", "attachment": {"type": "queued_command", "prompt": text}}


@pytest.fixture
def read(tmp_path):
    return lambda *rows: Reading("claude_code", tmp_path / "session.jsonl", json_lines(*rows))


def test_a_prompt_carries_its_uuid_and_session(read):
    [entry] = read(user("Hello", uuid="u1"), "{cut off").entries
    assert (entry.own, entry.uid, entry.session_key, entry.time) == (True, "u1", "s1", "2025-03-04T10:00:00+00:00")


def test_meta_lasts_until_an_ordinary_prompt_follows_the_reply(read):
    slash = user("<command-name>/compact</command-name>")
    late = user("also", promptSource="queued")
    assert read(user("#meta why"), queued("and"), reply("So"), late, slash, reply("So"), user("On")).texts == ["On"]


def test_a_prompt_queued_in_the_editor_does_not_end_meta(read):
    enqueue, dequeue = ({**ROW, "type": "queue-operation", "operation": name} for name in ("enqueue", "dequeue"))
    why, also, on = (user(text, promptSource="sdk", origin={"kind": "human"}) for text in ("#meta why", "also", "On"))
    assert read(why, enqueue, reply("So"), dequeue, also, reply("So"), enqueue, dequeue, on).texts == ["On"]


def test_private_covers_an_exchange_and_reveal_the_rest(read):
    reading = read(user("#private Ill"), reply("Sorry"), user("Fine"), user("#reveal"), user("Later"))
    assert [entry.text for entry in reading.entries if entry.private] == ["Ill", "Sorry", "Later"]


def test_dev_closes_a_session_only_as_its_first_prompt(read):
    assert read(user("#dev"), reply("Ok"), user("#interview"), user("Fix it")).texts == []
    assert read(user("Hi"), user("#dev secret"), reply("Ok"), user("On")).texts == ["Hi", "On"]


def test_nothing_after_impersonate_is_taken(read):
    assert read(user("Hi"), user("#impersonate"), user("Who are you?"), reply("I am Mira")).texts == ["Hi"]


def test_a_paste_is_the_owners_only_with_mine(read):
    assert read(user("See" + pasted("Theirs")), user("#mine" + pasted("My essay"))).own == ["See", "My essay"]


@pytest.mark.parametrize(
    "row",
    [
        *(user("x", promptSource="sdk"), user("x", entrypoint="sdk-cli"), user("x", origin={"kind": "task"})),
        *(user("x", isSidechain=True), user("x", isMeta=True), user("x", isCompactSummary=True), user("/review x")),
        *(user("<bash-input>ls</bash-input>"), user([{"type": "text", "text": "[Request interrupted by user]"}])),
        user([{"type": "tool_result", "content": "x"}]),
    ],
)
def test_what_was_not_typed_is_skipped(read, row):
    reading = read(row)
    assert (reading.entries, len(reading.skipped)) == ([], 1)


def test_only_typed_dialog_answers_are_the_owners(read):
    answers = {"Drink?": "Tea", "Snack?": "Figs, honestly", "Why?": "Tea, #meta secret", "And?": "More"}
    questions = [{"question": question, "options": [{"label": "Tea"}]} for question in answers]
    assert read(user([], toolUseResult={"questions": questions, "answers": answers})).own == ["Figs, honestly"]


def test_the_prompt_history_is_skipped_with_a_reason(read):
    reading = read({"display": "Hi", "pastedContents": {}, "sessionId": "s1"})
    assert reading.entries == []
    assert "projects folder" in reading.skipped[0]


def test_the_agents_plans_and_memories_are_not_documents(tmp_path):
    for name in ("projects/-home-mira/s.jsonl", "projects/-home-mira/memory/MEMORY.md", "plans/kiln.md"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json_lines(user("Hi")) if name.endswith("l") else "The agent's words.")
    assert [each.format for each in walk.walk(str(tmp_path)) if each.format] == ["claude_code"]
