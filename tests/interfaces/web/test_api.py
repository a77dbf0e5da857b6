import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.interfaces.web.serving import serving
from tests.support import OWNER, ROOT

MINE = {"speaker": OWNER, "text": "The kiln stalls at cone six.", "timestamp": "2024-03-14T21:05:00Z", "id": "m1"}
THEIRS = {"speaker": "Tomas Reyes", "text": "Try new elements.", "timestamp": 1710450400, "id": 2}


@pytest.fixture
def served(twin):
    with serving(twin) as running:
        yield running


def recipe(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/reference/http-api.md").read_text("utf-8"), re.DOTALL)[
        1
    ]


def test_pushing_twice_adds_nothing_whatever_the_batch(twin, served):
    assert served.api("records", **THEIRS) == {"own": 0, "others": 1, "known": 0, "skipped": {}}
    assert served.api("records", records=[MINE, THEIRS]) == {"own": 1, "others": 0, "known": 1, "skipped": {}}
    assert served.api("records", records=[MINE])["known"] == 1
    assert twin.texts("--own") == [MINE["text"]]
    assert len(twin.texts()) == 2


def test_racing_pushes_store_a_record_once(served):
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(lambda _: served.api("records", **MINE)["own"], range(6))) == 1


def test_one_faulty_record_refuses_its_batch(twin, served):
    for faulty in (7, {"text": "Who?"}, {**MINE, "timestamp": "03/04/2024"}, {**MINE, "text": ["a"]}):
        assert "Record 2" in served.api("records", 400, records=[MINE, faulty])["error"]
    assert twin.texts() == []


def test_pushed_credentials_are_never_written(twin, served):
    key = "ghp_" + "a1B2c3" * 6
    assert served.api("records", **{**MINE, "text": f"My token is {key} \ud800"})["own"] == 1
    assert twin.files_holding(key) == []


def test_what_was_forgotten_cannot_be_pushed_back(twin, served):
    served.api("records", **MINE)
    twin.cli("forget", "--text", "stalls at cone six", "--yes")
    assert served.api("records", **{**MINE, "id": "another"})["own"] == 0
    assert twin.files_holding("cone six") == []


def test_context_and_recall_give_nothing_private(served):
    served.api("records", **MINE)
    served.api("records", **{**MINE, "text": "The kiln was bought with a secret loan.", "private": True})
    for reply in (served.api("recall", query="kiln"), served.api("context", request="Write about my kiln")):
        assert "cone six" in json.dumps(reply)
        assert "loan" not in json.dumps(reply)
    served.api("recall", 400, query="kiln", private=True)


def test_refresh_passes_over_a_pushed_source(twin, served):
    served.api("records", source="journal", **MINE)
    done = twin.attempt("twin", "refresh")
    assert done.returncode == 0
    assert "pushed" not in done.stdout + done.stderr
    assert "pushed:journal" in twin.cli("sources")


def test_the_documented_script_works(twin, served):
    env = {**twin.env, "TWIN_URL": f"http://127.0.0.1:{served.port}"}
    printed = subprocess.check_output([sys.executable, "-c", recipe("python")], env=env, text=True, timeout=60)
    assert printed.endswith("The kiln stalls at cone six.\n")


def test_an_empty_inbox_says_so(twin):
    done = twin.attempt("twin", "import")
    assert (done.returncode, "inbox is empty" in done.stderr) == (0, True)


def test_an_inbox_document_is_the_owners_only_when_it_names_them(twin):
    inbox = twin.path / "workspace" / "inbox"
    (inbox / "zap.txt").write_text(recipe("markdown"))
    (inbox / "article.md").write_text("Somebody wrote this about glazes.")
    (inbox / "chat.jsonl").write_text(json.dumps(THEIRS))
    first, again = twin.report("import"), twin.report("import")
    assert (first["own"], first["others"], again["known"], again["own"] + again["others"]) == (1, 2, 3, 0)
    assert twin.texts("--own") == ["The text of the note."]
    assert len(list(inbox.iterdir())) == 3


def test_mine_vouches_only_for_what_is_in_the_inbox_now(twin):
    inbox = twin.path / "workspace" / "inbox"
    (inbox / "note.md").write_text("I wrote this about glazes.")
    twin.cli("import")
    assert twin.report("import", "--mine")["corrected"] == 1
    (inbox / "later.md").write_text("A stranger wrote this one.")
    twin.cli("refresh")
    assert twin.texts("--own") == ["I wrote this about glazes."]
    assert len(twin.texts()) == 2
