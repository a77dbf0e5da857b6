from xml.sax.saxutils import quoteattr

import pytest

from digital_twin.importers.entries import BadFile
from digital_twin.importers.formats import sms
from tests.importers.chats import Export

HERS = "I gave up driving, and I've sold the car."


def text(body, box=2, address="+1 202 555 0100"):
    return f'<sms address="{address}" date="1710450360000" type="{box}" body={quoteattr(body)} contact_name="Priya" />'


def backup(folder, *records):
    return Export(folder, {"sms.xml": f"<?xml version='1.0' ?>\n<!-- made -->\n<smses>{''.join(records)}</smses>"})


@pytest.mark.parametrize("chunk", [7, 1000])
def test_references_that_xml_forbids_are_mended(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(sms, "_CHUNK_CHARS", chunk)
    record = text("a@b").replace("@", "&#55357;&#56842;&#xD83D;&#xDE0A;&#10;&#0;&#55357; &#128522;&amp;#55357;")
    assert backup(tmp_path, record).said == [("owner", "a😊😊\n\ufffd 😊&#55357;b")]


def test_a_group_text_has_its_sender_and_no_attachment(tmp_path, monkeypatch):
    monkeypatch.setattr(sms, "MAX_LINE_CHARS", 1000)
    mms = """<mms date="1710450360000" msg_box="{}" address="{}" contact_name="(Unknown)"><parts>
        <part seq="-1" ct="application/smil" text="&lt;smil/&gt;" /><part ct="image/png" text="null" data="{}" />
        <part seq="0" ct="text/plain" text="{}" /></parts>
        <addrs><addr address="5550199" type="151" /><addr address="2025550100" type="137" /></addrs></mms>"""
    received = mms.format(1, "5550199~2025550100", "QUJD" * 200_000, "Look")
    export = backup(tmp_path, text("Hi"), received, mms.format(2, "+12025550100~5550199", "", "Lovely"))
    assert (export.said, export.not_own) == ([("owner", "Hi"), ("owner", "Lovely")], [("Priya", "Look")])
    assert export.entries[1].conversation == export.entries[2].conversation != export.entries[0].conversation


@pytest.mark.parametrize(
    "frame",
    [
        "Loved “{}”",
        "„{}“ hervorgehoben",
        "N’a pas aimé «\u00a0{}\u00a0»",
        "Vond '{}' leuk",
        "「{}」に「いいね」と応答しました",
        "Нравится: «{}»",
        '\u200a\u200b👍\u200b to "\u200a{}\u200a"\u200a',
    ],
)
@pytest.mark.parametrize("quote", [HERS, HERS[:30] + "…"])
def test_a_reaction_in_any_language_is_not_the_owners(tmp_path, frame, quote):
    assert backup(tmp_path, text(frame.format(quote)), text(HERS, 1, "2025550100")).said == []


@pytest.mark.parametrize("typed", ['Loved "Dune"', f"You said “{HERS}” Really?", "Bring “the big blue ladle” along"])
def test_a_quotation_that_is_no_reaction_stays(tmp_path, typed):
    assert backup(tmp_path, text(HERS, 1), text(typed)).said == [("owner", typed)]


def test_a_listed_reaction_needs_no_original(tmp_path):
    assert backup(tmp_path, text(f"Laughed at “{HERS}”"), text("Liked an image")).skipped == ["reaction"] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<smses><sms body='a", "cut off"), ("<!DOCTYPE a []><smses></smses>", "type")],
)
def test_a_bad_backup_is_refused(tmp_path, content, cause):
    with pytest.raises(BadFile, match=cause):
        Export(tmp_path, {"sms.xml": content})
