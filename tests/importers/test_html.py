import pytest

from digital_twin.importers.entries import BadFile
from tests.importers.reading import Reading


def read(tmp_path, content):
    return Reading("html", tmp_path / "page.html", content)


@pytest.mark.parametrize(
    ("head", "speaker", "own"),
    [
        ("", "owner", True),
        ('<meta name="Author" content="Ilse Varga">', "Ilse Varga", None),
        ("<!-- saved from url=(0020)https://pots.example -->", "unknown", None),
        ('<meta property="og:site_name" content="Pots">', "unknown", None),
        ('<link href="fonts.css"><body class="typora-export">', "owner", True),
        ('<script src="site.js"></script>', "unknown", None),
    ],
)
def test_only_a_bare_page_is_assumed_to_be_the_owners(tmp_path, head, speaker, own):
    [entry] = read(tmp_path, f"<html>{head}<h1>Clay</h1><p>It remembers.</p>").entries
    assert (entry.speaker, entry.own, entry.heading, entry.text) == (speaker, own, "Clay", "It remembers.")


def test_a_mails_history_runs_on_past_its_headings(tmp_path):
    markup = "<p>Mine.</p><p><b>From:</b> Tomas<br><b>Subject:</b> News</p><h1>News</h1><p>Theirs.</p>"
    assert read(tmp_path, markup).own == ["Mine."]


def test_the_declared_character_set_is_used(tmp_path):
    assert read(tmp_path, '<meta charset="windows-1251"><p>Глина помнит.'.encode("cp1251")).own == ["Глина помнит."]


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="from_name">Tomas</div><div class="text">Hot?</div>',
        '<div class="_a6-g"><div>Tomas</div><div>Hot?</div></div>',
        "<script>var jsonData = [];</script>",
        '<p class="chat-message">Hot?</p><p class="chat-message">Very.</p>',
    ],
)
def test_a_chat_export_is_refused(tmp_path, markup):
    with pytest.raises(BadFile, match="Export it as JSON"):
        read(tmp_path, markup)
