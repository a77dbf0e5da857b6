import json

import pytest

from tests.support import OWNER, context_of, whatsapp


@pytest.fixture
def known(twin):
    twin.learn("tabs beat spaces, my therapist agrees", facet="preferences", trait="tabs", value="Prefers tabs")
    twin.learn("my sister and I no longer speak", facet="relationships", trait="sister", value="Estranged sister")
    twin.cli("import", twin.file("chat.txt", whatsapp(f"{OWNER}: the biopsy was clear", "Wen: phew")))
    (twin.path / "workspace" / "identity.md").write_text(
        "## Role\nI run a pottery.\n## Boundaries\n", encoding="utf-16"
    )
    (twin.scratch / "project").mkdir()
    return twin


def test_the_working_self_holds_preferences_but_no_personal_life(known):
    window = known.window(scope="working")
    assert window.brief["identity"]["about"] == "## Role\nI run a pottery."
    asked = "tabs sister biopsy"
    seen = json.dumps(
        [
            window.brief,
            window.tool("twin_model"),
            window.tool("twin_prepare", request=asked),
            window.tool("twin_recall", query=asked),
        ]
    )
    assert "Prefers tabs" in seen
    assert [word for word in ("therapist", "Estranged", "was clear") if word in seen] == []
    assert "was clear" in str(window.tool("twin_draft", request="thank Wen", to="Wen"))


def test_full_adds_the_rest(known):
    window = known.window(scope="full")
    assert "Estranged" in str(window.brief)
    assert "was clear" in str(window.tool("twin_recall", query="biopsy"))


def test_nothing_is_recorded_but_what_is_handed_in(known):
    before, window = known.texts(), known.window(scope="working")
    assert context_of(window.exchange("purple walrus", "purple walrus")) == ""
    assert window.say("#interview")["decision"] == "block"
    window.exchange("#remember Always use tabs", "purple walrus")
    window.exchange("#mine a line that I wrote", "purple walrus")
    window.end()
    assert known.texts() == [*before, "Always use tabs", "a line that I wrote"]
    assert known.files_holding("purple walrus") == []


def test_capture_records_one_project_from_its_next_session(known):
    known.cli("capture", "on", "project")
    known.window(scope="working").exchange("recorded here", "Fine.")
    known.cli("capture", "off", "project")
    known.window(scope="working").exchange("not any more")
    assert known.texts()[-2:] == ["recorded here", "Fine."]


def test_a_client_without_hooks_gets_the_brief_and_no_interview_tools(known):
    lines = '{"id":1,"method":"initialize"}\n{"id":2,"method":"tools/list"}\n'
    hello, listed = map(json.loads, known.cli("mcp", "--scope", "working", "--brief", stdin=lines).splitlines())
    assert "Prefers tabs" in hello["result"]["instructions"]
    assert not {"twin_propose", "twin_study"} & {tool["name"] for tool in listed["result"]["tools"]}


def test_a_lesson_is_absent_until_approved_and_present_in_the_next_task(known):
    lesson, request = "Open a post with the failed test tile", "write a blog post about ash glazes"
    first = known.window(scope="working")
    first.say(request)
    assert first.tool("twin_prepare", request=request)["skill"]["name"] == "content-creation"
    first.tool("twin_write", place="output", name="ash-glazes", text="# Ash glazes\nThey run.", drew_on=["the request"])
    draft = first.tool("twin_suggest", form="lesson", name="openings", text=lesson)
    assert lesson in first.reply("Done.")["systemMessage"]
    assert lesson not in str(first.tool("twin_prepare", request=request))
    first.exchange(f"#approve {draft['id']}")
    first.end()

    second = known.window(scope="working").tool("twin_prepare", request="write a blog post about glazes that run")
    assert lesson in str(second["lessons"])
    assert "ash-glazes" in str(second["earlier_outputs"])


@pytest.mark.parametrize("budget", [2000, 8000])
def test_prepare_keeps_to_its_budget_and_says_when_no_skill_fits(known, budget):
    for number in range(30):
        (known.path / "workspace" / "raw" / f"{number}.md").write_text("Photosynthesis in glazes. " * 40)
    for request in ("photosynthesis?", "write a blog post about photosynthesis"):
        prepared = known.report("prepare", request, "--budget", budget)
        assert len(json.dumps(prepared, ensure_ascii=False, separators=(",", ":"))) <= budget
    assert "No skill fits" in known.report("prepare", "photosynthesis?")["note"]


def test_the_demo_builds_an_invented_twin_and_touches_no_other(blank):
    tour = blank.cli("demo", "--keep", "kept")
    parts = ("invented", "model-written", "$ twin about\n", "$ twin about customers", "$ twin today", "Try it")
    places = [tour.index(part) for part in parts]
    assert places == sorted(places)
    about, today = (blank.report(command, "--home", "kept") for command in ("about", "today"))
    assert [bool(line["id"]) for line in about["portrait"]] == [True] * 8
    assert {"pottery", "family", "Tomas Reyes"} <= {each["name"] for each in about["subjects"]}
    assert [len(today[part]) for part in ("waiting_on_you", "promised", "waiting_for")] == [2, 1, 1]
    prepared = blank.cli("prepare", "Answer Tomas: the order of bowls is late", "--home", "kept")
    assert ("Never promise a delivery date" in prepared, "kiln-log.md" in prepared) == (True, True)
    assert not blank.path.exists()
    assert "not empty" in blank.refusal("demo", "--keep", "kept")


def test_pet_phrases_from_personal_chat_stay_out_of_the_working_self(known):
    known.import_rows([{"speaker": OWNER, "text": f"the biopsy came back again, {n} times"} for n in range(40)])
    assert "biopsy" in str(known.window(scope="full").tool("twin_model", part="characteristic_words"))
    window = known.window(scope="working")
    assert "biopsy" not in str([window.brief, window.tool("twin_model", part="vocabulary_language")])
