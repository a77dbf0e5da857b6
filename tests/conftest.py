import os
import sqlite3
import tempfile
import time
from datetime import datetime, timezone
from functools import partial
from pathlib import Path

import pytest

from digital_twin.setup.init import initialise
from tests.support import OWNER, Twin, user_environment


def pytest_runtest_setup(item):
    for mark in item.iter_markers("posix"):
        [needed] = mark.args
        if os.name != "posix":
            pytest.skip(f"needs POSIX: {needed}")


@pytest.fixture(autouse=True)
def _never_a_real_home(tmp_path_factory, monkeypatch):
    # Not mktemp, which lists every earlier test's folder to find the next number.
    scratch = Path(tempfile.mkdtemp(prefix="user-", dir=tmp_path_factory.getbasetemp()))
    for name, value in user_environment(scratch).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("TWIN_HOME", str(scratch / "twin"))


@pytest.fixture(autouse=True)
def _never_across_midnight():
    """Scores, session names and backups go by the day, so a test must end on the day that it began."""
    for now in (datetime.now(timezone.utc), datetime.now()):
        if (now.hour, now.minute) == (23, 59):
            time.sleep(60 - now.second)


class UnsyncedConnection(sqlite3.Connection):
    def execute(self, statement, *values):
        if statement.startswith("PRAGMA synchronous ="):
            statement = "PRAGMA synchronous = OFF"
        return super().execute(statement, *values)


@pytest.fixture(autouse=True, scope="session")
def _never_wait_for_the_disk():
    """Syncing only guards against a power cut, and would take half of the suite's time. New processes still sync."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        patch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=UnsyncedConnection))
        yield


@pytest.fixture
def blank(tmp_path):
    """A home that has not been initialised."""
    return Twin(tmp_path)


@pytest.fixture
def twin(blank):
    initialise(blank.home, OWNER)
    return blank


@pytest.fixture
def impatient(monkeypatch):
    """SQLite gives up at once on a lock, for tests that hold one throughout."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **options: connect(*args, **{**options, "timeout": 0}))
