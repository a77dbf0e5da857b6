import shutil

import pytest

from digital_twin.drafting import commit_conventions
from digital_twin.text import size
from tests.importers.test_git import ADDRESS, MIRA, TOMAS, WITH_AGENT, Repo
from tests.support import OWNER, fact, mail

AT_WORK = ("--scope", "working")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def prepared(twin, request, flags=(), **arguments):
    return twin.tool("twin_prepare", flags, request=request, **arguments)


def texts(reply, part="examples"):
    return [each["text"] for each in reply.get(part, [])]


@pytest.fixture
def kiln(twin):
    repo = Repo(twin.scratch / "code" / "kiln")
    repo.commit("vent: open it sooner (#7)\n\nThe room filled with smoke.\n\nCloses #6", files={"vent.py": "1"})
    for name in ("door", "shelf", "cone", "timer", "fan", "probe", "lid", "relay", "log", "alarm", "dial"):
        repo.commit(f"{name}: fix its label", files={f"{name}.py": "1"})
    for message in ("dial: fix its label", "1.2.0", "kiln 1.2.1", "chore: release v1.3.0", f"fan: tidy{WITH_AGENT}"):
        repo.commit(message)
    repo.commit("His own change", author=TOMAS)
    return repo


@needs_git
def test_a_commit_gets_whole_examples_near_the_change_and_counted_conventions(twin, kiln):
    twin.cli("import", kiln.path, "--me", ADDRESS)
    reply = prepared(twin, "Write a commit message for vent.py")
    near, recent = reply["examples"][:2]
    assert reply["skill"]["name"] == "code-changes"
    assert near == {
        "message_id": twin.sql("SELECT id FROM messages WHERE text LIKE 'vent:%'")[0][0],
        "date": "2021-03-01",
        "source": "kiln #7: vent.py",
        "text": "vent: open it sooner\n\nThe room filled with smoke.",
    }
    assert recent["text"] == "dial: fix its label"
    assert len(set(texts(reply))) == 10
    assert all(text.endswith("fix its label") for text in texts(reply)[1:])
    for counted in ("13 of 13 subjects have a prefix", "1 of 13 have a body", "Closes (1)"):
        assert counted in " ".join(reply["conventions"])
    drafted = twin.tool("twin_draft", request="Write a commit message for vent.py", register="commit")
    assert drafted["examples"] == reply["examples"]
    assert drafted["habits"] == []
    assert size(twin.report("prepare", "Commit this", "--budget", 2000)) <= 2000


@needs_git
def test_another_project_gets_commits_only_once_they_are_public(twin, kiln):
    assert "--public" in twin.cli("import", kiln.path, "--me", ADDRESS)
    for request in ("Commit this", "Open a PR", "Should I fix the label or the vent?"):
        reply = prepared(twin, request, AT_WORK)
        assert not reply.keys() & {"examples", "conventions", "past_choices"}
        assert "--public" in reply["withheld"]
    assert twin.tool("twin_draft", AT_WORK, request="Fix a label", register="commit")["examples"] == []
    assert "--public" not in twin.cli("import", kiln.path, "--public")
    assert len(texts(prepared(twin, "Commit this", AT_WORK))) == 10


@needs_git
def test_conventions_are_those_of_one_repository_and_of_the_present(twin, kiln):
    glaze = Repo(twin.scratch / "code" / "glaze")
    colours = ("red", "blue", "green", "ash", "iron", "salt", "tin", "rust", "jade", "milk")
    for message in [*(f"Added {each}." for each in colours), *(f"mix: thin {each}" for each in colours)]:
        glaze.commit(message)
    twin.cli("import", kiln.path, glaze.path, "--me", ADDRESS)
    unnamed = prepared(twin, "Commit message for more red")
    assert "glaze, kiln" in unnamed["precedents_note"]
    assert "10 of 10 subjects have a prefix" in unnamed["conventions"][1]
    assert all(text.startswith("mix: ") for text in texts(unnamed))
    named = prepared(twin, "Commit message in repo kiln: make room for glaze")
    assert "precedents_note" not in named
    assert all(each["source"].startswith("kiln") for each in named["examples"])
    in_its_folder = prepared(twin, "Commit this", ("--scope", "full"), project_dir=str(kiln.path))
    assert in_its_folder["conventions"] == named["conventions"]


