import pytest

from digital_twin.context import for_prompt
from digital_twin.recall import index_file
from digital_twin.store.files import FileLock
from digital_twin.text import size
from tests.support import OWNER, fact, told_with, whatsapp

DOG = fact("my beagle Pepper snores", "pets", "Has a beagle, Pepper", also=["dog"])
WALKS = fact("we go out at six", "pets", "Goes out with her at six", basis="inferred")
TOWN = fact("we live in Porto now", "home", "Lives in Porto")
MONEY = fact("never floats for money", "money in code", "Never uses floats for money", share="work")


@pytest.fixture
def known(twin):
    twin.know(DOG, WALKS, TOWN, MONEY)
    return twin


def lines(answer):
    return [line.partition(" (#")[0] for page in told_with(answer).get("pages", {}).values() for line in page]


def test_words_that_were_sent_twice_come_once(twin):
    said = f"{OWNER}: the celadon glaze needs a very slow cooling"
    for day, friend in enumerate(("Tomas", "Priya"), 14):
        twin.cli("import", twin.file(f"{friend}.txt", whatsapp(f"{friend}: hello", said, day=day)))
    assert len(twin.texts("--own")) == 2
    assert len(told_with(twin.window().say("What about the celadon glaze?"))["owner_wrote"]) == 1


def test_a_prompt_brings_the_whole_page_that_it_is_about(known):
    today = known.observations()[0]["last_seen"]
    assert told_with(known.window().say("Any advice on food for my dog?"))["pages"] == {
        "pets": [f"Has a beagle, Pepper (#1, {today})", f"Goes out with her at six (#2, {today}, inferred)"]
    }


@pytest.mark.parametrize("prompt", ["ok thanks", "Fix the failing test in parser.py", "Mira?", "/help dog", "#dev dog"])
def test_nothing_comes_when_nothing_bears(known, prompt):
    assert told_with(known.window().say(prompt)) == {}


def test_it_is_told_once_until_the_agents_context_is_compacted(known):
    window = known.window()
    assert lines(window.exchange("How is my dog?"))
    assert lines(window.exchange("Would the dog like Porto?")) == ["Lives in Porto"]
    window.start("compact")
    assert lines(window.exchange("How is my dog?"))


def test_whoever_asks_about_what_changed_is_told_what_holds_now(known):
    known.know(fact("we moved to Braga", "home", "Lives in Braga", action="supersede", observation_id=3))
    [line] = told_with(known.window().say("Any news from Porto?"))["pages"]["home"]
    assert line.startswith("Lives in Braga (#5")
    assert "before: Lives in Porto" in line


def test_another_project_is_told_only_of_work(known):
    window = known.window(scope="working")
    assert lines(window.exchange("Store the dog food money as floats")) == ["Never uses floats for money"]
    assert lines(known.window(scope="full").say("How is my dog?"))


def test_what_is_private_comes_only_after_reveal(known):
    known.cli("review", 3, "--private")
    window = known.window()
    assert told_with(window.exchange("Is Porto sunny?")) == {}
    window.exchange("#reveal")
    assert lines(window.exchange("Is Porto sunny?")) == ["Lives in Porto"]


def test_the_owners_answer_comes_with_the_question_that_it_answers(twin):
    chat = whatsapp("Tomas: which glaze is your favourite?", f"{OWNER}: tenmoku, by a mile", "Tomas: my glaze ran")
    twin.cli("import", twin.file("chat.txt", chat))
    assert told_with(twin.window().say("What is my favourite glaze?")) == {
        "owner_wrote": [
            {"on": "2024-03-14", "text": "tenmoku, by a mile", "answering": "which glaze is your favourite?"}
        ]
    }


def test_a_question_is_never_its_own_evidence(twin):
    asked = "Tell me which glaze I like best"
    first = twin.window()
    first.exchange(asked)
    assert "owner_wrote" not in first.tool("twin_prepare", request="the best glaze")
    first.end()
    assert told_with(twin.window().say(asked)) == {}
    assert "owner_wrote" not in twin.report("prepare", asked)


def test_a_counted_habit_is_no_memory(twin):
    twin.import_rows([{"speaker": OWNER, "text": f"kiln {number} is lit & loaded"} for number in range(60)])
    assert "ampersands" in str(twin.observations())
    assert told_with(twin.window().say("Do ampersands matter?")) == {}
    assert "memory" not in twin.report("prepare", "ampersands")


@pytest.mark.parametrize("content", [None, b"", b"no database" * 100])
def test_the_newest_claims_come_without_a_usable_index(known, content):
    window = known.window()
    path = known.path / "db" / "index.db"
    path.unlink() if content is None else path.write_bytes(content)
    assert lines(window.say("Is Porto sunny?")) == ["Lives in Porto"]


def test_a_prompt_does_not_wait_for_an_index_that_is_being_built(known):
    window = known.window()
    with FileLock(index_file.lock_path(known.home)):
        assert lines(window.say("Is Porto sunny?")) == ["Lives in Porto"]


def test_it_stays_within_its_size(twin):
    twin.know(*(fact(f"glaze test number {n}", f"glaze {n % 4}", f"Glaze {n} " + "ran " * 60) for n in range(60)))
    context = told_with(twin.window().say("glaze"))
    assert for_prompt.MAX_CHARS - 400 < size(context) <= for_prompt.MAX_CHARS


def test_prepare_and_ask_get_the_same_pages(known):
    assert known.report("prepare", "a card from my dog")["pages"][0]["subject"] == "pets"
    echo = known.program("repeat", "print(open(0, encoding='utf-8').read())")
    assert "Goes out with her" in known.cli("ask", "Do you have a dog?", "--with", echo).partition("Memories")[2]


def test_a_correspondents_words_come_only_when_the_prompt_names_them(twin):
    said = ["Tomas Reyes: the kiln needs a new thermocouple", f"{OWNER}: my kiln is fine", "Ines: my kiln is old"]
    twin.cli("import", twin.file("chat.txt", whatsapp(*said)))
    assert "others_wrote" not in told_with(twin.window().say("What about the kiln?"))
    told = told_with(twin.window().say("What did Tomas say about the kiln?"))
    assert [(each["by"], each["text"]) for each in told["others_wrote"]] == [tuple(said[0].split(": "))]
    assert [each["text"] for each in told["owner_wrote"]] == ["my kiln is fine"]
    guest = twin.window()
    guest.say("#impersonate")
    assert "thermocouple" not in str(guest.say("What did Tomas say about the kiln?"))


def test_hobbies_are_found_by_that_word(twin):
    twin.know(TOWN, fact("I ski every winter", "skiing", "Skis every winter", facet="hobbies"))
    assert lines(twin.window().say("What are my hobbies?")) == ["Skis every winter"]


def test_a_word_of_liking_finds_claims_only_when_there_is_no_other_topic(twin):
    twin.know(DOG, fact("tea over coffee always", "drinks", "Prefers tea"))
    assert lines(twin.window().say("Which dog do I prefer?")) == ["Has a beagle, Pepper"]
    assert lines(twin.window().say("What do I prefer?")) == ["Prefers tea"]


def test_a_close_friends_page_comes_whole_only_when_it_is_asked_about(twin):
    shared = [fact(f"we both like thing{number}", "Tomas", f"Like Tomas, likes thing{number}") for number in range(20)]
    twin.know(*shared, DOG, fact("he walked my beagle", "Tomas", "Has Tomas walk her beagle"))
    assert sorted(lines(twin.window().say("What about the beagle?"))) == ["Has Tomas walk her beagle", DOG["value"]]
    assert len(lines(twin.window().say("What about Tomas?"))) == 21
