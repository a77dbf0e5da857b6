from datetime import date

import pytest

from digital_twin.recall import shortlist
from digital_twin.sessions import people
from digital_twin.setup.init import initialise
from digital_twin.store import audience
from digital_twin.store.database import connect, writing
from tests.recall.seeding import TOMAS, apart, chat, found, hits, message
from tests.support import OWNER, Twin


def test_an_answer_is_found_by_its_question(twin):
    chat(twin, "Which instrument do you play?", message("The cello, badly", OWNER), "Ha", "Anyway", "Bye")
    assert found(twin, "instrument")[:2] == ["Which instrument do you play?", "The cello, badly"]
    assert found(twin, "instrument", speaker="me") == ["The cello, badly"]


def test_a_named_speaker_or_day_is_favoured(twin):
    apart(
        twin,
        message("pottery one", "Ines", "2021-01-05"),
        message("pottery two", OWNER, "2022-07-01"),
        message("pottery three", TOMAS, "2023-03-03"),
        message("pottery four", "Kwame", "2024-01-01"),
    )
    assert found(twin, "what did Ines say about pottery", 1) == ["pottery one"]
    assert found(twin, "my pottery", 1) == ["pottery two"]
    assert found(twin, "pottery in March 2023", 1) == ["pottery three"]
    assert found(twin, "what happened on 5 January 2021", 1) == ["pottery one"]


def test_a_heading_is_searched(twin):
    chat(twin, message("Twice a year.", kind="prose", heading="Boiler service"))
    assert found(twin, "boiler") == ["Twice a year."]


def test_a_speaker_is_known_by_any_merged_name_or_by_a_first_name(twin):
    apart(twin, message("kayak one"), message("kayak two", "+44 7700 900123"), message("kayak three", OWNER))
    assert found(twin, "kayak", speaker="tomas") == ["kayak one"]
    assert found(twin, "kayak", speaker="tom") == []
    assert found(twin, "kayak", speaker=OWNER) == found(twin, "kayak", speaker="Mira") == ["kayak three"]
    with connect(twin.home) as db, writing(db):
        people.merge(db, [TOMAS, "+447700900123"])
    assert sorted(found(twin, "kayak", speaker=TOMAS)) == ["kayak one", "kayak two"]


@pytest.mark.parametrize("source", ["2", "mbox", "takeout/MAIL"])
def test_a_source_is_named_by_id_format_or_path(twin, source):
    chat(twin, "kayak chat", path="/exports/2/chat.txt")
    chat(twin, "kayak mail", path="/Takeout/Mail", formats="eml, mbox")
    assert found(twin, "kayak", source=source) == ["kayak mail"]


@pytest.mark.parametrize("budget", [20_000, 10])
@pytest.mark.parametrize("query", ["kayak paddle", ""])
@pytest.mark.parametrize(
    "filters",
    [
        {"speaker": "me"},
        {"own": True},
        {"until": "2020-01-01"},
        {"kinds": ["mail"]},
    ],
    ids=str,
)
def test_a_filter_is_not_starved_by_better_matches(twin, monkeypatch, filters, query, budget):
    monkeypatch.setattr(shortlist, "_POSTINGS_BUDGET", budget)
    chat(twin, message("an old kayak", OWNER, "2020-01-01T10:00:00", "mail"))
    chat(twin, *["kayak paddle"] * 600)
    assert found(twin, query, **filters) == ["an old kayak"]


def test_common_words_decide_among_the_matches_of_a_rare_one(twin, monkeypatch):
    monkeypatch.setattr(shortlist, "_POSTINGS_BUDGET", 400)
    chat(twin, "kayak river")
    chat(twin, *["kayak"] * 300)
    chat(twin, *["river"] * 600)
    assert found(twin, "kayak river", 1) == ["kayak river"]


def test_the_calendar_is_listed_soonest_first(twin):
    days = {
        "Last year's gala": "2023-03-20",
        "Choir": "2024-03-24T19:00:00",
        "Dentist": "2024-03-18",
        "Trip": "2024-04-02",
    }
    apart(twin, *(message(text, time=day, kind="event") for text, day in days.items()))
    today = date(2024, 3, 13)
    assert found(twin, "my calendar next week", today=today) == ["Dentist", "Choir"]
    assert found(twin, "", kinds=["event"], today=today) == ["Dentist", "Choir", "Trip", "Last year's gala"]
    assert found(twin, "my choir appointment", 1, today=today) == ["Choir"]
    apart(twin, message("Calendar party", time="2024-03-27", kind="event"), "a kayak today, a canoe next week")
    for query in ("my calendar next week", "what do I have next week?"):
        assert found(twin, query, today=today) == ["Dentist", "Choir"]
    assert found(twin, "appointments today", today=today) == []


