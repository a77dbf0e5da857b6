"""Forgetting takes what was asked and no more, and says what goes and what stays."""

import json

import pytest

from digital_twin.persona import merge
from tests.support import OWNER, mail, whatsapp

PHRASE = "zorblax quintessa"


def forget(twin, *what):
    return twin.report("forget", *what, "--yes")


def setting(twin, key):
    return json.loads(twin.sql("SELECT value FROM meta WHERE key = ?", key)[0][0])


def test_forgetting_a_formats_name_does_not_double_the_chat(twin):
    chat = twin.file("chat.txt", whatsapp(f"{OWNER}: hi", "Wen: hello"))
    twin.cli("import", chat)
    keys = twin.sql("SELECT key FROM sessions")
    forget(twin, "--text", "whatsapp")
    twin.cli("import", chat)
    assert (twin.texts(), twin.sql("SELECT key FROM sessions")) == (["hi", "hello"], keys)


@pytest.mark.parametrize("word", ["remembered", "week", "observation", "example", "4711", "topic", "mail", "body"])
def test_ids_keys_and_settings_are_not_text(twin, word):
    twin.cli("remember", "Sign off with M")
    twin.cli("review", 1, "--seen")
    twin.cli("task", "repeat", "Sweep the studio", "--every", "week")
    twin.cli("hold", "send_email")
    window = twin.window()
    window.tool("twin_next_questions", decline=["money"])
    window.hook("PreToolUse", tool_name="mcp__mail__send_email", tool_input={"body": "Hi"})
    twin.import_rows([{"speaker": OWNER, "text": "fired the kiln", "id": "4711"}])
    twin.cli(
        "import", twin.file("a.mbox", mail("m@okafor.test", "Hi.", "a", to="t@reyes.test")), "--me", "m@okafor.test"
    )
    report = forget(twin, "--text", word)
    assert ([line for line in report["samples"] if "the path" not in line], sum(report["erases"].values())) == ([], 0)


def test_a_name_given_to_an_import_goes_without_its_other_options(twin):
    chat = twin.file("chat.txt", whatsapp("Quillon: hi", "Wen: hello"))
    twin.cli("import", chat, "--me", "Quillon", "--me", "Zorblax", "--private")
    forget(twin, "--text", "Zorblax")
    options = json.loads(twin.sql("SELECT options FROM sources")[0][0])
    assert (options["me"], options["private"], twin.files_holding("Zorblax")) == (["Quillon"], True, [])


def test_one_project_or_question_goes_without_the_others(twin):
    projects = [str(twin.file(f"{name}/a.txt", "").parent.resolve()) for name in ("pottery", "quorvex")]
    questions = [{"id": name, "question": f"Is {name} good?", "options": ["yes", "no"]} for name in ("tea", "Quorvex")]
    for key, value in (("captured", projects), ("questionnaire", questions)):
        twin.sql("INSERT INTO meta VALUES (?, ?)", key, json.dumps(value))
    named = "\n".join(forget(twin, "--text", "quorvex")["samples"])
    assert "capture" in named
    assert "Is Quorvex good?" in named
    assert (setting(twin, "captured"), setting(twin, "questionnaire")) == (projects[:1], questions[:1])


@pytest.mark.parametrize("name", ["Rose", "Anne-Marie", "Mum ❤️", "小明", "أمل"])
def test_a_contact_with_one_name_takes_their_conversations_and_other_mentions_are_listed(twin, name):
    twin.cli("import", twin.file(f"WhatsApp Chat with {name}.txt", whatsapp(f"{name}: hello", f"{OWNER}: hi")))
    group = whatsapp(f"{name}: all here?", "Wen: yes", f"{OWNER}: me too", day=15)
    twin.cli("import", twin.file("group.txt", group))
    twin.log(f"A boat called {name} sank")
    twin.log(name)
    backup = twin.report("backup", twin.scratch / "before.tar.gz")["path"]
    stays = forget(twin, "--person", name)["stays"]
    assert [line.partition(": ")[2] for line in stays] == [f"A boat called {name} sank", name]
    for _ in range(2):
        assert sorted(twin.texts()) == sorted(["yes", "me too", f"A boat called {name} sank", name])
        assert twin.sql("SELECT recipients FROM messages WHERE text = 'me too'") == [('["Wen"]',)]
        assert name not in str(twin.sql("SELECT title FROM sessions") + twin.sql("SELECT path FROM sources"))
        twin.cli("restore", backup, "--yes")


