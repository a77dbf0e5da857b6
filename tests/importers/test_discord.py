import pytest

from tests.importers.chats import Export

ACCOUNT = {"id": "1", "username": "mira", "relationships": [{"user": {"id": "2", "username": "tomas"}}]}


def message(text, number=1):
    return {"ID": number, "Timestamp": "2024-04-05 20:00:00", "Contents": text, "Attachments": ""}


@pytest.mark.parametrize("comma", [",", ";"])
def test_the_older_csv_has_line_breaks_and_offsets(tmp_path, comma):
    text = 'ID,Timestamp,Contents,Attachments\r\n5,2020-04-05 22:00:00.123000+02:00,"one\r\ntwo",\r\n6\r\n'
    export = Export(tmp_path, {"messages/9/messages.csv": text.replace(",", comma)})
    [entry] = export.entries
    assert (entry.text, entry.time, entry.own, entry.uid) == ("one\ntwo", "2020-04-05T20:00:00+00:00", True, "5")
    assert export.skipped == ["malformed record"]


def test_a_translated_package_gives_names_and_hides_its_other_parts(tmp_path):
    files = {
        "Konto/user.json": ACCOUNT,
        "README.txt": "Your Discord data package",
        "Server/5/rules.txt": "No selling.",
        "Nachrichten/index.json": {"9": "Direct Message with tomas#0"},
        "Nachrichten/c9/messages.json": [message("<@!2> <a:wave:77>")],
    }
    [entry] = Export(tmp_path, files).entries
    assert (entry.speaker, entry.text, entry.recipients) == ("mira", "@tomas :wave:", ("tomas",))


def test_one_second_is_put_in_order(tmp_path):
    export = Export(tmp_path, {"messages.json": [message("b", 10), message("a", 9)]})
    assert [entry.text for entry in export.entries] == ["a", "b"]


def test_a_lone_file_does_not_hide_notes(tmp_path):
    assert len(Export(tmp_path, {"messages.json": [message("hi")], "notes.txt": "Hers."}).formats) == 2


def test_a_timestamp_that_a_spreadsheet_rewrote_is_taken_from_the_id(tmp_path):
    text = f"ID,Timestamp,Contents,Attachments,Note\n{86_400_000 * 365 << 22},1/1/16 0:00,hi,,\n  \n"
    export = Export(tmp_path, {"messages.csv": text})
    assert ([entry.time for entry in export.entries], export.skipped) == (["2016-01-01T00:00:00+00:00"], [])


def test_the_chat_exporters_notices_are_left_out_of_its_rows(tmp_path):
    kinds = ["Default", "Reply", "Call", "RecipientAdd", "46"]
    messages = [{"id": kind, "type": kind, "content": kind, "author": {"name": "mira"}} for kind in kinds]
    export = Export(tmp_path, {"a.json": {"guild": {}, "channel": {}, "messages": messages}})
    assert (export.formats, export.said) == ({"a.json": "rows"}, [("mira", "Default"), ("mira", "Reply")])
    assert export.skipped == ["system notice"] * 3
