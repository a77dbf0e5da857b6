import pytest

from digital_twin.importers.entries import BadFile, OwnerHint
from tests.importers.chats import Export, write


def message(text, ms=0, sender="Mira O", **fields):
    return {"sender_name": sender, "timestamp_ms": 1705752000000 + ms, "content": text, **fields}


def thread(*messages, people=("Tomas", "Mira O"), title="Tomas", path="inbox/tomas_101"):
    return {
        "participants": [{"name": each} for each in people],
        "messages": messages,
        "title": title,
        "thread_path": path,
    }


def texts(folder, *messages):
    return [text for _, text in Export(folder, {"message_1.json": thread(*messages)}).said]


@pytest.mark.parametrize(
    "notice",
    ["Liked a message", "Reacted â\x9d¤ to your message ", "Mira left the group.", "Du hast einen Anhang gesendet."],
)
def test_notices_are_skipped(tmp_path, notice):
    assert texts(tmp_path, message(notice)) == []


@pytest.mark.parametrize("text", ["Wen left the group.", "You called me names.", "café"])
def test_sentences_like_notices_are_kept(tmp_path, text):
    assert texts(tmp_path, message(text)) == [text]


def test_a_call_is_a_notice_only_when_it_names_the_other_person(tmp_path):
    typed = ["You called Wen.", "You called Tomas a fool."]
    notices = ["You called Tomas.", "Mira called Tomas."]
    assert texts(tmp_path, *(message(text, ms) for ms, text in enumerate(typed + notices))) == typed


def test_one_second_is_put_in_order_and_an_edit_counts_once(tmp_path):
    assert texts(tmp_path, message("c (edited)", 900), message("c", 5), message("b"), message("a")) == ["a", "b", "c"]


def test_shared_text_is_its_authors(tmp_path):
    shared = message("Ten tips", share={"share_text": "Ten tips", "original_content_owner": "potters"})
    export = Export(tmp_path, {"message_1.json": thread(shared, None)})
    assert (export.said, export.not_own, export.skipped) == ([], [("potters", "Ten tips")], ["malformed record"])


def test_a_thread_keeps_its_identity_when_archived_or_renamed(tmp_path):
    moved = thread(message("b"), path="archived_threads/tom_101")
    export = Export(tmp_path, {"message_1.json": thread(message("a")), "message_2.json": moved})
    assert ({entry.conversation for entry in export.entries}, set(export.hints)) == ({"101"}, {OwnerHint("Mira O")})


def test_namesakes_in_one_thread_are_not_the_owner(tmp_path):
    assert Export(tmp_path, {"message_1.json": thread(message("hi"), people=("Mira O", "Mira O", "Wen"))}).said == []


def test_the_owner_is_the_one_in_every_group(twin, tmp_path):
    first = thread(message("mine"), message("his", sender="A"), people=("A", "B", "Mira O"), path="inbox/one_1")
    second = thread(message("hers", sender="C"), people=("C", "D", "Mira O"), path="inbox/two_2")
    folder = write(tmp_path / "in", {"one/message_1.json": first})
    assert "--me" in twin.refusal("import", folder)
    twin.cli("import", write(folder, {"two/message_1.json": second}))
    assert twin.texts("--own") == ["mine"]


@pytest.mark.parametrize(("partner", "text"), [("Zoë", "cafÃ©"), ("Tomas", "café")])
def test_encrypted_chats_are_repaired_only_if_garbled_throughout(tmp_path, partner, text):
    messages = [{"senderName": "Mira", "text": "cafÃ©", "timestamp": 1719828000000}]
    export = Export(
        tmp_path, {"a.json": {"participants": ["Mira", partner], "threadName": f"{partner}_3", "messages": messages}}
    )
    assert (export.said, export.hints) == ([("Mira", text)], [OwnerHint("Mira")])


def test_the_rest_of_the_export_is_claimed_and_notes_are_not(tmp_path):
    inbox = "your_instagram_activity/messages/inbox/tomas_101/"
    files = {inbox + "message_1.json": thread(message("hi")), inbox + "files/his.txt": "His.", "notes.txt": "Hers."}
    assert set(Export(tmp_path, files).formats) == {inbox + "message_1.json", "notes.txt"}


def test_the_html_export_is_refused(tmp_path):
    with pytest.raises(BadFile, match="JSON"):
        Export(tmp_path, {"messages/inbox/tomas_101/message_1.html": "<html><p>hi</p></html>"})
