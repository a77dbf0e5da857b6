import errno
import sqlite3
import tempfile
import zipfile
from contextlib import closing

import pytest

from digital_twin.importers import walk
from digital_twin.importers.entries import BadFile
from tests.importers.chats import Export

OLD = """
    CREATE TABLE handle (ROWID INTEGER PRIMARY KEY, id);
    CREATE TABLE message (ROWID INTEGER PRIMARY KEY, guid, text, date, is_from_me, handle_id DEFAULT 1);
    INSERT INTO handle VALUES (1, '+15550100'), (2, 'wen@zhao.example');
"""
NEWER = ("attributedBody", "item_type", "associated_message_type", "balloon_bundle_id", "date_edited", "is_auto_reply")
NEW = OLD + "".join(f"ALTER TABLE message ADD {column};" for column in NEWER)
SECONDS = 732_143_160


def database(path, schema, *messages, journal="DELETE"):
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript(f"PRAGMA journal_mode = {journal}; {schema}")
    for number, message in enumerate(messages):
        row = {"guid": f"g{number}", "date": SECONDS * 10**9, "is_from_me": 1, **message}
        db.execute(f"INSERT INTO message ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values()))
    return closing(db)


def read(folder, schema, *messages):
    with database(folder / "chat.db", schema, *messages):
        return Export(folder, {})


def archived(text):
    data = text.encode()
    length = bytes([len(data)]) if len(data) < 128 else b"\x81" + len(data).to_bytes(2, "little")
    return b"\x04\x0bstreamtyped\x84\x08NSString\x01\x94\x84\x01+" + length + data + b"\x86\x84\x02iI"


def test_an_old_database_counts_seconds(tmp_path):
    export = read(tmp_path, OLD, {"text": "Nine?", "date": SECONDS}, {"text": "Ten.", "is_from_me": 0})
    assert (export.said, export.not_own) == ([("owner", "Nine?")], [("+15550100", "Ten.")])
    assert {entry.time for entry in export.entries} == {"2024-03-14T21:06:00+00:00"}


@pytest.mark.parametrize("text", ["ten bytes!", "é" * 200, "NSString + 😊"])
def test_words_come_out_of_the_archived_body(tmp_path, text):
    assert read(tmp_path, NEW, {"attributedBody": archived("\ufffc" + text)}).said == [("owner", text)]


def test_what_nobody_typed_is_counted(tmp_path):
    export = read(
        tmp_path,
        NEW,
        {"text": "„Ich fahre nicht mehr“ geliebt", "associated_message_type": 2000},
        {"text": "Clay Club", "item_type": 2},
        {"text": "Sent $5", "balloon_bundle_id": "com.apple.PeerPayment"},
        {"text": "I'm driving.", "is_auto_reply": 1},
        {"date_edited": 5},
        {"attributedBody": archived("cut off here")[:-12]},
    )
    assert (export.entries, len(set(export.skipped))) == ([], 6)


def test_a_group_is_one_conversation_and_deleted_messages_stay_out(tmp_path):
    chats = """
        CREATE TABLE chat AS SELECT 'chat7' AS chat_identifier, 'Clay Club' AS display_name;
        CREATE TABLE chat_handle_join AS SELECT 1 AS chat_id, ROWID AS handle_id FROM handle;
        CREATE TABLE chat_message_join AS SELECT 1 AS chat_id, 1 AS message_id UNION ALL VALUES (1, 2), (1, 2);
        CREATE TABLE chat_recoverable_message_join AS SELECT 3 AS message_id;
    """
    messages = [{"text": "Nine?", "handle_id": 0}, {"text": "Ten.", "is_from_me": 0, "handle_id": 2}, {"text": "Oops"}]
    mine, theirs = read(tmp_path, NEW + chats, *messages).entries
    assert (mine.title, mine.recipients) == ("Clay Club", ("+15550100", "wen@zhao.example"))
    assert (theirs.conversation, theirs.speaker) == (mine.conversation, "wen@zhao.example")


def test_rows_in_the_log_are_read_and_no_file_is_changed_or_left(tmp_path, monkeypatch):
    live, copied, zipped, scratch = folders = [tmp_path / name for name in ("live", "copied", "zipped", "scratch")]
    for folder in folders:
        folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with database(live / "texts.db", NEW, {"text": "Nine?"}, journal="WAL"):
        with zipfile.ZipFile(zipped / "texts.zip", "w") as archive:
            for name in ("texts.db", "texts.db-wal"):
                (copied / name).write_bytes((live / name).read_bytes())
                archive.write(live / name, name)
        before = {path: path.read_bytes() for path in tmp_path.glob("*/*")}
        for folder in (live, copied, zipped):
            assert Export(folder, {}).said == [("owner", "Nine?")]
        assert {path: path.read_bytes() for path in tmp_path.glob("*/*")} == before


def test_attachments_are_not_the_owners_notes(tmp_path):
    with database(tmp_path / "chat.db", OLD):
        assert Export(tmp_path, {"Attachments/0a/letter.txt": "Dear doctor."}).formats == {"chat.db": "imessage"}


def test_another_or_a_damaged_database_is_refused(tmp_path):
    with pytest.raises(BadFile, match="not a database of Apple's Messages"):
        read(tmp_path, "CREATE TABLE message (body);")
    (tmp_path / "chat.db").write_bytes(b"SQLite format 3\0" + b"x" * 500)
    with pytest.raises(BadFile, match="Copy it again"):
        Export(tmp_path, {})


def test_a_refusal_names_full_disk_access():
    refusal = PermissionError(errno.EPERM, "Operation not permitted", "/Users/mira/Library/Messages/chat.db")
    assert "Full Disk Access" in walk.explain(refusal)