@pytest.mark.parametrize("name", ["Will", "Will Reyes"])
def test_a_namesake_keeps_their_mail(twin, name):
    me, one, other = "mira@okafor.example", f"{name} <one@reyes.example>", f"{name} <other@zhao.example>"
    box = mail(me, "To one.", "a", to=one) + mail(me, "To the other.", "b", to=other)
    twin.cli("import", twin.file("all.mbox", box), "--me", me)
    forget(twin, "--person", "one@reyes.example")
    twin.cli("import", twin.file("later.mbox", box + mail(me, "Again.", "c", to=other) + mail(me, "No.", "d", to=one)))
    assert twin.texts() == ["To the other.", "Again."]


def test_the_preview_names_a_goals_steps_and_counts_what_really_goes(twin):
    twin.cli("task", "add", f"Leave {PHRASE}", "Write the letter", "Hand it in", "--gated")
    twin.cli("task", "add", "Glaze the bowls")
    before = len(twin.sql("SELECT id FROM tasks"))
    shown = twin.cli("forget", "--text", PHRASE, "--dry-run")
    assert [each in shown for each in ("Write the letter", "Hand it in", "Glaze")] == [True, True, False]
    assert forget(twin, "--text", PHRASE)["erases"]["tasks"] == before - 1
    assert twin.sql("SELECT title FROM tasks") == [("Glaze the bowls",)]


def test_the_preview_names_every_message_and_the_lookalikes_that_stay(twin):
    twin.import_rows([{"speaker": OWNER, "text": f"art show {number}"} for number in range(20)])
    twin.log("the dart show")
    preview = twin.report("forget", "--text", "art show", "--dry-run")
    assert preview["samples"][12] == "and 8 more messages: 13-20"
    assert preview["stays"] == ["message 21, owner: the dart show"]


def test_the_preview_names_the_message_that_outlives_its_claim(twin):
    stays = forget(twin, "--observation", twin.learn("never going back to an office"))["stays"]
    assert stays == ["message 1, owner: never going back to an office"]


def test_the_workspaces_files_are_named_and_kept_but_not_served(twin):
    files = {
        "workspace/identity.md": f"## Role\nPotter\nOnce at {PHRASE}\n",
        "workspace/outputs/kiln-report.md": f"# Kiln report for {PHRASE}\n\nCone six.\n",
        "workspace/raw/note.md": "About Zorblax\nQuintessa.\n\nAbout bees.\n",
        "workspace/wiki/jobs.md": f"- Pottery\n- [[{PHRASE}]]\n",
        "workspace/wiki/zorblax-quintessa.md": "A kiln.\n",
        ".claude/rules/owner/jobs.md": f"Be brief.\nNever name {PHRASE}.\n",
    }
    for name, text in {**files, "workspace/raw/other.md": "About wasps.\n"}.items():
        twin.file(f"twin home/{name}", text)
    twin.cli("wiki")
    assert forget(twin, "--text", PHRASE)["files"] == sorted([*files, "workspace/wiki/index.md"])
    assert "workspace/raw/note.md" in twin.cli("forget", "--text", PHRASE, "--dry-run")
    cited = ("raw/note.md", "wiki/jobs.md", "wiki/index.md", "outputs/kiln-report.md")
    served = [twin.tool("twin_read", file=name) for name in cited]
    served += [twin.tool("twin_read"), twin.window().brief, twin.report("prepare", "a kiln report")]
    served.append(twin.cli("export", "json"))
    assert "zorblax" not in str(served).lower()
    assert [
        kept for kept in ("About bees", "Pottery", "Cone six", "Potter", "Be brief") if kept not in str(served)
    ] == []
    assert "There is no" in twin.tool("twin_read", file="wiki/zorblax-quintessa.md")
    assert {name: (twin.path / name).read_text() for name in files} == files


@pytest.mark.parametrize("kind", ["--message", "--source"])
def test_a_forgotten_passage_or_note_is_neither_read_nor_indexed_again(twin, kind):
    note = twin.file("twin home/workspace/raw/note.md", "# One\n\nQuorvex owes me.\n\n# Two\n\nBees swarm.\n")
    twin.cli("knowledge")
    assert forget(twin, kind, 1)["files"] == ["workspace/raw/note.md"]
    note.write_text(note.read_text() + "\nWasps too.\n")
    assert "Quorvex" not in twin.cli("knowledge", "search", "quorvex owes") + str(
        twin.tool("twin_read", file="raw/note")
    )


