import io
import zipfile

import pytest

from digital_twin.importers.entries import BadFile
from tests.importers.reading import Reading


def paragraph(text, style="Normal"):
    return f'<p><pPr><pStyle val="{style}"/></pPr><r><t>{text}</t></r></p>'


def read(tmp_path, body, properties="<creator>Mira</creator>"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", f"<document><body>{body}</body></document>")
        archive.writestr("word/styles.xml", '<styles><style styleId="Zitat"><name val="Quote"/></style></styles>')
        archive.writestr("docProps/core.xml", f"<coreProperties>{properties}</coreProperties>")
    return Reading("docx", tmp_path / "a.docx", packed.getvalue())


def test_headings_name_passages_and_quotations_are_left_out(tmp_path):
    [entry] = read(tmp_path, paragraph("Clay", "Heading1") + paragraph("Mine.") + paragraph("Theirs.", "Zitat")).entries
    assert (entry.speaker, entry.own, entry.heading, entry.text) == ("Mira", None, "Clay", "Mine.")


def test_a_text_box_is_read_once_and_a_field_code_never(tmp_path):
    box = f"<Choice>{paragraph('Boxed.')}</Choice><Fallback>{paragraph('Boxed.')}</Fallback>"
    assert read(tmp_path, f"<p><r><instrText>PAGE</instrText>{box}</r></p>").texts == ["Boxed."]


def test_a_reviewers_insertion_is_theirs(tmp_path):
    reading = read(tmp_path, '<p><r><t>Mine.</t></r><ins author="Helen"><r><t>Hers.</t></r></ins></p>')
    assert [(each.speaker, each.own, each.text) for each in reading.entries] == [
        ("Mira", None, "Mine."),
        ("Helen", False, "Hers."),
    ]


@pytest.mark.parametrize(
    ("properties", "speaker"),
    [("", "unknown"), ("<creator>Mira</creator><lastModifiedBy>Helen</lastModifiedBy>", "Mira and Helen")],
)
def test_doubtful_authorship_matches_nobody(tmp_path, properties, speaker):
    assert read(tmp_path, paragraph("Whose?"), properties).said == [(speaker, "Whose?")]


def test_an_old_or_locked_file_is_refused_with_the_next_step(tmp_path):
    with pytest.raises(BadFile, match="Save it from Word"):
        Reading("docx", tmp_path / "a.doc", b"\xd0\xcf\x11\xe0" + bytes(100))


def test_a_small_file_of_too_many_elements_is_refused_before_it_is_parsed(tmp_path):
    with pytest.raises(BadFile, match="2,000,000 elements"):
        read(tmp_path, "<p/>" * 2_000_000 + "<broken")
