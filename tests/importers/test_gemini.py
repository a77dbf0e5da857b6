import pytest

from digital_twin.importers.entries import BadFile
from tests.importers.reading import Reading


def record(title, answer=None):
    answers = {"safeHtmlItem": [{"html": f"<p>{answer}</p>"}]} if answer else {}
    return {"header": "Applications Gemini", "title": title, "time": "2024-03-14T10:00:00.5Z", **answers}


def page(*bodies):
    cards = "".join(
        '<div class="outer-cell mdl-cell"><div class="header-cell"><p>Gemini Apps<br></p></div>'
        f'<div class="content-cell mdl-cell">{body}</div><div class="content-cell"><b>Products:</b></div></div>'
        for body in bodies
    )
    return f"<html><head><style>{'.mdl-grid{margin:0}' * 8000}</style></head><body>{cards}</body></html>"


@pytest.mark.parametrize("label", ["Prompted ", "Zapytanie: ", "Vous avez demandé\xa0: ", "A demandé ", "已提示："])
def test_the_label_of_a_prompt_is_found_in_any_language(tmp_path, label):
    records = [record(f"{label}note: why?", "Because."), record("A donné son avis : bien"), record(f"{label}and then")]
    reading = Reading("gemini", tmp_path / "a.json", records)
    assert reading.said == [("owner", "note: why?"), ("assistant", "Because."), ("owner", "and then")]
    assert len(reading.skipped) == 1


def test_titles_that_share_no_label_are_refused(tmp_path):
    with pytest.raises(BadFile, match="language to English"):
        Reading("gemini", tmp_path / "a.json", [record(title, "Yes.") for title in ("one x", "two x", "three x")])


def test_guards_are_obeyed(tmp_path):
    records = [record("Prompted #meta secret", "Secret."), record("Prompted #private my knee", "Rest it.")]
    reading = Reading("gemini", tmp_path / "a.json", records)
    assert [(each.text, each.private) for each in reading.entries] == [("my knee", True), ("Rest it.", True)]


@pytest.mark.parametrize(
    "date",
    [
        "Mar 14, 2024, 11:00:00\u202fAM CET",
        "14.03.2024, 11:00:00 MEZ",
        "14 mars 2024, 11:00:00 CET",
        "14 de mar. de 2024, 07:00:00 BRT",
        "14 мар. 2024 г., 13:00:00 MSK",
        "2024/03/14 19:00:00 JST",
        "2024. 3. 14. 오후 7:00:00 KST",
        "2024年3月14日 下午6:00:00 GMT+8",
        "14. mar. 2024, 11.00.00 CET",
    ],
)
def test_a_card_is_parted_at_its_date(tmp_path, date):
    attached = 'Attached 1 file.<br>-&nbsp;<a href="a.png">a.png</a>'
    body = f"Prompted&nbsp;is a &lt; b<br>on 1 May 2023, 10:00?<br>{attached}<br>{date}<br><p>Yes.</p><br>"
    reading = Reading("gemini", tmp_path / "a.html", page(body, f"Gave feedback: Good<br>{date}<br>"))
    assert reading.said == [("owner", "is a < b\non 1 May 2023, 10:00?"), ("assistant", "Yes.")]
    assert reading.times == ["2024-03-14T10:00:00+00:00"] * 2