def test_llms_own_log_is_named_once_it_has_been_used(twin):
    assert "`llm`" not in twin.cli("forget", "--text", PHRASE, "--dry-run")
    program = twin.program("llm", "print('Yes.')")
    twin.learn("never going back to an office")
    twin.cli("ask", "Would I move?", "--with", program)
    assert "`llm` keeps outside the home" in twin.cli("forget", "--text", PHRASE, "--dry-run")


@pytest.mark.parametrize("verdict", [("--confirm",), ("--edit", "Grew up by the sea")])
def test_a_reviewed_interview_answer_goes_with_its_claim(twin, verdict):
    twin.cli("interview", stdin="Raised in Quorvex\n")
    [observation] = twin.observations()
    twin.cli("review", observation["id"], *verdict)
    forget(twin, "--observation", observation["id"])
    assert twin.files_holding("Quorvex") == twin.files_holding("by the sea") == []


def test_a_confirmed_claim_goes_with_the_answer_that_it_is(twin):
    twin.cli("interview", stdin="Raised in Quorvex\n")
    twin.cli("review", twin.observations()[0]["id"], "--confirm")
    forget(twin, "--message", twin.sql("SELECT min(id) FROM messages WHERE text = 'Raised in Quorvex'")[0][0])
    assert twin.files_holding("Quorvex") == []


@pytest.mark.parametrize("what", ["--observation", "--message"])
def test_the_copy_that_the_first_release_stored_on_confirming_goes_too(twin, what):
    twin.cli("interview", stdin="Raised in Quorvex\n")
    copy_id = twin.log("Raised in Quorvex", "review")["message_id"]
    twin.sql("UPDATE messages SET kind = 'choice', own = 0, voice = 0 WHERE id = ?", copy_id)
    twin.sql("INSERT INTO evidence SELECT NULL, observation_id, ?, 'owner', quote, text_hash FROM evidence", copy_id)
    twin.sql("UPDATE observations SET origin = 'reviewed'")
    forget(twin, what, twin.sql("SELECT min(message_id) FROM evidence")[0][0] if what == "--message" else 1)
    assert twin.files_holding("Quorvex") == []


def test_a_forgotten_edit_does_not_live_on_as_its_claim(twin):
    twin.cli("review", twin.learn("never going back to an office"), "--edit", "Works in Quorvex")
    forget(twin, "--message", twin.sql("SELECT id FROM messages WHERE kind = 'correction'")[0][0])
    assert (twin.texts(), twin.files_holding("Quorvex")) == (["never going back to an office"], [])


def test_a_claim_takes_its_merged_duplicate_and_spares_the_one_that_it_replaced(twin):
    older = twin.learn("I like offices", value="Likes offices")
    newer = twin.learn("home is best now", "s2", action="supersede", value="Works from Quorvex")
    duplicate = twin.learn("I stay at home", "s3", trait="home_office", value="Stays in Quorvex")
    merge.merge(twin.home, [(newer, duplicate)], by_owner=True)
    assert f"observation {older}: Likes offices" in forget(twin, "--observation", newer)["stays"]
    assert (twin.sql("SELECT id FROM observations"), twin.files_holding("Quorvex")) == ([(older,)], [])


def test_a_forgotten_word_in_a_rows_id_does_not_keep_the_row_out(twin):
    twin.log("the walrus is back")
    forget(twin, "--text", "walrus")
    twin.import_rows([{"id": "walrus-1", "speaker": OWNER, "text": "the kiln is lit"}], "--me", OWNER)
    assert twin.texts() == ["the kiln is lit"]


def test_publishing_one_file_with_a_forgotten_name_publishes_no_other(twin):
    twin.cli("forget", "--text", "zorblax", "--yes")
    twin.cli(
        "import", twin.file("zorblax diary.md", "# Notes\n\nThe glaze that I keep to myself is tenmoku."), "--mine"
    )
    twin.cli(
        "import", twin.file("zorblax post.md", "# Shop\n\nThe glaze that I sell most is celadon."), "--mine", "--public"
    )
    told = str(twin.tool("twin_recall", ("--scope", "working"), query="glaze"))
    assert "celadon" in told
    assert "tenmoku" not in told
    assert twin.files_holding("zorblax") == []