def test_without_a_calendar_a_question_about_it_finds_what_was_said(twin):
    apart(twin, "my appointment is next week")
    assert found(twin, "my appointments next week") == ["my appointment is next week"]


def test_health_records_are_listed_only_with_private_items(twin):
    apart(twin, *(message(text, kind="health", private=True) for text in ("Allergy: penicillin", "Asthma")))
    assert found(twin, "my health records") == []
    assert found(twin, "my health records", audience=audience.OWNER) == ["Asthma", "Allergy: penicillin"]
    assert found(twin, "my allergies", 1, audience=audience.OWNER) == ["Allergy: penicillin"]


def test_private_messages_change_nothing_in_a_public_search(twin, tmp_path):
    without = Twin(tmp_path / "other")
    initialise(without.home, OWNER)
    secret = message("kayak kayaking biopsy?", "River Clinic", private=True)
    chat(twin, "a kayak", secret, "on the river", secret._replace(uuid="again"), "oh dear")
    chat(without, "a kayak", "on the river", "oh dear")
    for query in ("kayak river", "biopsy", "river clinic"):
        seen, expected = ([(hit["text"], hit["score"]) for hit in hits(each, query)] for each in (twin, without))
        assert seen == expected
    assert secret.text in found(twin, "biopsy", audience=audience.OWNER)


@pytest.mark.parametrize("change", ["DELETE FROM messages", "UPDATE messages SET private = 1"])
def test_what_was_hidden_after_indexing_is_not_found_nor_are_its_neighbours(twin, change):
    first, _ = chat(twin, "the biopsy?", "oh dear")
    assert len(found(twin, "biopsy")) == 2
    twin.sql(f"{change} WHERE id = ?", first)
    assert found(twin, "biopsy") == []


def test_whose_a_message_is_may_change_after_indexing(twin):
    chat(twin, "a kayak")
    assert found(twin, "kayak", own=True) == []
    twin.sql("UPDATE messages SET own = 1")
    assert found(twin, "kayak", own=True) == ["a kayak"]


def test_an_observation_has_the_shape_of_a_message(twin):
    twin.learn("never going back to an office")
    [observation], [said] = hits(twin, "remote"), hits(twin, "office")
    assert (observation["kind"], observation["text"], observation["own"]) == (
        "observation",
        "Prefers remote work",
        False,
    )
    assert observation.keys() == said.keys() == {*twin.report("messages")[0], "score"}


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE messages SET private = 1",
        "UPDATE observations SET private = 1",
        "UPDATE observations SET status = 'rejected'",
        "DELETE FROM observations",
    ],
)
def test_an_observation_is_hidden_with_what_it_rests_on(twin, change):
    twin.learn("never going back to an office")
    assert found(twin, "remote")
    twin.sql(change)
    assert found(twin, "remote") == found(twin, "", kinds=["observation"]) == []


def test_a_superseded_fact_never_outranks_its_successor(twin):
    home = {"facet": "life_history", "trait": "home"}
    twin.learn("I live in Lisbon, lovely Lisbon", "s1", value="Lives in Lisbon", **home)
    twin.learn("We have moved to Porto", "s2", value="Settled in Porto", action="supersede", **home)
    twin.learn("These days it is Oslo", "s3", value="Settled in Oslo", action="supersede", **home)
    ranked = hits(twin, "Lisbon")
    assert [hit["text"] for hit in ranked[:2]] == ["Settled in Oslo", "[superseded] Settled in Porto"]
    assert {hit["text"] for hit in ranked[2:]} == {"[superseded] Lives in Lisbon", "I live in Lisbon, lovely Lisbon"}
    assert [hit["score"] for hit in ranked] == sorted((hit["score"] for hit in ranked), reverse=True)
    assert found(twin, "Lisbon", own=True)[0] == "These days it is Oslo"
    twin.sql("UPDATE messages SET private = 1 WHERE text LIKE '%Oslo'")
    assert "Oslo" not in str(found(twin, "Lisbon"))
