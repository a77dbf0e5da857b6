import pytest

from digital_twin.recall import index
from tests.support import OWNER, fact, told_with, whatsapp

MONEY = "Never uses floats for money"
MOCKS = "Tests a function against a real database file"
COMMITS = "Writes commit messages in the imperative"
REST = "Chooses REST over GraphQL"
SISTER = "Has a sister, Ruby"
FILLER = "\n".join(f"+    widget_{number} = gadget{number}.spin(thing_{number})" for number in range(600))
LOG = "\n".join(f"10:00:{second:02} INFO GraphQL cache: float price" for second in range(60))


@pytest.fixture(params=["indexed", "not indexed"])
def known(twin, request):
    twin.know(
        fact("never floats for money", "habits in code", MONEY, share="work"),
        fact("I want a real database", "habits in code", MOCKS, share="work", also=["mock", "base class"]),
        fact("the imperative, please", "habits in code", COMMITS, share="work"),
        fact("REST will do", "habits in code", REST, share="work"),
        fact("my sister Ruby", "family", SISTER),
        fact("my father keeps bees", "family", "Her father keeps bees"),
        fact("pills for my insomnia", "health", "Takes pills for insomnia", also=["sleep"], share="sensitive"),
    )
    if request.param == "indexed":
        index.catch_up(twin.home)
    return twin


def lines(answer):
    return [line.partition(" (#")[0] for page in told_with(answer).get("pages", {}).values() for line in page]


@pytest.mark.parametrize("scope", ["working", "full"])
def test_a_claim_comes_without_the_rest_of_its_page(known, scope):
    for prompt, claim in [
        ("review this diff\n```diff\n+    total_price: float\n```", MONEY),
        ("anything wrong?\nconst unitPrice = parseFloat(cell);", MONEY),
        (f"review this\n```\n{FILLER}\n+    unit_price = float(cell)\n```", MONEY),
        ("<pasted_content>\nprice: float\n</pasted_content>", MONEY),
        (f"{LOG * 5}\nshould I mock it?", MOCKS),
        ("make a base class", MOCKS),
        ("write a commit message", COMMITS),
        ("expose it through GraphQL", REST),
        ("expose it through graphql", REST),
    ]:
        assert lines(known.window(scope=scope).say(prompt)) == [claim], prompt[:50]


@pytest.mark.parametrize("scope", ["working", "full"])
def test_an_ordinary_coding_prompt_brings_nothing(known, scope):
    known.cli("import", known.file("chat.txt", whatsapp(f"{OWNER}: I had to fix the test rig", "Wen: again?")))
    window = known.window(scope=scope)
    for prompt in [
        "fix the test in this file",
        "write a function",
        "review this\n```\ndef area(width: float):\n```",
        f"what went wrong?\n{LOG}",
        "open src/graphql/mock.py",
        "port my Ruby script",
        "my test should sleep, like a function with insomnia",
        "I had to do that",
        "???",
    ]:
        assert told_with(window.exchange(prompt)) == {}, prompt[:50]


def test_with_the_full_scope_a_question_about_their_life_is_answered_as_at_home(known):
    question = "What could I give my sister?"
    assert set(lines(known.window(scope="full").say(question))) == {SISTER, "Her father keeps bees"}
    assert told_with(known.window(scope="working").say(question)) == {}


def test_a_rule_comes_once_and_the_prompt_is_in_no_file(known):
    known.cli("remember", "Use pnpm, never yarn")
    window = known.window(scope="working")
    assert told_with(window.exchange("yarn add walrus")) == {"rules": ["Use pnpm, never yarn"]}
    assert told_with(window.exchange("yarn remove walrus")) == {}
    assert known.files_holding("walrus") == []


def test_a_word_that_many_claims_have_brings_three_of_them_in_a_session(twin):
    ways = ["on Mondays", "in pairs", "by canary", "from Lisbon", "with Terraform"]
    twin.know(*(fact(f"we ship {way}", "shipping", f"Ships Larkspur {way}", share="work") for way in ways))
    window = twin.window(scope="working")
    assert len(lines(window.exchange("start Larkspur"))) == 3
    assert lines(window.exchange("stop Larkspur")) == []
    assert lines(window.exchange("Larkspur on a Monday")) == ["Ships Larkspur on Mondays"]


def test_the_brief_leads_with_the_work_lines_of_the_portrait(twin):
    twin.know(
        fact("my sister Ruby", "family", SISTER),
        fact("my father keeps bees", "family", "Her father keeps bees"),
        fact("never floats for money", "money", MONEY, share="work"),
    )
    for scope, subjects in (("working", ["Money"]), ("full", ["Money", "Family"])):
        brief = twin.window(scope=scope).brief
        assert [line.partition(":")[0] for line in brief["portrait"]] == subjects
        assert list(brief).index("portrait") < list(brief).index("identity")
