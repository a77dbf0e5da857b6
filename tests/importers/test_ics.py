from datetime import date, timedelta

import pytest

from digital_twin.importers.entries import PROSE
from digital_twin.importers.formats.ics import MAX_OCCURRENCES
from tests.importers.reading import Reading

ME = "mira@okafor.example"
WEEKLY = "DTSTART;TZID=Europe/Berlin:20240319T180000\nDURATION:PT90M\nRRULE:FREQ=WEEKLY;COUNT=4"
ZONE = """BEGIN:VTIMEZONE\nTZID:Studio
BEGIN:STANDARD\nDTSTART:16011028T030000\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nTZOFFSETFROM:+0200\nTZOFFSETTO:+0100
END:STANDARD
BEGIN:DAYLIGHT\nDTSTART:16010325T020000\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200
END:DAYLIGHT\nEND:VTIMEZONE\n"""


@pytest.fixture
def read(tmp_path):
    def read(*events):
        body = "".join(f"BEGIN:VEVENT\n{event}\nUID:e1\nSUMMARY:Class\nEND:VEVENT\n" for event in events)
        return Reading("ics", tmp_path / "a.ics", f"BEGIN:VCALENDAR\n{ZONE}{body}END:VCALENDAR\n", names=(ME,))

    return read


@pytest.mark.parametrize("zone", ["Europe/Berlin", "W. Europe Standard Time", "/x.org/1/Europe/Berlin", "Studio"])
def test_a_series_keeps_its_wall_clock_time_when_the_clocks_change(read, zone):
    reading = read(WEEKLY.replace("Europe/Berlin", zone))
    assert reading.times[1:3] == ["2024-03-26T17:00:00+00:00", "2024-04-02T16:00:00+00:00"]
    assert reading.texts[1].startswith("Class, Tuesday 2024-03-26 18:00 to 19:30")
    assert reading.facts == ["Class, every week on Tuesday at 18:00, from 2024-03-19 to 2024-04-09"]


@pytest.mark.parametrize(
    ("rule", "days"),
    [
        ("FREQ=MONTHLY;COUNT=3", ["03-31", "05-31"]),
        ("FREQ=MONTHLY;BYDAY=-1WE;UNTIL=20240327", ["02-28", "03-27"]),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3", ["02-29", "03-29"]),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,WE;COUNT=3", ["02-12", "02-14"]),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", []),
        ("FREQ=SECONDLY", []),
    ],
)
def test_rules_are_expanded(read, rule, days):
    assert read(f"DTSTART;VALUE=DATE:20240131\nRRULE:{rule}").times == [f"2024-{day}" for day in ["01-31", *days]]


def test_exceptions_remove_move_and_add_occurrences(read):
    moved = "RECURRENCE-ID:20240402T160000Z\nDTSTART:20240403T100000Z"
    reading = read(f"{WEEKLY}\nEXDATE;VALUE=DATE:20240326\nRDATE:20240501T100000Z", moved)
    assert sorted(time[5:10] for time in reading.times) == ["03-19", "04-03", "04-09", "05-01"]


def test_an_endless_series_keeps_its_latest_occurrences(read):
    times = read("DTSTART:20000101\nRRULE:FREQ=DAILY").times
    assert (len(times), times[-1]) == (MAX_OCCURRENCES, str(date.today() + timedelta(366)))


@pytest.mark.parametrize(
    ("line", "word"), [("STATUS:CANCELLED", "Cancelled"), (f"ATTENDEE;PARTSTAT=DECLINED:MAILTO:{ME}", "Declined")]
)
def test_a_series_that_the_owner_misses_is_one_entry_and_no_fact(read, line, word):
    reading = read(f"{WEEKLY}\n{line}")
    assert ([text.partition(":")[0] for text in reading.texts], reading.facts) == ([word], [])


@pytest.mark.parametrize(
    "added",
    [
        "________________\\nMicrosoft Teams meeting",
        "-::~:~::~\\nJoin with Google Meet\\n-::~:~::~",
        "Zoom-Meeting beitreten\\nhttps://zoom.us/j/1\\nKenncode: 2",
        "From: Helen\\nSent: Monday\\nHer words",
    ],
)
def test_a_description_is_the_organisers_without_what_a_service_added(read, added):
    entry = read(f"DTSTART:20240610\nORGANIZER:mailto:{ME}\nDESCRIPTION:Bring <b>tiles</b>.\\n{added}").entries[-1]
    assert (entry.kind, entry.text, entry.own, entry.address) == (PROSE, "Bring tiles.", None, ME)


def test_a_description_without_an_organiser_is_not_the_owners(read):
    assert read("DTSTART:20240610\nDESCRIPTION:Happy holidays").entries[-1].own is False


def test_a_malformed_event_costs_only_itself(read):
    reading = read("UID:bad\nDTSTART:soon", "DTSTART;TZID=Nowhere:20240610T090000")
    assert (reading.times, reading.skipped) == (["2024-06-10T09:00:00"], ["malformed record"])
