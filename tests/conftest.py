import time
from datetime import datetime, timezone

import pytest

from digital_twin.setup.init import initialise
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


@pytest.fixture
def blank(tmp_path):
    """A home that has not been initialised."""
    return Twin(tmp_path)


@pytest.fixture
def twin(blank):
    initialise(blank.home, OWNER)
    return blank
