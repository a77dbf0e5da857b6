import json

import pytest

from digital_twin.importers import walk
from tests.importers.reading import Reading

ANSWER = "**Crazing** comes from a glaze that shrinks more than the clay body does."


def conversation(*turns):
    mapping = {
        f"n{index}": {
            "parent": f"n{index - 1}",
            "message": {"author": {"role": role}, "content": {"parts": [text]}, "metadata": dict(*metadata)},
        }
        for index, (role, text, *metadata) in enumerate(turns)
    }
    return {"id": "c", "title": "Glaze", "create_time": 1714554000, "mapping": mapping}


@pytest.fixture
def read(tmp_path):
    return lambda *conversations: Reading("chatgpt", tmp_path / "conversations.json", list(conversations))


@pytest.mark.parametrize(
    "pasted",
    [
        *("```py\nprint('theirs')\n```", "```\ntheirs, never closed", "````\n```\ntheirs\n```\n````", "> theirs"),
        *('"""theirs"""', "From: Tomas\nSent: Monday\n\ntheirs"),
    ],
)
def test_marked_pastes_are_context_and_not_the_owners_voice(read, pasted):
    reading = read(conversation(("user", f"Look >_<\n{pasted}")))
    assert reading.own == ["Look >_<"]
    assert "theirs" in reading.texts[1]


def test_an_answer_pasted_back_is_not_the_owners(read):
    assert read(conversation(("assistant", ANSWER), ("user", ANSWER.replace("*", "") + "\nWhy?"))).own == ["Why?"]


def test_the_turns_of_a_shared_chat_are_not_the_owners(read):
    assert read(conversation(("user", "Theirs", {"shared_conversation_id": "s"}), ("user", "Mine"))).own == ["Mine"]


def test_damaged_conversations_and_loops_do_not_stop_the_rest(read):
    looped = conversation(("user", "One"), ("user", "Two"))
    looped["mapping"]["n0"]["parent"], looped["current_node"] = "n1", "n1"
    reading = read({"mapping": None}, 7, looped)
    assert (reading.own, reading.skipped) == (["One", "Two"], ["malformed record"])


@pytest.mark.parametrize(("beside", "read_too"), [("chat.html", ["notes.md"]), ("chat.html user.json", [])])
def test_uploads_are_passed_over_and_notes_beside_a_lone_export_are_not(tmp_path, beside, read_too):
    (tmp_path / "conversations.json").write_text(json.dumps([conversation(("user", "Hi"))]))
    for name in ("notes.md", "file-Ab12-lease.txt", *beside.split()):
        (tmp_path / name).write_text("Some words.")
    assert [each.file.name for each in walk.walk(str(tmp_path)) if each.format] == ["conversations.json", *read_too]
