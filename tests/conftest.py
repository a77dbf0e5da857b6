import pytest

from digital_twin.operations.setup import initialise
from tests.support import OWNER, Twin


@pytest.fixture(autouse=True)
def _never_a_real_home(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("TWIN_HOME", str(scratch / "twin"))


@pytest.fixture
def blank(tmp_path):
    """A home that has not been initialised."""
    return Twin(tmp_path)


@pytest.fixture
def twin(blank):
    initialise(blank.home, OWNER)
    return blank
