import pytest

from digital_twin import markdown
from tests.importers.reading import Reading


@pytest.mark.parametrize(
    "saved",
    [
        "Zoë's café".encode("utf-16-le"),
        "Zoë's café".encode("utf-16-be"),
        "Zoë's ".encode() + "café".encode("cp1252"),
    ],
)
def test_a_note_is_decoded_as_an_import_is(tmp_path, saved):
    path = tmp_path / "note.md"
    path.write_bytes(saved)
    assert markdown.read_text(str(path)) == "Zoë's café"


@pytest.mark.parametrize(
    "front",
    [
        "---\nauthor: Tomas\n---\n",
        '+++\nauthor = "Tomas"\n+++\n',
        "---\nAuthor: 'Tomas'\n# checked in March\n...\n",
    ],
)
def test_the_knowledge_base_and_the_importer_read_the_same_front_matter(tmp_path, front):
    text = front + "The kiln is on."
    note = markdown.split(text)
    assert (note.value("author"), note.body) == ("Tomas", "The kiln is on.")
    entries = Reading("markdown", tmp_path / "note.md", text).entries
    assert [(each.speaker, each.text) for each in entries] == [("Tomas", "The kiln is on.")]


def test_prose_between_two_rules_is_not_front_matter():
    text = "---\nThe kiln is on.\n---\nIt is hot."
    assert markdown.split(text) == markdown.Note({}, text)
