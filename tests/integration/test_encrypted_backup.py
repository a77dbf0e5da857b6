"""Round trips through the real age and gpg."""

import os
import pty
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support import ProcessTwin

SAID = "I grow tomatoes on the roof"


@pytest.fixture
def elsewhere(twin, tmp_path):
    """A second machine. Both have the two tools, and share a keyring whose agent ends with the test."""
    tools = [shutil.which(name) for name in ("age", "gpg")]
    if not all(tools):
        pytest.fail("These tests need age and gpg on PATH.", pytrace=False)
    other = ProcessTwin(tmp_path / "new machine")
    twin.log(SAID)
    # Not tmp_path, which can be too long to hold the agent's socket.
    with tempfile.TemporaryDirectory() as keyring:
        Path(keyring, "gpg-agent.conf").write_text("s2k-count 65536\n")
        for each in (twin, other):
            each.env.update(GNUPGHOME=keyring, PATH=os.pathsep.join([*map(os.path.dirname, tools), os.defpath]))
        yield other
        tool(twin, "gpgconf", "--kill", "gpg-agent")


def tool(twin, *command):
    return subprocess.run(command, env=twin.env, capture_output=True, text=True, check=True).stdout.strip()


def age_key(twin, name="key.txt"):
    path = twin.scratch / name
    tool(twin, "age-keygen", "-o", path)
    return path, tool(twin, "age-keygen", "-y", path)


def typing_passphrase(twin, *arguments):
    command = twin.command("twin", *arguments)
    child, terminal = pty.fork()
    if not child:
        os.execve(command[0], command, twin.env)
    with open(terminal, "r+b", buffering=0) as screen:
        shown = b""
        while b"Backed up" not in shown and b"Restored" not in shown:
            shown += screen.read(1000)
            if b"passphrase" in shown and shown.rstrip().endswith(b":"):
                screen.write(b"correct horse\n")
                shown = b""
        assert os.waitpid(child, 0)[1] == 0


def test_age_to_a_recipient_opens_with_that_key_alone(twin, elsewhere):
    key, recipient = age_key(twin)
    path = Path(twin.report("backup", "out/", "--encrypt", "--recipient", recipient)["path"])
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes().startswith(b"age-encryption.org/")
    assert "could not decrypt" in elsewhere.refusal("restore", path, "--identity", age_key(twin, "other.txt")[0])
    assert not elsewhere.path.exists()
    elsewhere.cli("restore", path, "--identity", key)
    assert elsewhere.texts() == [SAID]


def test_age_with_a_typed_passphrase(twin, elsewhere):
    typing_passphrase(twin, "backup", twin.scratch / "out.age", "--encrypt", "age")
    typing_passphrase(elsewhere, "restore", twin.scratch / "out.age")
    assert elsewhere.texts() == [SAID]


def test_gpg_to_a_recipient(twin, elsewhere):
    tool(twin, "gpg", "--batch", "--passphrase", "", "--quick-generate-key", "Mira Okafor", "future-default")
    elsewhere.cli("restore", twin.report("backup", "--encrypt", "gpg", "--recipient", "Mira Okafor")["path"])
    assert elsewhere.texts() == [SAID]


@pytest.mark.usefixtures("elsewhere")
def test_gpg_takes_a_freshly_imported_key_by_its_fingerprint_and_says_so(twin):
    tool(twin, "gpg", "--batch", "--passphrase", "", "--quick-generate-key", "Mira Okafor", "future-default")
    listed = tool(twin, "gpg", "--with-colons", "--fingerprint")
    fingerprint = next(line.split(":")[9] for line in listed.splitlines() if line.startswith("fpr:"))
    tool(twin, "gpg", "--import-ownertrust", twin.file("trust.txt", f"{fingerprint}:2:\n"))  # as after an import
    assert "whole fingerprint" in twin.refusal("backup", "--recipient", "Mira Okafor")
    assert twin.report("backup", "--recipient", fingerprint)["encrypted"] == "gpg"


def test_gpg_with_a_passphrase(twin, elsewhere):
    right, wrong = twin.file("right", "correct horse\n"), twin.file("wrong", "battery staple\n")
    path = twin.report("backup", "--encrypt", "gpg", "--passphrase-file", right)["path"]
    assert "could not decrypt" in elsewhere.refusal("restore", path, "--passphrase-file", wrong)
    elsewhere.cli("restore", path, "--passphrase-file", right)
    assert elsewhere.texts() == [SAID]


@pytest.mark.parametrize("name", ["age", "gpg"])
def test_an_unknown_recipient_leaves_no_file(twin, elsewhere, name):
    twin.file("twin home/workspace/raw/large.bin", os.urandom(2**20))
    assert "could not encrypt" in twin.refusal("backup", "out/", "--encrypt", name, "--recipient", "nobody")
    assert os.listdir(twin.scratch / "out") == []


def test_daily_backups_stay_encrypted_and_repair_asks_for_their_key(twin, elsewhere):
    key, recipient = age_key(twin)
    assert "--recipient" in twin.refusal("backup", "--folder", "daily", "--encrypt")
    twin.cli("backup", "--folder", "daily", "--recipient", recipient)
    twin.cli("backup", "--daily")
    assert [path.suffix for path in (twin.scratch / "daily").iterdir()] == [".age", ".age"]
    Path(twin.home.database).write_bytes(b"x" * 5000)
    assert "--identity" in twin.refusal("doctor", "--repair")
    assert twin.report("doctor", "--repair", "--identity", key)["repair"]["backup"].endswith("-daily.tar.gz.age")
    assert twin.texts() == [SAID]
