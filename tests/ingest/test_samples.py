import json

import pytest

from digital_twin.ingest.options import ImportCallbacks, Settings
from digital_twin.ingest.run import ingest
from digital_twin.review import reports
from digital_twin.text import squeeze
from tests.support import ROOT

CASES = sorted(path.parent for path in (ROOT / "tests" / "samples" / "imports").rglob("expected.json"))
DOCUMENTS = {"ics", "fhir", "markdown", "docx", "xlsx"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def test_the_owner_gets_their_words_and_nobody_elses(twin, case):
    expected = json.loads((case / "expected.json").read_bytes())
    [source] = [str(path) for path in case.iterdir() if path.name != "expected.json"]
    settings = Settings(me=[expected["me"]] if "me" in expected else [])
    first, again = (ingest(twin.home, [source], settings, ImportCallbacks()) for _ in range(2))
    own = list(reports.list_messages(twin.home, own=True))
    if "refuse" in expected:
        assert (first.found, len(first.problems), own) == (0, 1, [])
        return

    assert first.problems == []
    assert again.known == again.found == first.found > 0
    texts, wanted = ([squeeze(each["text"]) for each in listed] for listed in (own, expected["own"]))
    assert [foreign for foreign in expected["never_own"] if any(squeeze(foreign) in text for text in texts)] == []
    if case.parent.name in DOCUMENTS:
        assert [passage for passage in wanted if passage not in " ".join(texts)] == []
    else:
        assert texts == wanted
        assert all((got["time"] or "").startswith(want["time"] or "") for got, want in zip(own, expected["own"]))
