import pytest

from digital_twin.sessions import sources
from digital_twin.store.database import connect, writing
from digital_twin.voice import measured
from tests.voice.writers import CASUAL, chat

LOWER = "habit_lower_start_chat_en"


def measure(twin):
    """How many rows it wrote."""
    with connect(twin.home) as db:
        measured.measure(twin.home, db)
        return db.total_changes


def habits(twin):
    return {trait: rest for trait, *rest in twin.sql("SELECT trait, id, value FROM observations")}


def test_habits_become_observations_with_real_receipts(twin):
    chat(twin)
    measure(twin)
    assert habits(twin)[LOWER][1] == "Almost always starts a message in lower case"
    receipts = twin.sql(
        "SELECT count(e.id), min(instr(m.text, e.quote)), min(e.kind) FROM observations AS o"
        " LEFT JOIN evidence AS e ON e.observation_id = o.id LEFT JOIN messages AS m ON m.id = e.message_id"
        " GROUP BY o.id"
    )
    assert all(1 <= count <= 5 and place and kind == "measured" for count, place, kind in receipts)


def test_nothing_is_written_for_few_messages_or_unchanged_ones(twin):
    chat(twin, CASUAL[:19])
    assert (measure(twin), habits(twin)) == (0, {})
    chat(twin)
    measure(twin)
    assert measure(twin) == 0


def test_a_habit_keeps_its_id_when_it_changes(twin):
    chat(twin)
    measure(twin)
    before = habits(twin)[LOWER][0]
    chat(twin, [f"{text.capitalize()}." for text in CASUAL], name="later.jsonl")
    measure(twin)
    assert habits(twin)[LOWER] == [before, "Sometimes starts a message in lower case"]


def test_habits_go_with_the_text_that_showed_them(twin):
    chat(twin)
    measure(twin)
    with connect(twin.home) as db, writing(db):
        sources.set_voice(db, None, "2024-01-01", None, on=False)
    measure(twin)
    assert habits(twin) == {}


@pytest.mark.parametrize("change", ["status = 'rejected'", "private = 1", "origin = 'owner', value = 'Mine'"])
def test_what_the_owner_decided_is_left_alone(twin, change):
    chat(twin)
    measure(twin)
    twin.sql(f"UPDATE observations SET {change} WHERE trait = ?", LOWER)
    before = twin.sql("SELECT * FROM observations WHERE trait = ?", LOWER)
    chat(twin, [f"{text.capitalize()}." for text in CASUAL], name="later.jsonl")
    measure(twin)
    assert twin.sql("SELECT * FROM observations WHERE trait = ?", LOWER) == before
