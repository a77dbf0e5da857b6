import os
import signal
import stat
from pathlib import Path

import pytest

from digital_twin.errors import StoreUnavailable
from digital_twin.store import files
from tests.store.processes import all_at_once, exit_code, started


@pytest.mark.posix("file modes")
def test_a_written_file_and_its_new_folder_are_the_owners_alone(tmp_path):
    path = tmp_path / "new" / "file"
    files.write_atomically(str(path), b"data")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]


def test_a_failed_write_leaves_nothing_aside(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises((IsADirectoryError, PermissionError)):
        files.write_atomically(str(tmp_path / "taken"), b"data")
    assert os.listdir(tmp_path) == ["taken"]


def test_only_files_left_aside_long_ago_are_swept(tmp_path):
    kept = tmp_path / "gaps.json"
    kept.touch()
    abandoned, fresh = (Path(files.write_aside(str(kept), b"data")) for _ in range(2))
    for old in (kept, abandoned):
        os.utime(old, (0, 0))
    files.remove_abandoned(str(tmp_path))
    assert set(tmp_path.iterdir()) == {kept, fresh}


@pytest.mark.posix("fork")
def test_the_lock_admits_one_process_at_a_time(tmp_path):
    counter = tmp_path / "counter"
    counter.write_text("0")

    def count():
        for _ in range(20):
            with files.FileLock(str(tmp_path / "lock")):
                counter.write_text(str(int(counter.read_text()) + 1))

    all_at_once(count, [()] * 8)
    assert counter.read_text() == "160"


@pytest.mark.posix("fork and signals")
def test_the_lock_dies_with_its_holder(tmp_path):
    def die_holding():
        with files.FileLock(str(tmp_path / "lock")):
            os.kill(os.getpid(), signal.SIGKILL)

    assert exit_code(started(die_holding)) == -signal.SIGKILL
    with files.FileLock(str(tmp_path / "lock")):
        pass


def test_a_lock_that_stays_held_is_given_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_LOCK_WAIT_SECONDS", 0.02)
    path = str(tmp_path / "lock")
    with files.FileLock(path), pytest.raises(StoreUnavailable, match="holding"), files.FileLock(path):
        pass


@pytest.mark.parametrize(
    ("path", "folder", "expected"),
    [
        ("notes", "notes", True),
        ("notes/new/page.md", "notes", True),
        ("absent/page.md", "absent", True),
        ("notes-old/page.md", "notes", False),
        ("notes/../page.md", "notes", False),
    ],
)
def test_a_path_is_within_a_folder_by_where_it_leads_even_before_either_exists(tmp_path, path, folder, expected):
    (tmp_path / "notes").mkdir()
    assert files.is_within(str(tmp_path / path), str(tmp_path / folder)) is expected


@pytest.mark.posix("symbolic links")
def test_links_into_and_out_of_a_folder_are_followed(tmp_path):
    notes, shortcut = tmp_path / "notes", tmp_path / "shortcut"
    notes.mkdir()
    shortcut.symlink_to(notes)
    (notes / "way-out").symlink_to(tmp_path)
    assert files.is_within(str(shortcut / "page.md"), str(notes))
    assert files.is_within(str(notes / "page.md"), str(shortcut))
    assert not files.is_within(str(notes / "way-out" / "page.md"), str(notes))
