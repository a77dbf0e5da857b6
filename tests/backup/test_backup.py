import hashlib
import io
import itertools
import json
import os
import shutil
import sqlite3
import sys
import tarfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from digital_twin.backup import create, daily, settings
from digital_twin.backup.encryption import Key
from digital_twin.errors import TwinError
from digital_twin.forgetting import erase
from digital_twin.learning import finalize
from digital_twin.live import conversation, terminal
from digital_twin.restore import restore as restoring
from digital_twin.sessions import state
from digital_twin.setup import doctor
from digital_twin.store import files, ledger
from digital_twin.store.home import Home
from tests.store.processes import exit_code, forking, started
from tests.support import OWNER, Twin, is_private

PHRASE = "zanzibar marmalade incident"


def say(twin, *texts):
    for text in texts:
        terminal.record_terminal_prompt(twin.home, text)


def stored(twin):
    return [text for (text,) in twin.sql("SELECT text FROM messages ORDER BY id")]


def back_up(twin):
    return create.back_up(twin.home, f"{twin.scratch}/backups/")["path"]


def restore(twin, path):
    return restoring.restore(twin.home, str(path), Key(), lambda question: None)


def members(path):
    with tarfile.open(path) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def repacked(path, changes, *, signed=True):
    content = {**members(path), **changes}
    if signed:
        manifest = json.loads(content.pop("manifest.json"))
        manifest["files"] = {name: hashlib.sha256(data).hexdigest() for name, data in content.items()}
        content["manifest.json"] = json.dumps(manifest).encode()
    with tarfile.open(path, "w:gz") as tar:
        for name, data in content.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))


def dies_at(step, work, *arguments):
    """Whether the process reached its Nth rename or removal, and so died there."""
    steps = itertools.count()

    def count(event, details):
        if event in ("os.rename", "os.remove"):
            path = str(details[event == "os.rename"])
            # What happens among the staged files is all alike to the home, so one moment there stands for the rest.
            is_staged = "in-progress" in path or not os.path.isabs(path)
            if (not is_staged or path.endswith((".phrases", "twin.db"))) and next(steps) == step:
                os._exit(9)

    def dying():
        sys.addaudithook(count)
        work(*arguments)

    code = exit_code(started(dying))
    assert code in (0, 9)
    return code == 9


@pytest.fixture
def elsewhere(tmp_path):
    return Twin(tmp_path / "new machine")


def test_a_backup_holds_what_is_the_owners_and_nothing_that_can_be_remade(twin):
    twin.log("I grow tomatoes")
    twin.cli("recall", "tomatoes")
    for name in ("db/token", "db/copies/old.db", "db/held.json", ".claude/skills/mine/SKILL.md", "CLAUDE.md"):
        files.write_atomically(str(twin.path / name), b"[]")
    report = twin.report("backup", "mine.tar.gz")

    assert is_private(report["path"])
    assert {name for name in members(report["path"]) if not name.startswith("workspace/")} == {
        *("manifest.json", "db/twin.db", "db/held.json", "db/sessions/s1.json", "transcripts/s1.log"),
        *("CLAUDE.md", ".claude/skills/mine/SKILL.md"),
    }
    assert twin.sql("SELECT subject FROM audit WHERE action = 'backup'") == [(report["path"],)]
    assert "exists already" in twin.refusal("backup", "mine.tar.gz")
    assert "inside the home" in twin.refusal("backup", twin.path / "workspace")
    assert "not on PATH" in twin.refusal("backup", "--encrypt", env={"PATH": str(twin.scratch)})


@pytest.mark.posix("symbolic links")
def test_a_backup_leaves_a_link_out_and_says_so(twin):
    (twin.path / "workspace/link").symlink_to(twin.file("outside.txt", "not the twin's"))
    assert twin.report("backup", "mine.tar.gz")["left_out"] == ["workspace/link"]


@pytest.mark.posix("fork")
def test_a_backup_during_sixteen_writers_has_every_message_acknowledged_before_it_began(twin, elsewhere):
    stop, journal = forking().Event(), twin.file("journal", "")

    def write(number):
        for count in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            text = f"note-{number}-{count}"
            assert conversation.receive_prompt(twin.home, f"s{number}", text, turn=text).kept
            with open(journal, "ab", buffering=0) as file:
                file.write(f"{text}\n".encode())
            time.sleep(0.02)

    writers = [started(write, number) for number in range(16)]
    try:
        while len(acknowledged := journal.read_text().split("\n")[:-1]) < 160:
            assert all(each.is_alive() for each in writers)
            time.sleep(0.02)
        path = back_up(twin)
    finally:
        stop.set()
    assert [exit_code(each) for each in writers] == [0] * 16
    restore(elsewhere, path)
    assert set(acknowledged) <= set(stored(elsewhere))
    assert len(stored(elsewhere)) == len(set(stored(elsewhere)))


