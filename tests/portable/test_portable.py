import json

import pytest

from digital_twin.portable import dump_format
from digital_twin.setup.init import initialise
from tests.support import OWNER, Twin, is_private

SECRET = "my divorce made me wary of promises"


@pytest.fixture
def lived(twin):
    twin.learn("I am never going back to an office")
    twin.learn("I miss the office every single day", action="contradict", value="Misses the office")
    twin.learn("I always fire the kiln at night", session="s2", facet="hobbies", trait="kiln", value="Fires at night")
    twin.import_rows([{"speaker": OWNER, "text": "Grüße 🙂\u2028ok"}, {"speaker": "Tomas", "text": "Hello there"}])
    (twin.path / "workspace" / "identity.md").write_text("## Role\nPotter\n")
    return twin


@pytest.fixture
def fresh(tmp_path):
    other = Twin(tmp_path / "other")
    initialise(other.home)
    return other


def dump(twin, *flags):
    twin.cli("export", "json", "-o", "dump.json", *flags)
    return twin.scratch / "dump.json"


def model_files(twin):
    twin.run("export_model", "--as-of", "2030-01-01")
    return {file.name: file.read_bytes() for file in (twin.path / "model").glob("*.json")}


def keep_a_secret(twin):
    twin.learn(SECRET, session="s3", facet="boundaries", trait="promises", value="Wary since the divorce")
    twin.sql("UPDATE messages SET private = 1 WHERE text = ?", SECRET)
    twin.sql("UPDATE sessions SET summary = NULL")
    twin.import_rows(
        [{"speaker": OWNER, "text": "Call me", "conversation": "divorce"}], "--private", name="divorce.jsonl"
    )


def test_a_dump_loads_into_an_empty_home_as_the_same_model(lived, fresh):
    keep_a_secret(lived)
    fresh.cli("import", dump(lived, "--private"))
    assert model_files(fresh) == model_files(lived)
    for table in ("sources", "messages", "observations", "evidence", "links", "candidates", "gaps"):
        assert fresh.sql(f"SELECT * FROM {table}") == lived.sql(f"SELECT * FROM {table}")
    assert "Potter" in (fresh.path / "workspace" / "identity.md").read_text()
    assert "kiln" in fresh.report("recall", "kiln")[0]["text"]
    fresh.learn("Stoneware is all that I use", session="s9", facet="preferences", trait="clay", value="Stoneware")


def test_a_dump_has_every_table(twin):
    tables = {name for (name,) in twin.sql("SELECT name FROM sqlite_master WHERE type = 'table'")}
    assert set(json.loads(twin.cli("export", "json"))["tables"]) == tables == set(dump_format.TABLES)


@pytest.mark.parametrize("format_name", ["json", "jsonld", "markdown"])
def test_private_items_leave_only_on_request(lived, format_name):
    keep_a_secret(lived)
    done = lived.attempt("twin", "export", format_name)
    assert "office" in done.stdout
    assert "divorce" not in done.stdout
    assert "Left out" in done.stderr
    assert SECRET in lived.cli("export", format_name, "--private")
    assert len(lived.sql("SELECT * FROM audit WHERE action = 'export'")) == 2


def test_what_the_owner_made_private_leaves_no_trace_in_a_dump(lived, fresh):
    learned = lived.learn(SECRET, session="s2", facet="boundaries", trait="promises", value="Wary since the divorce")
    lived.cli("review", learned, "--private")
    assert "divorce" not in dump(lived).read_text("utf-8")
    fresh.cli("import", dump(lived))
    assert model_files(fresh) == model_files(lived)


def test_a_dump_without_private_items_loads_too(lived, fresh):
    keep_a_secret(lived)
    fresh.cli("import", dump(lived))
    assert model_files(fresh) == model_files(lived)


def test_a_prompt_is_never_private(twin):
    assert "another format" in twin.refusal("export", "prompt", "--private")


def test_a_dump_is_refused_by_a_home_in_use_and_inside_a_folder(lived, fresh):
    file = dump(lived)
    assert "empty home" in lived.refusal("import", file)
    file.rename(fresh.path / "workspace" / "inbox" / file.name)
    assert "Import it alone" in fresh.refusal("import")


def test_a_damaged_dump_or_a_dry_run_loads_nothing(lived, fresh):
    whole = dump(lived).read_text("utf-8")
    for damaged in (
        whole[:-200],
        whole.replace('"version": ', '"version": 9', 1),
        whole.replace('"studied":', '"studied) --":'),
        whole.replace('"message_id": 1,', '"message_id": 999,'),
        whole.replace('"own": 1', '"own": "yes"'),
        whole.replace('"specificity": "specific"', '"specificity": "odd"'),
        whole.replace('"links": [', '"other": ['),
        whole.replace('"forgotten": [', '"forgotten": [{"file": "../x.items", "lines": []}'),
    ):
        assert "not loaded" in fresh.refusal("import", fresh.file("damaged.json", damaged))
    assert fresh.report("import", dump(lived), "--dry-run")["loaded"]["observations"] == 3
    assert fresh.sql("SELECT count(*) FROM sessions") == [(0,)]
    assert fresh.exported()["owner"] is None


def test_what_either_home_forgot_stays_forgotten(lived, fresh):
    lived.cli("forget", "--text", "Hello there", "--yes")
    fresh.cli("forget", "--text", "fire the kiln at night", "--yes")
    fresh.cli("import", dump(lived))
    fresh.import_rows([{"speaker": OWNER, "text": "Hello there again"}])
    assert fresh.files_holding("Hello there") == fresh.files_holding("kiln at night") == []
    assert len(fresh.observations()) == 2


def test_stored_text_stays_text_in_markdown(twin):
    said = "see <img src=x> ![a](http://x.example) **now** `b`\n# Heading &lt;"
    twin.learn(said, value=said)
    profile = twin.cli("export", "markdown")
    assert not any(markup in profile for markup in ("<img", "![", "http://", "**", "\n# Heading", " `b"))
    assert "&amp;lt;" in profile


def test_an_exported_file_is_private_and_never_replaces_the_twins_own(twin):
    assert is_private(dump(twin))
    assert "elsewhere" in twin.refusal("export", "json", "-o", twin.home.database)
    assert "ordinary file" in twin.refusal("export", "json", "-o", twin.scratch)
