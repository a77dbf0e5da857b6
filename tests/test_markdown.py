import pytest

from digital_twin import markdown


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
