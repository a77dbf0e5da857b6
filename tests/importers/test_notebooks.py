"""Evernote, Keep and Day One. All the people and texts are invented."""

import json

import pytest

from digital_twin.importers import walk
from digital_twin.importers.entries import BadFile
from tests.importers.reading import Reading


def note(content, attributes="", more="", created="20240314T100000Z"):
    return (
        f"<note><title>Wheel</title><content><![CDATA[<en-note>{content}</en-note>]]></content>"
        f"<created>{created}</created><note-attributes>{attributes}</note-attributes>{more}</note>"
    )


def evernote(tmp_path, *notes, top='<!DOCTYPE en-export SYSTEM "evernote-export3.dtd">', end="</en-export>"):
    return Reading("evernote", tmp_path / "a.enex", f"{top}<en-export>{''.join(notes)}{end}")


def test_evernote_counts_attachments_and_encrypted_text(tmp_path):
    picture = "<resource><data>QUJD</data><resource-attributes><source-url>http://a</source-url></resource-attributes>"
    reading = evernote(tmp_path, note("Mi\x0bne.<en-crypt hint='a'>QUJD</en-crypt>", more=f"{picture}</resource>"))
    assert (reading.own, reading.times) == (["Mine."], ["2024-03-14T10:00:00+00:00"])
    assert reading.skipped == ["attachment", "encrypted part of a note"]


@pytest.mark.parametrize(
    ("attributes", "speaker", "own"),
    [
        ("<source>mobile.iphone</source>", "owner", True),
        ("<author>Ilse Varga &lt;ilse@varga.example&gt;</author>", "Ilse Varga", None),
        ("<author>Mira Okafor</author><source>web.clip</source>", "unknown", False),
        ("<source>mail.smtp</source>", "unknown", False),
        ("<source-url>https://pots.example</source-url>", "unknown", False),
    ],
)
def test_evernote_tells_notes_from_clippings(tmp_path, attributes, speaker, own):
    [entry] = evernote(tmp_path, note("Clay remembers.", attributes)).entries
    assert (entry.speaker, entry.own) == (speaker, own)


def test_evernotes_code_blocks_are_not_prose(tmp_path):
    code = '<div style="--en-codeblock:true;"><div>ramp = 60</div></div>'
    assert evernote(tmp_path, note(f"{code}<div>Mine.</div>")).texts == ["Mine."]


def test_a_chat_in_one_note_is_context_and_the_rest_is_read(tmp_path):
    chat = "<br/>".join(["Tomas: Is it hot?", "Mira: Very.", "Tomas: Good.", "Mira: Yes."])
    reading = evernote(tmp_path, note(chat), note("Mine.", created="20240315T 90000 AMZ"))
    assert (reading.own, reading.times[-1], reading.said[0][0]) == (["Mine."], "2024-03-15", "unknown")


@pytest.mark.parametrize(
    ("damage", "cause"), [({"end": ""}, "cut off"), ({"top": '<!DOCTYPE en-export [<!ENTITY a "b">]>'}, "entity")]
)
def test_a_bad_enex_file_is_refused(tmp_path, damage, cause):
    with pytest.raises(BadFile, match=cause):
        evernote(tmp_path, note("Mine."), **damage)


@pytest.mark.parametrize(
    ("fields", "own"),
    [
        ({"listContent": [{"text": "clay"}, {"text": "glaze", "isChecked": True}]}, ["clay\nglaze"]),
        ({"title": "Sell the wheel", "textContent": ""}, ["Sell the wheel"]),
        ({"textContent": "Ours.", "sharees": [{"email": "tomas@berg.example"}]}, []),
    ],
)
def test_keep_reads_lists_and_titles_and_doubts_shared_notes(tmp_path, fields, own):
    reading = Reading("keep", tmp_path / "a.json", {"isTrashed": False, "userEditedTimestampUsec": 17e14, **fields})
    assert (reading.own, reading.times) == (own, ["2023-11-14T22:13:20+00:00"])


def test_keeps_html_copies_and_labels_are_not_read(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"isTrashed": True, "textContent": "Old."}))
    (tmp_path / "a.html").write_text("<p>Old.</p>")
    (tmp_path / "Labels.txt").write_text("Studio")
    assert [found.format for found in walk.walk(str(tmp_path))] == [None, None, "keep"]


def test_day_one_reads_each_entry_as_markdown(tmp_path):
    texts = ["# Kiln\n![](dayone-moment://AB)\n\n1\\. A \\*hot\\* **day** \\& C:\\\\\n\n> Theirs", "# Slept\\.", None]
    entries = [{"uuid": str(n), "creationDate": "2024-03-14T10:00:00Z", "text": text} for n, text in enumerate(texts)]
    reading = Reading("day_one", tmp_path / "Tagebuch.json", {"entries": entries})
    assert [(each.conversation, each.text) for each in reading.entries] == [
        ("0", "1. A *hot* day & C:\\"),
        ("1", "Slept."),
    ]
    assert reading.skipped == ["quotation in a document", "journal entry without text"]
