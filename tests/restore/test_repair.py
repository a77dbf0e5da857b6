import itertools
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from digital_twin.backup import synced_folders
from digital_twin.backup.encryption import Key
from digital_twin.forgetting import erase
from digital_twin.restore import repair as repairing
from digital_twin.setup import doctor, init
from digital_twin.store import database, ledger, migrations
from digital_twin.store.home import Home
from tests.backup.test_backup import PHRASE, back_up, dies_at, say, stored
from tests.support import is_private


def damage(twin):
    path = Path(twin.home.database)
    path.write_bytes(b"x" * 100 + path.read_bytes()[100:])
    return path.read_bytes()


def repair(twin):
    return repairing.repair(twin.home, Key())


def statuses(home):
    return {each["check"]: each["status"] for each in doctor.examine(home)["checks"]}


def test_repair_joins_the_newest_sound_backup_to_the_transcripts(twin):
    learned = twin.learn("I am never going back to an office")
    sound, spoiled = back_up(twin), back_up(twin)
    Path(spoiled).write_text("spoiled")
    shown = twin.log("after the backup")["message_id"]
    damaged = damage(twin)

    report = twin.report("doctor", "--repair")["repair"]
    assert (report["backup"], report["replayed"]) == (sound, 1)
    assert spoiled in " ".join(report["not_recovered"])
    assert Path(report["set_aside"]).read_bytes() == damaged
    assert stored(twin) == ["I am never going back to an office", "after the backup"]
    assert [each["id"] for each in twin.observations()] == [learned]
    assert twin.sql("SELECT 1 FROM messages WHERE id = ?", shown) == []


def test_a_second_repair_reuses_no_id_of_the_first(twin):
    say(twin, "I grow tomatoes")
    ids = []
    for _ in range(2):
        damage(twin)
        repair(twin)
        ids += twin.sql("SELECT id FROM messages")
    assert len({(1,), *ids}) == 3


def test_a_deleted_database_is_rebuilt_too(twin):
    say(twin, "I grow tomatoes")
    os.unlink(twin.home.database)
    assert "transcripts alone" in twin.cli("doctor", "--repair")
    assert stored(twin) == ["I grow tomatoes"]


def test_repair_does_not_quietly_go_without_a_backup_drive_that_is_away(twin):
    twin.cli("backup", "--folder", "drive")
    shutil.rmtree(twin.scratch / "drive")
    damage(twin)
    assert "Connect its drive" in twin.refusal("doctor", "--repair")
    assert twin.report("doctor", "--repair", "--no-backup")["healthy"]


def test_an_intact_locked_or_newer_database_is_left_alone(twin):
    with closing(sqlite3.connect(twin.home.database)) as db:
        db.execute("BEGIN IMMEDIATE")
        assert repair(twin) == {"repaired": False}
    twin.sql("PRAGMA user_version = 99")
    assert "newer version" in twin.refusal("doctor", "--repair")
    assert twin.sql("PRAGMA user_version") == [(99,)]
    assert not os.path.exists(twin.home.copies)


@pytest.mark.parametrize("finished", [True, False])
def test_repair_leaves_no_trace_of_what_was_forgotten(twin, finished):
    twin.learn(f"I still think of the {PHRASE} daily")
    back_up(twin)
    say(twin, "I grow tomatoes", f"more on the {PHRASE}")
    if finished:
        erase.forget(twin.home, "text", PHRASE)
    else:
        ledger.Ledger(twin.home).add([PHRASE], [])
        Path(ledger.unfinished_path(twin.home)).write_text('{"kind": "text", "places": {"gaps": []}}')
        assert statuses(twin.home)["erasure"] == "fault"
    damage(twin)
    assert bool(twin.report("doctor", "--repair")["repair"]["set_aside"]) == finished
    assert (stored(twin), twin.files_holding(PHRASE)) == (["I grow tomatoes"], [])


@pytest.mark.posix("fork")
def test_a_repair_killed_at_any_step_is_completed_by_the_next(twin, tmp_path):
    twin.log("before the backup")
    back_up(twin)
    twin.log("after the backup")
    damage(twin)
    shutil.copytree(twin.path, tmp_path / "original")
    for step in itertools.count():
        shutil.rmtree(twin.path)
        shutil.copytree(tmp_path / "original", twin.path)
        if not dies_at(step, repair, twin):
            break
        repair(twin)
        assert stored(twin) == ["before the backup", "after the backup"]
        assert "fault" not in statuses(twin.home).values()
    assert step > 5


def test_a_copy_is_kept_before_a_migration(twin, tmp_path, monkeypatch):
    say(twin, "I grow tomatoes")
    assert not os.path.exists(twin.home.copies)
    steps, before = shutil.copytree(migrations.STEPS, tmp_path / "steps"), database.FORMAT_VERSION
    (steps / "999_next.sql").write_text("UPDATE messages SET text = 'migrated';")
    monkeypatch.setattr(migrations, "STEPS", steps)
    for module in (migrations, database):
        monkeypatch.setattr(module, "FORMAT_VERSION", before + 1)
    with database.connect(twin.home):
        assert stored(twin) == ["migrated"]
    [copy] = Path(twin.home.copies).iterdir()
    assert is_private(copy)
    with database.open_file(str(copy)) as db:
        assert (database.version(db), db.execute("SELECT text FROM messages").fetchone()[0]) == (
            before,
            "I grow tomatoes",
        )


@pytest.mark.parametrize(("folder", "status"), [("OneDrive - Studio", "fault"), ("dropbox-notes", "ok")])
def test_doctor_notices_a_synced_folder(tmp_path, folder, status):
    home = Home(tmp_path / folder / "twin")
    init.initialise(home)
    found = statuses(home)
    assert (found["location"], found["backup"], found["search"]) == (status, "note", "ok")


@pytest.mark.parametrize(
    ("mounts", "kind"),
    [
        ("/dev/sda1 on / type ext4 (rw)\nnas:/x on /mnt/my nas type nfs4 (rw)", "nfs4"),
        ("/dev/disk1 on / (apfs, local)\n//mira@nas/x on /mnt/my nas (smbfs, nodev)", "smbfs"),
        ("/dev/sda1 on / type ext4 (rw)\nnas:/x on /mnt/my type nfs4 (rw)", "ext4"),
    ],
)
def test_the_nearest_mount_tells_the_file_system(mounts, kind):
    assert synced_folders.file_system(Path("/mnt/my nas/twin"), mounts) == kind
