import json
from binascii import crc32
from itertools import accumulate
from pathlib import Path

import pytest

from digital_twin.errors import TwinError
from digital_twin.sessions import transcript
from digital_twin.sessions.live_message import Record
from digital_twin.store.home import Home


def record(text):
    return Record("typed", text, uuid=text[:5], time="2026-03-01T09:00:00.000+00:00", private=False, mode="interview")


def texts(data):
    return [each.text for each in transcript.decode(data)[0]]


TEXTS = ["plain words", "two\nlines, a \x1e separator and a \u2028", "café 東京 🌱"]
ENCODED = [transcript.encode(record(text)) for text in TEXTS]
WHOLE = b"".join(ENCODED)
ENDS = list(accumulate(map(len, ENCODED)))


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_appended_records_come_back_with_every_field(home):
    for text in TEXTS:
        transcript.append(home, "s1", [record(text)])
    records, torn = transcript.decode(transcript.read(home, "s1"))
    assert [vars(each) for each in records] == [vars(record(text)) for text in TEXTS]
    assert torn == 0


def test_a_cut_at_any_byte_spoils_only_the_record_that_it_falls_in():
    later = transcript.encode(record("written after the crash"))
    for cut in range(len(WHOLE) + 1):
        before = [text for text, end in zip(TEXTS, ENDS) if cut >= end - 1]  # The newline carries nothing.
        assert texts(WHOLE[:cut]) == before, cut
        assert texts(WHOLE[:cut] + later) == [*before, "written after the crash"], cut


@pytest.mark.parametrize("flip", [1, 2, 4, 8, 16, 32, 64, 128, 255])
def test_a_flipped_byte_anywhere_spoils_only_its_record_and_is_counted(flip):
    for position, byte in enumerate(WHOLE):
        records, torn = transcript.decode(WHOLE[:position] + bytes([byte ^ flip]) + WHOLE[position + 1 :])
        hit = sum(position >= end for end in ENDS)
        if position + 1 in ENDS:
            assert [each.text for each in records] == TEXTS, position
        else:
            assert [each.text for each in records] == TEXTS[:hit] + TEXTS[hit + 1 :], position
            assert torn, position


def test_zeros_left_by_a_power_cut_hide_nothing_around_them():
    assert texts(ENCODED[0] + bytes(4096) + ENCODED[1]) == TEXTS[:2]


def test_a_message_that_quotes_a_record_stays_one_message():
    quoting = ENCODED[0].decode()
    assert texts(transcript.encode(record(quoting))) == [quoting]


@pytest.mark.parametrize("fields", [[], 7, {"text": "no other field"}])
def test_a_sound_checksum_over_something_else_counts_as_torn(fields):
    body = json.dumps(fields).encode()
    records, torn = transcript.decode(b"\x1e%08x %08x %s\n" % (len(body), crc32(body), body) + WHOLE)
    assert (len(records), torn) == (len(TEXTS), 1)


def test_sizes_pass_over_whatever_is_not_a_transcript(home):
    transcript.append(home, "s1", [record(TEXTS[0])])
    for name in ("README.md", "s1", "s1 copy.log", ".hidden.log"):
        Path(home.transcripts, name).write_text("not a transcript")
    Path(home.transcripts, "folder.log").mkdir()
    assert transcript.sizes(home) == {"s1": len(ENCODED[0])}


@pytest.mark.posix("symbolic links")
def test_sizes_pass_over_a_link_to_nowhere(home):
    transcript.append(home, "s1", [record(TEXTS[0])])
    Path(home.transcripts, "dangling.log").symlink_to("nowhere")
    assert transcript.sizes(home) == {"s1": len(ENCODED[0])}


def test_a_key_cannot_name_a_file_elsewhere(home, tmp_path):
    with pytest.raises(TwinError, match="not a session id"):
        transcript.append(home, "../x", [record("escape")])
    assert not list(tmp_path.iterdir())
