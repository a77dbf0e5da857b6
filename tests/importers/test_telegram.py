from digital_twin.importers.entries import OwnerHint
from tests.importers.chats import Export


def message(text, number=1, name="Mira", sender="user1", **fields):
    return {
        "id": number,
        "type": "message",
        "date": "2024-02-05T10:00:00",
        "from": name,
        "from_id": sender,
        "text": text,
        **fields,
    }


def personal(*messages):
    return {"name": "Tomas", "type": "personal_chat", "id": 2, "messages": messages}


def test_quotes_bots_forwards_and_channels_are_someone_elses(tmp_path):
    export = Export(
        tmp_path,
        {
            "result.json": personal(
                message([{"type": "blockquote", "text": "We are closed"}, "Since when?"]),
                message("A joke", via_bot="@jokes"),
                message("News", forwarded_from=None),
                message("Sale", sender="channel9"),
            )
        },
    )
    assert export.said == [("Mira", "Since when?")]
    assert export.not_own == [
        ("quoted", "We are closed"),
        ("@jokes", "A joke"),
        ("forwarded", "News"),
        ("Mira", "Sale"),
    ]


def test_a_personal_chat_tells_the_owner_from_a_namesake(tmp_path):
    export = Export(tmp_path, {"result.json": personal(message("hers", sender="user2"), message("mine", 2))})
    assert (export.said, export.hints) == ([("Mira", "mine")], [OwnerHint("user1")])
    assert export.entries[1].time == "2024-02-05T10:00:00"


def test_an_account_is_recognised_behind_its_contacts(tmp_path):
    account = {
        "about": "Here is the data you requested.",
        "personal_information": {"user_id": 1},
        "contacts": {"list": [{"first_name": "Wen"}] * 9000},
        "chats": {"list": [personal(message("one")), {"id": 7, "messages": [message("two", sender="user3")]}]},
    }
    entries = Export(tmp_path, {"result.json": account}).entries
    assert [(each.conversation, each.title, each.own) for each in entries] == [("2", "Tomas", True), ("7", None, False)]


def test_a_malformed_message_costs_only_itself(tmp_path):
    export = Export(tmp_path, {"result.json": personal(None, message([7]), message("fine"))})
    assert (export.said, export.skipped) == ([("Mira", "fine")], ["malformed record"] * 2)


def test_attachments_are_claimed_and_notes_are_not(tmp_path):
    files = {
        "result.json": personal(message("", file="files/his.txt")),
        "files/his.txt": "His.",
        "files/a.txt": "Hers.",
    }
    assert set(Export(tmp_path, files).formats) == {"result.json", "files/a.txt"}
