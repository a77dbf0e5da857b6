import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from digital_twin.errors import StoreUnavailable
from digital_twin.store import database, meta, migrations
from digital_twin.store.database import SharedConnection, connect, reading, writing
from digital_twin.store.home import Home
from tests.store.processes import all_at_once
from tests.support import ProcessTwin

TABLES = "audit candidates evidence gaps links messages meta observations sessions sources tasks trials"


@pytest.fixture
def next_release(twin, tmp_path, monkeypatch):
    """Play a release with one more migration step, whose SQL the test gives."""

    def release(sql):
        steps = shutil.copytree(migrations.STEPS, tmp_path / "steps")
        (steps / "999_next.sql").write_text(sql)
        monkeypatch.setattr(migrations, "STEPS", steps)
        for module in (migrations, database):
            monkeypatch.setattr(module, "FORMAT_VERSION", module.FORMAT_VERSION + 1)

    return release


def open_and_count(home):
    with connect(home) as db, writing(db):
        meta.count_up(db, "opened")


def test_a_used_database_has_exactly_twelve_tables(twin):
    twin.learn("I am never going back to an office")
    assert twin.sql("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name") == [
        (name,) for name in TABLES.split()
    ]


def test_the_format_version_counts_the_migration_steps():
    numbers = [int(step.name[:3]) for step in sorted(migrations.STEPS.glob("*.sql"))]
    assert numbers == list(range(1, database.FORMAT_VERSION + 1))


def test_every_connection_has_wal_foreign_keys_and_secure_delete(twin):
    with connect(twin.home) as db:
        settings = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("foreign_keys", "secure_delete")]
        assert settings == [1, 1]
        assert db.execute("PRAGMA journal_mode").fetchone()[0] == "wal"


def test_a_failed_write_leaves_nothing(twin):
    with connect(twin.home) as db:
        with pytest.raises(KeyError), writing(db):
            meta.put(db, "half", {"count": meta.count_up(db, "half")}["missing"])
        assert meta.get(db, "half") is None


def test_reading_sees_one_snapshot(twin):
    with connect(twin.home) as db, reading(db):
        assert meta.get(db, "opened") is None
        open_and_count(twin.home)
        assert meta.get(db, "opened") is None


def test_a_fault_in_a_query_is_not_passed_off_as_damage(twin):
    with pytest.raises(sqlite3.OperationalError, match="syntax"), connect(twin.home) as db:
        db.execute("SELEKT 1")


def test_a_shared_connection_gives_each_use_its_own_wait_and_is_closed_at_the_end(twin):
    with SharedConnection(twin.home) as shared:
        with shared.use(wait=0.3) as first:
            pass
        with shared.use(wait=2) as second:
            assert second is first
            assert second.execute("PRAGMA busy_timeout").fetchone()[0] == 2000
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        first.execute("SELECT 1")


def test_a_shared_connection_explains_a_failure_and_works_after_it(twin):
    with SharedConnection(twin.home) as shared:
        is_explained = pytest.raises(StoreUnavailable, match="locked by another process")
        with connect(twin.home) as other, writing(other), is_explained, shared.use(wait=0) as db:
            db.execute("BEGIN IMMEDIATE")
        with shared.use(wait=0) as db, writing(db):
            meta.put(db, "kept", 1)
    assert twin.sql("SELECT count(*) FROM meta WHERE key = 'kept'") == [(1,)]


def test_ids_and_session_names_are_not_reused_after_deletion(twin):
    def learn_then_delete(session):
        twin.learn("I am never going back to an office", session)
        shown = twin.sql(
            "SELECT s.id, s.name, m.id, o.id, c.id FROM sessions s, messages m, observations o, candidates c"
        )
        for table in ("evidence", "candidates", "observations", "messages", "sessions"):
            twin.sql(f"DELETE FROM {table}")
        return shown

    [first], [second] = learn_then_delete("s1"), learn_then_delete("s2")
    assert all(later > earlier for earlier, later in zip(first, second))


def test_a_block_of_ids_is_reserved_whole(twin):
    with connect(twin.home) as db, writing(db):
        assert [meta.new_id(db, "messages", count=10), meta.new_id(db, "messages")] == [1, 11]


@pytest.mark.posix("fork")
def test_racing_first_opens_all_succeed(tmp_path):
    for attempt in range(5):
        home = Home(tmp_path / str(attempt))
        Path(home.db).mkdir(parents=True)
        Path(home.database).touch()
        all_at_once(open_and_count, [(home,)] * 12)
        with connect(home) as db:
            assert meta.get(db, "opened") == 12


@pytest.mark.posix("fork")
def test_racing_first_inits_make_one_healthy_home(blank):
    all_at_once(blank.cli, [("init", "--name", "Mira")] * 8)
    assert blank.report("doctor")["healthy"]
    assert blank.exported()["owner"] == "Mira"
    assert not [*blank.path.rglob("*.new"), *blank.path.rglob("*.tmp")]


def test_scripts_that_log_and_finalize_at_once_lose_nothing(twin):
    """Nothing is forked here, so Windows' locks are tried too."""

    def converse(number):
        scripts = ProcessTwin(twin.scratch)
        scripts.log(f"note {number}")
        scripts.finalize()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(converse, range(6)))
    assert sorted(twin.texts()) == [f"note {number}" for number in range(6)]
    assert twin.report("doctor")["healthy"]


@pytest.mark.posix("fork")
def test_racing_processes_run_a_new_step_once(twin, next_release):
    twin.log("said before the upgrade")
    next_release("UPDATE messages SET text = text || '!';\n")
    all_at_once(open_and_count, [(twin.home,)] * 12)
    assert twin.sql("SELECT text FROM messages") == [("said before the upgrade!",)]
    assert twin.sql("PRAGMA user_version") == [(database.FORMAT_VERSION,)]


def test_a_step_that_fails_leaves_the_old_format_whole(twin, next_release):
    twin.log("said before the upgrade")
    next_release("DELETE FROM messages;\nNOT SQL;\n")
    with pytest.raises(sqlite3.OperationalError):
        open_and_count(twin.home)
    [message] = twin.report("messages", process=True)  # A new process is still the old release.
    assert message["text"] == "said before the upgrade"


def test_a_last_statement_without_its_semicolon_still_runs(twin, next_release):
    next_release("INSERT INTO meta VALUES ('upgraded', 1)")
    with connect(twin.home) as db:
        assert meta.get(db, "upgraded") == 1


@pytest.mark.parametrize("version", [0, -1, -7])
def test_a_spoiled_version_number_is_reported_as_damage(twin, version):
    twin.sql(f"PRAGMA user_version = {version}")
    with pytest.raises(StoreUnavailable, match="is damaged"):
        open_and_count(twin.home)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE meta SET value = '{\"cut' WHERE key = 'owner_name'",
        "UPDATE meta SET value = CAST(x'22ff22' AS TEXT) WHERE key = 'owner_name'",
    ],
)
def test_a_spoiled_value_is_reported_as_damage(twin, damage):
    twin.sql(damage)
    with pytest.raises(StoreUnavailable, match="is damaged"), connect(twin.home) as db:
        meta.owner_name(db)


def test_a_schema_that_is_no_longer_text_is_reported_as_damage(twin):
    path = Path(twin.home.database)
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE audit", b"CREATE \xff\xfeBLE audit"))
    with pytest.raises(StoreUnavailable, match="is damaged"):
        open_and_count(twin.home)
