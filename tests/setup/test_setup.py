import hashlib
import json
import stat

import pytest

from digital_twin.store import meta
from digital_twin.store.database import connect
from tests.support import OWNER, ROOT


def test_init_is_idempotent_and_says_where_the_data_lives(blank):
    said = blank.run("init_db", "--name", OWNER)
    assert str(blank.path) in said
    assert "trust" in said
    blank.log("hello")
    assert blank.report("init") == {
        "home": str(blank.path),
        "created": False,
        "owner": OWNER,
        "in_checkout": False,
        "written": [],
        "kept": [],
    }
    assert blank.texts() == ["hello"]
    assert (blank.path / "CLAUDE.md").read_bytes() == (ROOT / "CLAUDE.md").read_bytes()


def test_init_refreshes_the_files_that_the_owner_has_not_edited(twin):
    (twin.path / "CLAUDE.md").write_text("the owner's own")
    (twin.path / ".mcp.json").write_text("from an older release")
    with connect(twin.home) as db:
        older = {".mcp.json": hashlib.sha256(b"from an older release").hexdigest()}
        meta.put(db, "agent_files", {**meta.get(db, "agent_files"), **older})
    report = twin.report("init")
    assert (report["written"], report["kept"]) == ([".mcp.json"], ["CLAUDE.md"])
    assert (twin.path / "CLAUDE.md").read_text() == "the owner's own"
    assert "twin" in json.loads((twin.path / ".mcp.json").read_bytes())["mcpServers"]


def test_the_user_folder_itself_is_refused(blank):
    assert "folder of its own" in blank.refusal("init", "--home", "~")
    assert list((blank.scratch / "user").iterdir()) == []


@pytest.mark.posix("file modes")
def test_data_is_readable_by_the_owner_alone(twin):
    twin.learn("never going back to an office")
    data = [path for name in ("db", "model", "transcripts") for path in (twin.path / name).rglob("*")]
    assert len(data) > 6
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in data} == {0}


def test_doctor_names_broken_wiring_and_its_mend(twin):
    assert twin.report("doctor")["healthy"]
    (twin.path / ".claude" / "settings.json").unlink()
    done = twin.attempt("twin", "doctor")
    assert done.returncode == 1
    assert "twin init" in " ".join(done.stdout.split())
    twin.cli("init")
    assert twin.report("doctor")["healthy"]


def test_doctor_says_that_an_upgraded_home_needs_init(twin):
    def notes():
        return [each["detail"] for each in twin.report("doctor")["checks"] if each["check"] == "agent files"]

    (twin.path / ".claude" / "rules" / "logging.md").write_text("the owner's own")
    assert notes() == []
    (twin.path / "CLAUDE.md").write_text("from an older release")
    with connect(twin.home) as db:
        older = {"CLAUDE.md": hashlib.sha256(b"from an older release").hexdigest()}
        meta.put(db, "agent_files", {**meta.get(db, "agent_files"), **older})
    assert notes() == ["Missing, or from another version: CLAUDE.md. Run `twin init` to bring them up to date."]
    twin.cli("init")
    assert notes() == []


def test_a_renamed_column_is_found_by_doctor_and_loses_no_message(twin):
    twin.sql("ALTER TABLE messages RENAME COLUMN uuid TO uuie")
    assert twin.log("still kept")["stored"]
    assert "twin doctor" in twin.attempt("session_end", "--session", "s1").stderr
    assert "damaged" in twin.attempt("twin", "doctor").stdout
