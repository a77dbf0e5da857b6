import os
import time
from datetime import datetime, timezone

import pytest

from digital_twin.setup.init import initialise
from digital_twin.store import sqlite_file
from tests.support import OWNER, Twin


@pytest.fixture(autouse=True)
def _never_a_real_home(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("TWIN_HOME", str(scratch / "twin"))


@pytest.fixture(autouse=True)
def _never_across_midnight():
    """Scores, session names and backups go by the day, so a test must end on the day that it began."""
    for now in (datetime.now(timezone.utc), datetime.now()):
        if (now.hour, now.minute) == (23, 59):
            time.sleep(60 - now.second)


@pytest.fixture(autouse=True, scope="session")
def _never_wait_for_the_disk():
    """Syncing only guards against a power cut, and would take half of the suite's time. New processes still sync."""
    configure = sqlite_file._configure

    def configure_without_syncing(db):
        configure(db)
        db.execute("PRAGMA synchronous = OFF")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        patch.setattr(sqlite_file, "_configure", configure_without_syncing)
        yield


@pytest.fixture
def blank(tmp_path):
    """A home that has not been initialised."""
    return Twin(tmp_path)


@pytest.fixture
def twin(blank):
    initialise(blank.home, OWNER)
    return blank
