import pytest

from digital_twin.clients.claude_version import LEAST
from tests.support import ROOT, ProcessTwin


def client(twin, says):
    """Return an environment whose `claude` answers --version with `says`."""
    code = f"import sys; print({says!r} if sys.argv[1] == '--version' else 'opened ' + sys.argv[1])"
    return {"PATH": str(twin.program("claude", code).parent)}


@pytest.mark.parametrize(
    ("version", "harm"), [("1.0.999", "nothing is recorded"), ("2.1.99", "nothing is recorded"), ("2.1.240", "pasted")]
)
@pytest.mark.parametrize("command", ["start", "doctor"])
def test_an_old_client_is_named_with_its_harm_and_the_mend(twin, tmp_path, command, version, harm):
    done = ProcessTwin(tmp_path).attempt("twin", command, env=client(twin, f"{version} (Claude Code)"))
    said = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == 1
    assert all(each in said for each in (version, harm, LEAST, "claude update"))
    assert "opened" not in said


@pytest.mark.parametrize("says", [f"{LEAST} (Claude Code)", "2.10.0", "18.0.1 in use\n3.0.0-beta (Claude Code)", "?"])
def test_a_new_or_unknown_client_is_opened(twin, tmp_path, says):
    env = client(twin, says)
    assert "opened #interview" in ProcessTwin(tmp_path).cli("start", env=env)
    assert ("did not tell its version" in twin.cli("doctor", env=env)) == (says == "?")


def test_the_docs_state_the_least_version():
    assert f"{LEAST} or newer" in (ROOT / "docs" / "getting-started.md").read_text(encoding="utf-8")
