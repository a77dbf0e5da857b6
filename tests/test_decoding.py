import pytest

from digital_twin.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_is_read_as_it_was_saved(encoding):
    assert decode("The café costs €4".encode(encoding)) == "The café costs €4"


@pytest.mark.parametrize(
    ("text", "saved_as", "declared"),
    [
        ("Привет", "koi8-r", "KOI8-R"),
        ("こんにちは", "iso-2022-jp", "iso-2022-jp"),
        ("①番", "cp932", "Shift_JIS"),
        ("Привет", "utf-8", "koi8-r"),
        ("“café”", "cp1252", "us-ascii"),
        ("café", "utf-8", "no-such-charset"),
        ("cafe", "utf-8", "base64"),
    ],
)
def test_a_declared_charset_is_used_where_it_fits(text, saved_as, declared):
    assert decode(text.encode(saved_as), declared) == text


def test_the_start_of_a_file_leaves_out_half_a_character():
    assert decode("café".encode()[:-1], final=False) == "caf"