def test_prefixes_and_moods_are_counted():
    subjects = ["feat(fan): added a guard", "fix(fan): dropped a wire", "fix(lid): fixes a gap", "Simplified it."]
    counted = " ".join(commit_conventions.sentences(subjects, []))
    for part in ("3 of 4 subjects", "fix (2), feat (1)", "fan (2), lid (1)", "past tense (3), third person (1)"):
        assert part in counted


@needs_git
def test_commits_stand_in_for_pull_requests_until_there_is_a_description(twin, kiln):
    twin.cli("import", kiln.path, "--me", ADDRESS)
    reply = prepared(twin, "Open a PR")
    assert texts(reply) == ["vent: open it sooner\n\nThe room filled with smoke."]
    assert "no pull request description" in reply["precedents_note"]
    twin.window().exchange("#mine This PR slows the fan, because it rattled.")
    reply = prepared(twin, "Open a PR")
    assert texts(reply)[0] == "This PR slows the fan, because it rattled."
    assert "no pull request description" not in reply["precedents_note"]


def test_a_review_gets_review_comments_and_work_stances_or_says_that_there_are_none(twin):
    twin.know(
        fact("never floats for money, ever", "money in code", "Never stores money as floats", share="work"),
        fact("I save my money for a boat", "boat", "Saves money for a boat", share="personal"),
    )
    reply = prepared(twin, "Review this diff, which stores money as a float")
    assert [each["quote"] for each in reply["stances"]] == ["never floats for money, ever"]
    assert "no review comment" in reply["precedents_note"]

    by_mail, exported = "This leaks the handle on the error path.", "Could this be a plain loop?"
    mails = mail(MIRA, by_mail, "a", Subject="Re: [PATCH v2] vent") + mail(MIRA, "See you at the market.", "b")
    twin.cli("import", twin.file("sent.mbox", mails), "--me", ADDRESS)
    twin.import_rows([{"speaker": OWNER, "text": exported}], "--public", name="code-reviews.jsonl")
    twin.import_rows([{"speaker": OWNER, "text": "The soup was far too salty."}], name="reviews.jsonl")
    assert set(texts(prepared(twin, "Review this diff"))) == {by_mail, exported}
    away = prepared(twin, "Review this diff, which stores money as a float", AT_WORK)
    assert texts(away) == [exported]
    assert [each.get("quote") for each in away["stances"]] == [None]


def test_a_decision_gets_stances_past_choices_and_what_speaks_against(twin):
    assert "no stance or past choice" in prepared(twin, "Would I pick SQLite or Postgres?")["precedents_note"]
    [older] = twin.know(fact("Postgres for everything, I say", "databases", "Uses Postgres for everything"))
    change = {"action": "supersede", "observation_id": older}
    [newer] = twin.know(fact("SQLite is enough for me now", "databases", "Prefers SQLite", **change), session="s2")
    chose = "We went with SQLite for the shop, as nobody wants to run a server."
    twin.import_rows([{"speaker": OWNER, "text": chose, "time": "2023-05-02T10:00:00"}])
    reply = prepared(twin, "SQLite or Postgres?", skill="decision")
    assert [(each["id"], each["quote"]) for each in reply["stances"]] == [(newer, "SQLite is enough for me now")]
    assert [(each["id"], each["but"]) for each in reply["against"]] == [(older, f"was given up for #{newer}")]
    assert (chose, "2023-05-02") in [(each["text"], each["date"]) for each in reply["past_choices"]]