def test_a_new_machine_gets_a_working_twin_and_hears_what_to_reconnect(twin, elsewhere):
    twin.learn("I am never going back to an office")
    twin.import_rows([{"speaker": OWNER, "text": "an imported remark"}])
    (twin.scratch / "rows.jsonl").unlink()
    twin.sql("INSERT OR REPLACE INTO meta VALUES ('knowledge_folders', ?)", json.dumps({"notes": "/gone/notes"}))
    twin.sql("INSERT OR REPLACE INTO meta VALUES ('connected', ?)", json.dumps(["cursor"]))
    shutil.rmtree(twin.path / ".claude/skills/resume-tailoring")
    edited = twin.path / ".claude/settings.json"
    edited.write_text(edited.read_text().replace(sys.executable, "/gone/python").replace("{", '{"model": "x",', 1))
    with state.Editing(twin.home, "s1") as session:
        session.mode, session.revealed, session.saw_private, session.awaiting = state.IMPERSONATION, True, True, [3]

    said = elsewhere.cli("restore", twin.report("backup", "--folder", "daily")["path"])
    for needed in ("twin connect cursor", "rows.jsonl", "/gone/notes", "twin backup --folder"):
        assert needed in said
    assert (elsewhere.texts(), elsewhere.observations()) == (twin.texts(), twin.observations())
    assert elsewhere.report("doctor")["healthy"]
    assert json.loads((elsewhere.path / ".claude/settings.json").read_text())["model"] == "x"
    assert sorted(os.listdir(elsewhere.path / ".claude/skills")) == sorted(os.listdir(twin.path / ".claude/skills"))
    session = state.load(elsewhere.home, "s1")
    assert (session.impersonating, session.revealed, session.awaiting, session.saw_private) == (False, False, [], True)


def test_a_home_is_replaced_only_when_asked_and_what_it_held_can_be_brought_back(twin):
    say(twin, "before the backup")
    note = twin.file("twin home/workspace/wiki/note.md", "first")
    path = back_up(twin)
    later = twin.log("after the backup", "later")["message_id"]
    note.write_text("second")
    assert "--yes" in twin.refusal("restore", path)
    assert len(stored(twin)) == 2

    with closing(sqlite3.connect(twin.home.database)) as open_all_along:
        assert open_all_along.execute("SELECT count(*) FROM messages").fetchall() == [(2,)]
        kept = twin.report("restore", path, "--yes")["replaced"]
        assert open_all_along.execute("SELECT text FROM messages").fetchall() == [("before the backup",)]
    assert note.read_text() == "first"
    assert twin.log("after the restore")["message_id"] > later
    assert [name[-3:] for (name,) in twin.sql("SELECT name FROM sessions ORDER BY id")] == ["001", "003"]

    restore(twin, create.back_up(Home(kept), str(twin.scratch))["path"])
    assert (stored(twin), note.read_text()) == (["before the backup", "after the backup"], "second")


def with_format(path, number):
    database = bytearray(members(path)["db/twin.db"])
    database[63] = number
    repacked(path, {"db/twin.db": bytes(database)})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-4]), "cut short"),
        (lambda path: path.write_text("a shopping list"), "not from"),
        (lambda path: repacked(path, {"workspace/.gitignore": b"other"}, signed=False), "checksum"),
        (lambda path: repacked(path, {"manifest.json": b'{"format": 99}'}, signed=False), "newer version"),
        (lambda path: repacked(path, {"workspace/../../stray": b""}), "no place in a home"),
        (lambda path: repacked(path, {"scripts/twin.py": b""}), "no place in a home"),
        (lambda path: repacked(path, {"db/twin.db": b"x" * 5000}), "damaged"),
        (lambda path: with_format(path, 99), "newer version"),
    ],
)
def test_an_unsound_archive_changes_nothing(twin, elsewhere, spoil, cause):
    path = Path(back_up(twin))
    spoil(path)
    with pytest.raises(TwinError, match=cause):
        restore(elsewhere, path)
    assert not elsewhere.path.exists()


def test_what_was_forgotten_does_not_return_with_an_older_backup(twin):
    twin.learn(f"I still think of the {PHRASE} daily")
    say(twin, "I grow tomatoes")
    note = twin.file("twin home/workspace/wiki/note.md", "first")
    path = back_up(twin)
    note.write_text(PHRASE)
    twin.cli("forget", "--text", PHRASE, "--yes")
    assert Path(restore(twin, path)["replaced"], "db/twin.db").exists()
    assert stored(twin) == ["I grow tomatoes"]
    assert [each.parent for each in twin.files_holding(PHRASE)] == [note.parent]


