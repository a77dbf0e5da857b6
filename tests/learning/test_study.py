from tests.support import OWNER, candidate

TELLING = "I decided the cheaper clay was not worth the risk, because my last batch cracked"


def chat(twin, count):
    rows = [{"speaker": OWNER, "text": f"kiln note number {number} for the shelf"} for number in range(count)]
    rows += [{"speaker": "Tomas", "text": "Why not the cheap one?"}, {"speaker": OWNER, "text": TELLING}]
    twin.import_rows([*rows, {"speaker": OWNER, "text": "ok"}])


def test_a_study_says_its_size_reads_each_message_once_and_ends(twin):
    chat(twin, 40)
    window = twin.window()
    assert "reads 25 of 41 unread messages" in window.say("#study 25")["systemMessage"]
    first, second, last = (window.tool("twin_study") for _ in range(3))
    assert first["messages"][0]["owner_wrote"] == TELLING
    assert first["messages"][0]["answering"] == "Tomas: Why not the cheap one?"
    assert [len(first["messages"]), len(second["messages"]), last["done"]] == [20, 5, True]
    assert window.tool("twin_study")["done"]

    rest = twin.tool("twin_study", start=True)
    assert "reads 16 of 16" in rest["plan"]
    assert len({each["id"] for batch in (first, second, rest) for each in batch["messages"]}) == 41
    assert "nothing unread" in window.say("#study")["reason"]


def test_only_the_owners_imported_words_can_be_quoted(twin):
    chat(twin, 0)
    results = twin.propose([candidate("not the cheap one"), candidate("not worth the risk")])
    assert [each["accepted"] for each in results] == [False, True]


def test_private_messages_are_not_studied(twin):
    twin.log(f"#private {TELLING}")
    assert "nothing unread" in twin.tool("twin_study")


def test_near_duplicates_are_offered_and_only_those_can_be_merged_by_the_agent(twin):
    one = twin.learn("never going back to an office", value="Prefers working remotely from home")
    alike = twin.learn("home is where I work", trait="home_office", value="Prefers remote work from home")
    opposite = twin.learn("but not on Mondays", trait="mondays", value="Does not prefer remote work from home")
    assert [pair["ids"] for pair in twin.report("merge")] == [[one, alike]]
    assert "not one of the pairs" in twin.tool("twin_study", merge=[[one, opposite]])
    assert twin.tool("twin_study", merge=[[one, alike]]) == {"merged": 1}
    assert {each["id"]: each["evidence_count"] for each in twin.observations()} == {one: 2, opposite: 1}


def test_sessions_get_topic_tags_without_private_words(twin):
    chat(twin, 3)
    twin.tool("twin_study")
    for text in ("my bees swarmed", "the bees are back", "#private walrus walrus walrus", "#private the walrus again"):
        twin.log(text)
    twin.finalize()
    imported, live = (each["tags"] for each in twin.report("sessions"))
    assert "kiln" in imported
    assert live == ["bees"]


def test_a_message_that_a_counted_habit_quotes_is_still_unread(twin):
    chat(twin, 60)
    assert twin.sql("SELECT 1 FROM evidence WHERE kind = 'measured'")
    assert "61 of 61" in twin.tool("twin_study")["plan"]


def test_counted_habits_take_no_place_from_messages_in_a_search(twin):
    chat(twin, 60)
    assert "observation" not in {hit["kind"] for hit in twin.report("recall", "kiln note number", "-k", 100)}
    assert twin.report("recall", "kiln note number", "--kind", "observation")
