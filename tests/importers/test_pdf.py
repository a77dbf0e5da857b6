import shutil

import pytest

from digital_twin.importers.entries import BadFile
from digital_twin.importers.formats import pdf
from tests.importers.reading import Reading

DRAWING = "BT /F 12 Tf 20 100 Td (Clay remembers.) Tj ET"
PDF = f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(DRAWING)}>> stream
{DRAWING}
endstream endobj
5 0 obj <</Author(Ilse Varga)>> endobj
trailer <</Root 1 0 R/Info 5 0 R>>
"""


@pytest.mark.skipif(not shutil.which("pdfinfo"), reason="Poppler is not installed")
def test_text_and_author_come_from_poppler(tmp_path):
    [entry] = Reading("pdf", tmp_path / "a.pdf", PDF).entries
    assert (entry.speaker, entry.own, entry.heading, entry.text) == ("Ilse Varga", None, "Page 1", "Clay remembers.")


def test_without_pdftotext_the_refusal_names_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadFile, match="needs pdftotext"):
        Reading("pdf", tmp_path / "a.pdf", PDF)


@pytest.mark.posix("a shell script")
@pytest.mark.parametrize(("script", "cause"), [("exit 1", "damaged"), (":", "scan"), ("while :; do :; done", "limit")])
def test_a_failure_of_pdftotext_is_explained(tmp_path, monkeypatch, script, cause):
    (tmp_path / "pdftotext").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "pdftotext").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pdf, "TIME_LIMIT_SECONDS", 1)
    with pytest.raises(BadFile, match=cause):
        Reading("pdf", tmp_path / "a.pdf", PDF)