def test_a_backup_carries_what_was_forgotten_to_a_new_machine(twin, elsewhere):
    say(twin, f"the {PHRASE}")
    erase.forget(twin.home, "text", PHRASE)
    restore(elsewhere, back_up(twin))
    assert ledger.Ledger(elsewhere.home).mentions(PHRASE)


def test_no_backup_is_made_of_an_unfinished_erasure(twin):
    Path(ledger.unfinished_path(twin.home)).write_text("{}")
    with pytest.raises(TwinError, match="erasure is unfinished"):
        back_up(twin)
    assert os.listdir(twin.scratch / "backups") == []


@pytest.mark.posix("fork")
def test_a_kill_at_any_step_of_a_backup_leaves_a_whole_archive_or_none(twin, elsewhere):
    say(twin, "I grow tomatoes")
    for step in itertools.count():
        died = dies_at(step, back_up, twin)
        assert stored(twin) == ["I grow tomatoes"]
        if not died:
            break
    assert step > 2
    assert not os.path.exists(twin.home.copies)
    for path in twin.scratch.glob("backups/twin-*"):
        assert restore(elsewhere, path)["messages"] == 1


@pytest.mark.posix("fork")
def test_a_kill_at_any_step_of_a_restore_loses_nothing_and_brings_nothing_forgotten_back(twin, tmp_path):
    for text in ("before the backup", f"the {PHRASE}"):
        twin.log(text)
    path = back_up(twin)
    twin.log("after the backup")
    erase.forget(twin.home, "text", PHRASE)
    shutil.copytree(twin.path, tmp_path / "original")
    for step in itertools.count():
        shutil.rmtree(twin.path)
        shutil.copytree(tmp_path / "original", twin.path)
        if not dies_at(step, restore, twin, path):
            break
        assert twin.sql("PRAGMA integrity_check") == [("ok",)]
        assert stored(twin) in (["before the backup"], ["before the backup", "after the backup"])
        assert all("in-progress" in each.parts for each in twin.files_holding(PHRASE))
        restore(twin, path)
        assert (stored(twin), twin.files_holding(PHRASE)) == (["before the backup"], [])
        assert twin.files_holding("after the backup")
    assert step > 10
    assert doctor.examine(twin.home)["healthy"]


def test_a_days_first_finalization_backs_up(twin, monkeypatch):
    monkeypatch.setattr(daily, "_WAIT_SECONDS", 60)
    assert "There is no backup" in twin.cli("status")
    twin.cli("backup", "--folder", "daily")
    say(twin, "the first of the day", "the second")
    assert len(list(twin.scratch.glob("daily/*-daily.tar.gz"))) == 1
    assert "Backed up daily" in twin.cli("status")
    twin.cli("backup", "--no-folder")
    assert twin.report("status")["backup"]["folder"] is None


def test_only_the_homes_own_oldest_daily_archives_are_deleted(twin):
    foreign = twin.file("daily/twin-backup-2020-01-01T000000Z-0000-daily.tar.gz", "another twin's")
    by_hand = create.name_folder(twin.home, str(foreign.parent))["path"]
    made = []
    for _ in range(daily.KEPT + 2):
        daily.run(twin.home)
        made.append(settings.load(twin.home).archives[-1]["path"])
    assert set(map(str, foreign.parent.iterdir())) == {str(foreign), by_hand, *made[2:]}


def test_a_failed_daily_backup_shows_in_status_and_is_tried_again(twin, monkeypatch):
    monkeypatch.setattr(daily, "_WAIT_SECONDS", 60)
    create.name_folder(twin.home, str(twin.scratch / "drive"))
    shutil.rmtree(twin.scratch / "drive")
    say(twin, "while the drive is away")
    assert "is not there" in twin.cli("status")
    (twin.scratch / "drive").mkdir()
    say(twin, "now it is back")
    assert twin.report("status")["backup"]["failure"] is None


def test_a_stalled_daily_backup_does_not_hold_up_finalization(twin, monkeypatch):
    monkeypatch.setattr(daily, "_WAIT_SECONDS", 0.1)
    create.name_folder(twin.home, str(twin.scratch / "drive"))
    twin.log("I grow tomatoes")
    with files.FileLock(os.path.join(twin.home.db, "erasure.lock")):
        assert finalize.finalize(twin.home, "s1")["status"] == "finalized"
        assert "still running" in settings.load(twin.home).failure
    deadline = time.monotonic() + 30
    while settings.load(twin.home).failure:
        assert time.monotonic() < deadline
        time.sleep(0.05)
