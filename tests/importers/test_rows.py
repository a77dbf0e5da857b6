import pytest

from digital_twin.importers.entries import TABLE, BadFile, UnsettledDates
from tests.importers.reading import Reading, json_lines

SAID = [("Mira", "Kiln is on"), ("Tomas", "Good")]


@pytest.fixture
def read(tmp_path):
    return lambda content, name="chat.csv", **options: Reading("rows", tmp_path / name, content, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Chat log\n\nSENDER;Message\nMira;Kiln is on\n;\nSENDER;Message\nTomas;Good\n"),
        ("a.csv", "sep=|\r\nFrom|Body\r\nMira|Kiln is on\r\nTomas|Good".encode("utf-16")),
        ("a.csv", 'speaker, text\nMira, "Kiln is on" \nTomas, Good\n'),
        ("a.txt", "text\tAuthor Name\nKiln is on\tMira\nGood\tTomas\n"),
        ("a.json", [{"Speaker": who, "Text": text} for who, text in SAID]),
        ("a.json", {"messages": [{"author": {"name": who}, "content": [{"text": text}]} for who, text in SAID]}),
        ("a.log", json_lines(*({"speaker": who, "text": text} for who, text in SAID))),
    ],
)
def test_the_same_messages_are_read_however_they_were_saved(read, name, content):
    assert read(content, name).said == SAID


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-14T22:05:00+01:00", "1710450300", "1710450300000", "14/03/2024 21:05", "3/14/24 9:05 PM"),
        *("14 Mar 2024 21:05", "9:05 pm on 14 March, 2024", "Thu, 14 Mar 2024 16:05:00 -0500", "45365.878472"),
        *("2024-03-14 9:05 p.m.", "20240314T210500Z", "Thu Mar 14 21:05:00 +0000 2024"),
    ],
)
def test_times_are_read_in_their_common_spellings(read, written):
    assert read(f'speaker,text,timestamp\nMira,Hi,"{written}"\n').times[0].startswith("2024-03-14T21:05:00")


def test_one_late_date_settles_the_order_for_the_file(read):
    reading = read("speaker,text,date,time\nMira,a,03/04/2024,9:00\nMira,b,13/04/2024,9:30\n", date_order="mdy")
    assert reading.times == ["2024-04-03T09:00:00", "2024-04-13T09:30:00"]


def test_an_open_date_order_is_asked_for(read):
    content = "speaker,text,date\nMira,a,03/04/2024\n"
    with pytest.raises(UnsettledDates, match="03/04/2024"):
        read(content)
    assert read(content, date_order="mdy").times == ["2024-03-04"]


def test_an_unclosed_quote_does_not_give_later_rows_to_its_speaker(read):
    reading = read('speaker,text\nMira,"oops\nTomas,Mine\nWen,"two\nlines"\n')
    assert reading.said == [("Tomas", "Mine"), ("Wen", "two\nlines")]
    assert reading.skipped == ["malformed record"]


def test_a_broken_line_costs_only_itself(read):
    row = {"speaker": "Mira", "text": "x" * 200_000, "id": 7, "conversation": "kiln"}
    reading = read(json_lines('{"speaker": "Mi', row, "[]"), "a.jsonl")
    [entry] = reading.entries
    assert (entry.external_id, entry.uid, entry.conversation, len(reading.skipped)) == ("7", None, "kiln", 2)


def test_quotes_and_nameless_rows_are_not_the_owners(read):
    reading = read('speaker,text\nMira,"> Fire it\nNo"\n,Who said this\n')
    assert [entry.text for entry in reading.entries if entry.own is None] == ["No"]


def test_another_table_is_knowledge_by_nobody(read):
    [entry] = read("Books\nAuthor;Title;Year\nLeach;A Potter's Book;1940\n").entries[1:]
    assert entry[:3] == (TABLE, "unknown", "Author: Leach; Title: A Potter's Book; Year: 1940")


@pytest.mark.parametrize(
    ("name", "content", "missing"),
    [("a.csv", "date,message\n2024-03-14,Hi\n", "speaker"), ("a.jsonl", '{"speaker": "Mira", "x": 1}', "text")],
)
def test_messages_without_a_needed_column_are_refused(read, name, content, missing):
    with pytest.raises(BadFile, match=f"no {missing} column"):
        read(content, name)


def test_a_nul_does_not_lose_its_row(read):
    rows = read("speaker,text\nMira,Kiln is on\0\nTomas,Good news about the kiln and the glaze\n")
    assert rows.texts == ["Kiln is on\ufffd", "Good news about the kiln and the glaze"]
