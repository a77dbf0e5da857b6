import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from digital_twin.context import search as operations
from digital_twin.errors import TwinError
from digital_twin.recall import index, index_tables, indexing
from digital_twin.recall.search import search
from digital_twin.setup.init import initialise
from digital_twin.store.audience import PUBLIC
from digital_twin.store.database import connect, reading, writing
from tests.recall.seeding import apart, chat, found
from tests.support import OWNER, Twin


def indexed(twin, query):
    with closing(sqlite3.connect(index.path(twin.home))) as db, db:
        return db.execute(query).fetchall()


def test_the_index_catches_up_in_batches(twin, monkeypatch):
    monkeypatch.setattr(indexing, "_BATCH_MESSAGES", 2)
    assert found(twin, "kayak") == []
    apart(twin, *["kayak"] * 5)
    heard = []
    index.catch_up(twin.home, heard.append)
    assert heard == [2, 4]
    assert len(found(twin, "kayak")) == 5


@pytest.mark.posix("file modes")
def test_only_the_owner_can_read_it(twin):
    index.catch_up(twin.home)
    assert os.stat(index.path(twin.home)).st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "harm",
    [
        lambda twin, file: file.unlink(),
        lambda twin, file: file.write_bytes(b""),
        lambda twin, file: file.write_bytes(b"not a database" * 999),
        lambda twin, file: file.write_bytes(file.read_bytes()[:9000]),
        lambda twin, file: file.write_bytes(file.read_bytes()[:4096].ljust(file.stat().st_size, b"\xff")),
        lambda twin, file: indexed(twin, "PRAGMA user_version = 99"),
        lambda twin, file: indexed(twin, "DROP TABLE vocabulary"),
        lambda twin, file: indexed(twin, "DELETE FROM state"),
        lambda twin, file: indexed(twin, "DELETE FROM message_terms_data WHERE id > 10"),
    ],
)
def test_a_harmed_index_is_rebuilt(twin, harm):
    chat(twin, "kayak")
    index.catch_up(twin.home)
    harm(twin, Path(index.path(twin.home)))
    assert found(twin, "kayak") == ["kayak"]


@pytest.mark.parametrize("since_restore", [[], ["canoe"], ["canoe", "canoe"]])
def test_a_restored_database_gets_a_new_index(twin, tmp_path, since_restore):
    chat(twin, "first")
    shutil.copy(twin.home.database, tmp_path / "backup")
    chat(twin, "kayak")
    index.catch_up(twin.home)
    shutil.copy(tmp_path / "backup", twin.home.database)
    apart(twin, *since_restore)
    assert found(twin, "canoe") == since_restore
    assert twin.files_holding("kayak") == []


def test_another_twins_index_is_not_trusted(twin, tmp_path):
    other = Twin(tmp_path / "other")
    initialise(other.home, OWNER)
    chat(other, "canoe")
    index.catch_up(other.home)
    shutil.copy(index.path(other.home), index.path(twin.home))
    chat(twin, "kayak")
    assert found(twin, "kayak") == ["kayak"]


def test_deleting_the_newest_message_costs_no_rebuild(twin):
    apart(twin, "kayak", "canoe")
    index.catch_up(twin.home)
    twin.sql("DELETE FROM messages WHERE text = 'canoe'")
    assert found(twin, "kayak canoe") == ["kayak"]
    assert indexed(twin, "SELECT total FROM state") == [(2,)]


def test_discarding_it_leaves_no_word_behind(twin):
    apart(twin, "kayak", "zyzzyva")
    index.catch_up(twin.home)
    with connect(twin.home) as db, writing(db):  # Not every SQLite overwrites deleted rows unless told to.
        db.execute("DELETE FROM messages WHERE text = 'zyzzyva'")
    index.discard(twin.home)
    assert found(twin, "kayak") == ["kayak"]
    assert twin.files_holding("zyzzyva") == []


def test_it_is_built_while_another_holds_the_write_lock(twin):
    chat(twin, "kayak")
    with connect(twin.home) as db, writing(db):
        assert found(twin, "kayak") == [hit["text"] for hit in search(db, "kayak")] == ["kayak"]


def test_a_caller_sees_its_own_snapshot(twin):
    chat(twin, "kayak")
    with connect(twin.home) as db, reading(db):
        assert len(search(db, "kayak")) == 1
        chat(twin, "kayak")
        assert len(search(db, "kayak")) == 1
    assert len(found(twin, "kayak")) == 2


def test_racing_processes_mend_it_and_index_each_message_once(twin):
    chat(twin, *["filler"] * 45_000)
    chat(twin, "kayak")
    Path(index.path(twin.home)).write_bytes(b"junk" * 9999)
    command = twin.command("twin", "recall", "kayak", "--json")
    racers = [subprocess.Popen(command, env=twin.env, stdout=subprocess.PIPE) for _ in range(4)]
    assert [[hit["text"] for hit in json.loads(racer.communicate()[0])] for racer in racers] == [["kayak"]] * 4
    assert indexed(twin, "SELECT total FROM state") == [(45_001,)]


def test_without_fts5_only_searching_is_refused(twin, monkeypatch):
    monkeypatch.setattr(index_tables, "_SCHEMA", [each.replace("fts5", "absent") for each in index_tables._SCHEMA])
    message_id = twin.log("a kayak")["message_id"]
    with pytest.raises(TwinError, match="FTS5"):
        found(twin, "kayak")
    assert operations.expand(twin.home, message_id, PUBLIC)["messages"][0]["text"] == "a kayak"
    assert twin.report("status")["messages"] == 1
