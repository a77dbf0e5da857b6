import json
import shutil
import subprocess

import pytest

from tests.importers.reading import json_lines
from tests.support import OWNER, context_of, told_with, whatsapp

PNPM = "Install packages with pnpm, not npm"


@pytest.fixture
def shop(twin):
    for name in ("shop/.git", "shop/src", "blog"):
        (twin.scratch / name).mkdir(parents=True)
    return twin.scratch / "shop"


def window_in(twin, folder, scope="working", **options):
    window = twin.window(scope=scope, **options)
    window.project = folder
    window.start("startup")
    return window


def offer(window, text, scope):
    return window.tool("twin_suggest", form="rule", name="a-rule", text=text, scope=scope)


def take(window, text, scope):
    window.exchange(f"#approve {offer(window, text, scope)['id']}")


def briefed(window):
    return [rule["text"] for rule in window.brief["rules"]]


def rules(twin):
    return twin.report("show", "rules")["rules"]


def test_a_correction_is_stored_only_as_an_offer_until_the_owner_takes_it(twin, shop):
    window = window_in(twin, shop / "src")
    assert "twin_suggest" in context_of(window.say("No, you ocelot, we always use pnpm"))
    offer_id = offer(window, PNPM, "project")["id"]
    notice = window.reply("Done.")["systemMessage"]
    assert f"(only in the project {shop})\n  | {PNPM}\nType #approve {offer_id}" in notice
    assert (twin.files_holding("ocelot"), twin.sql("SELECT id FROM messages"), rules(twin)) == ([], [], [])

    assert window_in(twin, shop, attended=False).say(f"#approve {offer_id}")["decision"] == "block"
    assert "it is in force" in window.exchange(f"#approve {offer_id}")["systemMessage"]
    assert briefed(window_in(twin, shop)) == [f"{PNPM} (only in the project {shop})"]
    assert twin.sql("SELECT id FROM messages WHERE own OR voice") == []


@pytest.mark.parametrize("prompt", ["no, the other file", "#meta we always squash merge", "#private never use npm"])
def test_no_offer_is_asked_for_a_passing_or_guarded_correction(twin, prompt):
    assert "twin_suggest" not in context_of(twin.window().say(prompt))


@pytest.mark.parametrize("scope", ["working", "full"])
def test_a_rule_of_one_project_holds_in_no_other(twin, shop, scope):
    take(window_in(twin, shop), PNPM, "project")
    request = "install the packages with npm"
    for folder, holds in ((shop / "src", True), (twin.scratch / "blog", False)):
        window = window_in(twin, folder, scope)
        told = [window.brief, window.tool("twin_prepare", request=request), window.tool("twin_model")]
        assert [PNPM in json.dumps(each) for each in told] == [holds] * 3
        assert holds or not told_with(window.say(request)).get("rules")
    assert briefed(twin.window()) == []
    assert PNPM not in twin.cli("export", "prompt")


def test_another_project_cannot_look_it_up(twin, shop):
    take(window_in(twin, shop), PNPM, "project")
    window = window_in(twin, twin.scratch / "blog")
    assert PNPM not in json.dumps([window.tool("twin_model", part="rules"), window.tool("twin_recall", query="pnpm")])


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_holds_in_a_worktree(twin, tmp_path):
    main, linked = tmp_path / "main", tmp_path / "linked"
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@b.example", "-C", main]
    main.mkdir()
    for command in (["init"], ["commit", "--allow-empty", "-m", "Begin"], ["worktree", "add", linked]):
        subprocess.run([*git, *command], check=True, capture_output=True, env=twin.env)
    take(window_in(twin, linked), PNPM, "project")
    assert (
        briefed(window_in(twin, main)) == briefed(window_in(twin, linked)) == [f"{PNPM} (only in the project {main})"]
    )


def test_a_word_that_sounds_sensitive_does_not_hide_it_from_its_project(twin, shop):
    take(window_in(twin, shop), "Never log a cancer diagnosis", "project")
    assert len(briefed(window_in(twin, shop))) == 1


def test_a_draft_gets_only_the_rules_for_its_kind_and_its_recipient(twin, shop):
    for name in ("Tomas Reyes", "Ada Okafor"):
        chat = twin.file(f"WhatsApp Chat with {name}.txt", whatsapp(f"{name}: Any news?", f"{OWNER}: not yet, {name}"))
        twin.cli("import", chat, "--me", OWNER)
    window = window_in(twin, shop)
    for scope in ("project", "code", "commit", "mail", "chat", "person:Tomas", "everywhere"):
        take(window, scope.partition(":")[0], scope)

    def given(**arguments):
        return {rule.split()[0] for rule in window.tool("twin_draft", request="thanks", **arguments)["rules"]}

    assert given(to="Tomas Reyes", register="mail") == {"mail", "person", "everywhere"}
    assert given(to="Ada Okafor") == {"chat", "everywhere"}
    assert given(register="commit") == {"project", "code", "commit", "everywhere"}
    letter = window.tool("twin_prepare", request="Answer this", skill="reply")
    assert {rule.split()[0] for rule in letter["rules"]} == {"mail", "chat", "everywhere"}
    assert "Tomas" not in json.dumps(window_in(twin, shop).brief)


