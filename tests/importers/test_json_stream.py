import json

import pytest

from digital_twin.importers import json_stream
from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import Folder

DOCUMENT = {
    "skipped": [{"deep": ["x" * 300, 1.5e10, None]}] * 5,
    "chats": [{"name": 'a "quoted" \\ é', "messages": [{"n": number, "t": "😀" * number} for number in range(60)]}] * 2,
    "last": 12345678,
}


def stream(tmp_path, text, *patterns):
    (tmp_path / "a.json").write_text(text, encoding="utf-8")
    return json_stream.values(Folder(str(tmp_path)).find("a.json"), *patterns)


@pytest.mark.parametrize("chunk", [1, 7, 100, 2**20])
def test_values_are_the_same_wherever_the_chunks_end(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK_CHARS", chunk)
    found = list(stream(tmp_path, json.dumps(DOCUMENT, indent=1), "chats.*.messages.*", "last"))
    assert [value for _, value in found] == [*DOCUMENT["chats"][0]["messages"] * 2, 12345678]
    assert found[61][0] == ("chats", 1, "messages", 1)


def test_a_cut_off_file_gives_what_came_before_and_then_says_so(tmp_path):
    values = stream(tmp_path, '[{"a": 1}, {"a": 2}, {"a', "*")
    assert [next(values)[1], next(values)[1]] == [{"a": 1}, {"a": 2}]
    with pytest.raises(BadFile, match="cut off"):
        next(values)


@pytest.mark.parametrize("chunk", [7, 2**20])
def test_the_limit_on_a_record_is_exact(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK_CHARS", chunk)
    monkeypatch.setattr(json_stream, "MAX_VALUE_CHARS", 100)
    values = stream(tmp_path, json.dumps(["x" * 98, "x" * 99, "last"]), "*")
    assert next(values)[1] == "x" * 98
    with pytest.raises(BadFile, match="is over"):
        next(values)
