import pytest

from digital_twin.importers.entries import BadFile
from digital_twin.importers.files import Folder
from digital_twin.importers.formats import plain_text
from tests.importers.reading import Reading


def read(tmp_path, content):
    return Reading("plain_text", tmp_path / "2024-03-09 note.txt", content)


def test_a_mail_body_keeps_its_history_as_somebody_elses(tmp_path):
    reading = read(tmp_path, "Fine by me.\n\n-----Original Message-----\n\nThe fee is up.".encode("utf-16"))
    assert (reading.own, reading.times[0]) == (["Fine by me."], "2024-03-09")
    assert reading.said[-1] == ("unknown", "The fee is up.")


@pytest.mark.parametrize(
    "log",
    [
        "Tomas: Is it hot?\nMira: Very.",
        "[10:01] <tomas> is it hot\n[10:02] <mira> very",
        "10:01\tTomas\tIs it hot?\n10:02\tMira\tVery.",
        "Tomas Reyes  0:03\nIs it hot?\n\nMira Okafor  0:09\nVery.\n\nTomas Reyes  0:12\nGood.",
        "Tomas, [14.03.2024 10:00]\nHot?\n\nMira, [14.03.2024 10:01]\nVery.\n\nTomas, [14.03.2024 10:02]\nGood.",
        "May 17, 2022  5:29:42 PM\nTomas\nIs it hot?\n\nMay 17, 2022  5:30:00 PM\nMe\nVery.",
        "You said:\nName a glaze.\nChatGPT said:\nCeladon.\nIt is green.\nIt is old.",
        "> fix the kiln\n\n⏺ I will look.\n\n⏺ It is fixed.",
    ],
)
def test_a_chat_in_an_unknown_layout_is_refused(tmp_path, log):
    with pytest.raises(BadFile, match="chat or a transcript"):
        read(tmp_path, log)


def test_a_diary_with_fields_and_times_is_no_chat(tmp_path):
    day = "Mood: calm\nWeather: rain\n10:00 Kiln\n11:00 Market\n12:30\nWoke up late.\n\n"
    assert len(read(tmp_path, day * 4).own) == 4


@pytest.mark.parametrize(
    "content",
    [
        '{"note": "I like clay very much."}',
        '<?xml version="1.0"?><a>I like clay.</a>',
        "import os\n\ndef main():\n    print(os.name)\n",
        "2024-03-09 10:00:01 INFO started\n2024-03-09 10:00:02 ERROR stopped\n",
        "Copyright 2024\n\nPermission is hereby\ngranted, free of charge.",
        "requests==2.31\nflask>=3\n",
        "\x01\x02\x03binary\x04",
    ],
)
def test_what_is_not_prose_is_left_alone(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    assert not plain_text.recognises(Folder(str(tmp_path)).find("a.txt"))


def test_a_diary_stamped_to_the_second_is_no_log(tmp_path):
    diary = "2024-03-14 21:05:07\nI fired the kiln.\n\n2024-03-15 22:10:41\nI opened it.\n"
    assert "I opened it." in " ".join(read(tmp_path, diary).own)


@pytest.mark.parametrize(
    "highlights",
    [
        "Зима (Варга)\n– Выделение в месте 10–11 | Добавлено: 14 марта 2024 г.\n\nГлина помнит.\n==========\n",
        "“Clay remembers.”\n\nExcerpt From\nWinter\nIlse Varga\n",
        "Winter - Ilse Varga (Highlight: 2; Note: 0)\n\n▪ Clay remembers.\n\n▪ Fire forgets.\n",
        "《冬》\n\n◆ 泥土记得一切。\n\n-- 来自微信读书\n",
    ],
)
def test_a_reading_apps_highlights_are_context(tmp_path, highlights):
    reading = read(tmp_path, highlights)
    assert reading.texts
    assert not reading.own