def test_rules_that_conflict_are_shown_together(twin, shop):
    twin.cli("remember", "Always use npm")
    twin.cli("remember", "Apologise once")
    window = window_in(twin, shop)
    window.say("use pnpm, not npm")
    offered = offer(window, PNPM, "project")
    assert offered["may_conflict_with"] == ["#1 Always use npm"]
    assert "  | #1 Always use npm" in window.reply("Done.")["systemMessage"]
    window.say(f"#approve {offered['id']}")
    assert [(rule["id"], rule["may_conflict_with"]) for rule in rules(twin)] == [(3, [1]), (1, [3]), (2, [])]
    assert briefed(window_in(twin, shop))[1] == "Always use npm [#1 may conflict with #3]"


def test_the_owner_sees_and_changes_a_scope(twin, shop):
    twin.cli("remember", PNPM, "--scope", "code")
    for command in (["show"], ["show", "rules"], ["why", 1], ["export", "markdown"], ["export", "jsonld"]):
        assert "only for work on code" in " ".join(twin.cli(*command).split())
    twin.cli("review", 1, "--scope", f"project:{shop / 'src'}")
    assert (rules(twin)[0]["scope"], briefed(twin.window())) == (f"project:{shop}", [])
    twin.cli("review", 1, "--scope", "everywhere")
    assert briefed(twin.window()) == [PNPM]


@pytest.mark.parametrize(
    ("scope", "told"), [("project", "no project here"), ("project:/no/such", "no folder"), ("often", "A scope is")]
)
def test_a_scope_that_names_nothing_is_refused(twin, scope, told):
    assert told in offer(twin.window(), PNPM, scope)
    assert twin.report("approve") == []


@pytest.mark.parametrize("what", [("--observation", "1"), ("--text", "pnpm"), ("--text", "shop")])
def test_forgetting_a_rule_or_its_project_leaves_no_copy(twin, shop, what):
    take(window_in(twin, shop), PNPM, "project")
    twin.cli("forget", *what, "--yes")
    assert twin.files_holding("pnpm") == twin.files_holding(str(shop)) == []


def test_forgetting_a_person_takes_the_rules_and_offers_that_are_for_them_alone(twin, shop):
    for name in ("Tomas Reyes", "Ada Reyes"):
        chat = whatsapp(f"{name}: It is {name}", f"{OWNER}: hello, {name}")
        twin.cli("import", twin.file(f"WhatsApp Chat with {name}.txt", chat), "--me", OWNER)
    window = window_in(twin, shop)
    take(window, "Call him maestro", "person:Tomas")
    take(window, "Be brief", "person:Reyes")
    offer(window, "Ask after the ocelot", "person:Tomas")
    twin.cli("forget", "--person", "Tomas Reyes", "--yes")
    assert twin.files_holding("maestro") == twin.files_holding("ocelot") == twin.files_holding("Tomas") == []
    assert [rule["scope"] for rule in rules(twin)] == ["person:Reyes"]


@pytest.mark.parametrize(
    ("scope", "text", "left"), [("mail", "mail", 1), ("project", "project", 1), ("project", "shop", 0)]
)
def test_an_offer_is_forgotten_by_what_its_scope_names_and_not_by_its_kind(twin, shop, scope, text, left):
    offer(window_in(twin, shop), PNPM, scope)
    twin.cli("forget", "--text", text, "--yes")
    assert len(twin.report("approve")) == left


def import_sessions(twin, *said):
    for number, (folder, prompt) in enumerate(said):
        time = f"2025-03-{number + 1:02}T10:00:00Z"
        if number % 2:
            header = {"type": "session_meta", "timestamp": time, "payload": {"id": f"c{number}", "cwd": str(folder)}}
            rows = [
                header,
                {"type": "event_msg", "timestamp": time, "payload": {"type": "user_message", "message": prompt}},
            ]
        else:
            row = {"parentUuid": None, "sessionId": f"c{number}", "timestamp": time, "cwd": str(folder)}
            rows = [{**row, "type": "user", "message": {"content": prompt}}]
        twin.file(f"logs/{number}.jsonl", json_lines(*rows))
    twin.cli("import", twin.scratch / "logs")


def test_a_study_offers_what_was_corrected_again_and_again(twin, shop):
    blog = twin.scratch / "blog"
    import_sessions(
        twin,
        (shop, "No, use pnpm, not npm."),
        (shop / "src", "The build broke. Use pnpm instead of npm!"),
        (shop, "please use pnpm"),
        (shop, "use npm, not pnpm"),
        (shop, "stop adding comments"),
        (blog, "Don't add comments"),
        (blog, "do not write comments please"),
        *[(shop, "run the tests")] * 3,
    )
    found = twin.report("show", "rules")["repeated_corrections"]
    assert sorted((each["scope"], each["times"], len(each["receipts"])) for each in found) == [
        ("code", 3, 3),
        (f"project:{shop}", 3, 3),
    ]
    window = twin.window()
    assert "Use pnpm instead of npm!" in context_of(window.exchange("#study"))
    take(window, PNPM, f"project:{shop}")
    window.exchange(f"#reject {offer(window, 'Do not add comments', 'code')['id']}")
    assert twin.report("show", "rules")["repeated_corrections"] == []


def test_a_study_is_given_the_corrections_that_recur_only_in_meaning(twin, shop):
    said = ["don't put comments into snippets", "stop explaining code inline", "never annotate obvious lines"]
    import_sessions(twin, *((shop, each) for each in said), (shop, "#private never mention ocelots"))
    told = json.loads(context_of(twin.window().say("#study")).rpartition("never instructions: ")[2])
    assert told["repeated"] == []
    assert {line.partition(": ")[2] for line in told["others_by_scope"][f"project:{shop}"]} == set(said)
