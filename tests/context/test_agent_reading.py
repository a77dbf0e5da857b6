"""What `twin_recall` and `twin_model` show of pages. Everyone here is invented."""

from digital_twin.text import size
from tests.support import OWNER, fact, whatsapp

DOG = fact("my beagle Pepper snores", "pets", "Has a beagle, Pepper", also=["dog"])
TOWN = fact("we live in Porto now", "home", "Lives in Porto")


def subjects(reply):
    return list(reply.get("pages", {}))


def test_recall_finds_pages_unless_it_is_narrowed_to_messages(twin):
    twin.know(DOG, TOWN)
    assert subjects(twin.tool("twin_recall", query="dog")) == ["pets"]
    assert subjects(twin.tool("twin_recall", query="dog", kind="chat")) == []
    assert subjects(twin.tool("twin_recall", query="hound")) == []
    assert subjects(twin.tool("twin_recall", query="hound", also=["puppy", "beagle"])) == ["pets"]


def test_other_words_widen_a_search_and_do_not_drown_the_query(twin):
    for name, said in enumerate(["the oven is cold", "the kiln cracked", "an oven or a furnace", "lunch at one"]):
        twin.cli("import", twin.file(f"{name}.txt", whatsapp(f"{OWNER}: {said}")))
    hits = twin.tool("twin_recall", query="kiln", also=["oven", "furnace"])["hits"]
    assert [hit["text"] for hit in hits] == ["the kiln cracked", "an oven or a furnace", "the oven is cold"]


def test_recall_sees_a_note_as_soon_as_it_is_saved_or_deleted(twin):
    note = twin.path / "workspace" / "raw" / "glazes.md"
    note.parent.mkdir(parents=True, exist_ok=True)
    assert twin.tool("twin_recall", query="celadon")["hits"] == []
    note.write_text("Celadon needs a slow cooling.", encoding="utf-8")
    assert [hit["text"] for hit in twin.tool("twin_recall", query="celadon")["hits"]] == [note.read_text()]
    note.unlink()
    assert twin.tool("twin_recall", query="celadon")["hits"] == []


def test_the_model_is_read_by_subject(twin):
    twin.know(DOG, TOWN)
    assert [each["value"] for each in twin.tool("twin_model", part="Pets")["observations"]] == [DOG["value"]]


def test_a_page_is_read_by_another_word_for_it(twin):
    twin.know(DOG, TOWN)
    assert twin.tool("twin_model", part="dog")["subject"] == "pets"


def test_a_facet_does_not_hide_the_subject_of_its_name(twin):
    ids = twin.know(
        fact("I want a kiln", "pottery", "Wants a kiln", facet="goals"),
        fact("I will swim more", "Goals", "Means to swim more"),
        fact("I will read more", "Goals", "Means to read more", facet="goals"),
    )
    assert sorted(each["id"] for each in twin.tool("twin_model", part="goals")["observations"]) == ids


def test_a_correspondents_page_is_read_only_by_the_owners_agent_at_home(twin):
    chat = whatsapp("Tomas Reyes: is the kayak free?", "Tomas Lind: or the canoe", f"{OWNER}: take the kayak")
    twin.cli("import", twin.file("chat.txt", chat))
    [trip] = twin.know(fact("we paddled all day", "trips", "Paddled the Douro with Reyes"))
    page = twin.tool("twin_model", part="Tomas Reyes")
    assert [each["id"] for each in page["observations"]] == [trip]
    assert page["correspondent"] == twin.report("about", "Tomas Reyes")["correspondent"]
    assert "Which one?" in twin.tool("twin_model", part="Tomas")
    guest = twin.window()
    guest.exchange("#impersonate")
    for reader in (guest, twin.window(scope="working")):
        for name in ("Tomas Reyes", "Tomas"):
            told = str(reader.tool("twin_model", part=name))
            assert "neither" in told
            assert "Lind" not in told


def test_all_pages_come_once_in_bounded_replies_with_the_portrait_first(twin):
    facts = [fact(f"fact number {n} here", f"subject {n % 7}", f"Fact {n}: " + "long " * 50) for n in range(90)]
    ids = [each for start in range(0, 90, 30) for each in twin.know(*facts[start : start + 30])]
    twin.tool("twin_propose", portrait=[{"text": "Keeps long facts.", "cites": ids[:2]}])
    first = twin.tool("twin_model", part="pages")
    second = twin.tool("twin_model", part="pages", offset=first["next_offset"])
    assert [line["text"] for line in first["portrait"]] == ["Keeps long facts."]
    assert size(first) <= 20_000
    assert second["next_offset"] is None
    assert "portrait" not in second
    told = [line.partition(":")[0] for reply in (first, second) for page in reply["pages"].values() for line in page]
    assert sorted(told) == sorted(f"Fact {n}" for n in range(90))
