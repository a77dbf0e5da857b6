import pytest

from tests.importers.reading import Reading

SPEECH = [
    {"type": "blockquote", "content": "Mine", "speakerIdentifier": "user", "startTime": "2025-03-04T10:00:00-08:00"},
    7,
    {"type": "blockquote", "content": "Theirs", "speakerName": "You"},
]
LIFELOG = {"id": "a", "contents": [{"type": "heading1", "content": "Summary", "children": SPEECH}]}
PAGE = {"data": {"lifelogs": [LIFELOG]}}


@pytest.mark.parametrize("content", [PAGE, [PAGE], LIFELOG, [LIFELOG], {"data": {"lifelog": LIFELOG}}])
def test_nested_speech_is_the_owners_by_identifier_alone(tmp_path, content):
    reading = Reading("limitless", tmp_path / "log.json", content)
    assert (reading.texts, reading.own) == (["Mine", "Theirs"], ["Mine"])
    assert reading.times[0] == "2025-03-04T18:00:00+00:00"
