import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from digital_twin.forgetting import erase
from digital_twin.store import text_columns
from tests.support import OWNER, SCRIPTS, candidate, mail, whatsapp

PHRASE = "zorblax quintessa"
SAID = f"I once worked for Zorblax\nQuintessa in secret, and {PHRASE} paid well"


def traces(twin):
    paths = [*twin.files_holding("orblax"), *twin.files_holding("uintessa")]
    return [path.relative_to(twin.path).as_posix() for path in paths]


@pytest.fixture
def soaked(twin):
    """The phrase is in every place that can hold text."""
    twin.learn("home is where I work", "s0")
    window = twin.talking = twin.window()
    window.exchange(SAID, f"Tell me more about {PHRASE}.")
    window.exchange(f"#remember never mention {PHRASE}")
    twin.log(f"and again {PHRASE}", "s2", "user", "--uuid", "u-1")
    sent = [
        candidate("in secret, and", facet="life_history", trait="secret_job", value="Had a secret job"),
        candidate("where I work", facet="jargon", trait="zorblax_quintessa", value="Uses a code name"),
        candidate(f"{PHRASE} paid well", action="confirm"),
        {"action": "uncertain", "facet": "goals", "value": f"May return to {PHRASE}"},
    ]
    assert window.tool("twin_propose", candidates=sent)["accepted"] == 4
    window.tool("twin_next_questions", decline=[PHRASE])
    window.tool("twin_summary", summary=f"We spoke of {PHRASE}")
    window.tool("twin_voice_check", draft=f"Greetings from {PHRASE}")
    window.tool("twin_rehearse", situation=f"Where is {PHRASE}?", draft="no idea")
    window.tool("twin_suggest", form="lesson", name="code-names", text=f"Avoid {PHRASE}")
    window.end()
    twin.chat = twin.file("chat.txt", whatsapp(f"{OWNER}: {PHRASE} called", "Tomas: who?", f"{OWNER}: nobody"))
    twin.cli("import", twin.chat)
    twin.cli("recall", PHRASE)
    (twin.path / "db" / "copies").mkdir()
    shutil.copy(twin.home.database, twin.path / "db" / "copies" / "before-migration.db")
    with (twin.path / "transcripts" / "s0.log").open("ab") as transcript:
        transcript.write(b"\x1e00000099 torn " + PHRASE.encode())
    assert {"db", "model", "transcripts"} <= {trace.split("/")[0] for trace in traces(twin)}
    return twin


def test_a_forgotten_phrase_is_nowhere_and_does_not_come_back(soaked):
    twin, log = soaked, soaked.path / "transcripts" / f"{soaked.talking.key}.log"
    before = log.read_bytes()
    assert "--yes" in twin.refusal("forget", "--text", PHRASE)
    assert traces(twin)
    assert "your backups" in twin.cli("forget", "--text", PHRASE, "--yes")
    assert traces(twin) == []
    assert [(each["trait"], each["evidence_count"]) for each in twin.observations()] == [("remote_work", 1)]

    twin.cli("import", twin.chat, twin.file("renamed.txt", whatsapp(f"{OWNER}: new word on {PHRASE}", "Wen: ok")))
    twin.log(f"and again {PHRASE}", "s2", "user", "--uuid", "u-1")
    window = twin.window()
    window.exchange("go on", f"You mentioned {PHRASE.title()}.")
    assert "forget" in window.tool("twin_summary", summary=PHRASE)
    assert not twin.propose(candidate("where I work", trait="other", value=PHRASE))[0]["accepted"]
    twin.run("session_end", "--all-stale", "--max-age", 0)
    assert twin.report("recall", "zorblax") == traces(twin) == []

    log.write_bytes(before)
    twin.finalize(twin.talking.key)
    assert PHRASE not in str(twin.texts()).lower()


def test_a_knowledge_file_is_out_of_reach_but_is_not_indexed_again(twin):
    (twin.path / "workspace" / "raw" / "note.md").write_text(f"About {PHRASE}.\n\nAbout bees.")
    twin.cli("knowledge", "search", "bees")
    twin.cli("forget", "--text", PHRASE, "--yes")
    (twin.path / "workspace" / "raw" / "other.md").write_text(f"More on {PHRASE}.")
    twin.cli("knowledge", "search", "bees")
    assert {trace.split("/")[0] for trace in traces(twin)} == {"workspace"}


def test_a_reader_blocks_the_erasure_which_says_so_and_is_completed_next_time(soaked, impatient):
    with closing(sqlite3.connect(soaked.home.database)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM messages").fetchone()
        assert "not complete" in soaked.refusal("forget", "--text", PHRASE, "--yes")
    assert "now been completed" in soaked.attempt("twin", "status").stderr
    assert traces(soaked) == []


def test_a_kill_at_any_step_damages_nothing_and_is_completed_next_time(soaked, tmp_path):
    """The process dies at its Nth rename or removal, for every N that it reaches. Writing bytecode would add some."""
    dying = (
        f"import os, sys; sys.path.insert(0, {str(SCRIPTS)!r}); left = [int(sys.argv.pop(1))]\n"
        "def count(event, _):\n"
        "    left[0] -= event in ('os.rename', 'os.remove')\n"
        "    left[0] < 0 and os._exit(9)\n"
        "from digital_twin.interfaces.cli import main; sys.addaudithook(count); sys.exit(main())"
    )
    shutil.copytree(soaked.path, tmp_path / "original")
    for step in range(100):
        shutil.rmtree(soaked.path)
        shutil.copytree(tmp_path / "original", soaked.path)
        command = [sys.executable, "-B", "-c", dying, str(step), "forget", "--text", PHRASE, "--yes"]
        code = subprocess.run(command, env=soaked.env, capture_output=True).returncode
        assert erase.complete(soaked.home)
        assert soaked.sql("PRAGMA integrity_check") == [("ok",)]
        assert soaked.sql("SELECT 1 FROM messages WHERE text = 'nobody'")
        # Until it has noted what goes, it has erased nothing.
        assert traces(soaked) == [] or (step < 3 and soaked.sql("SELECT 1 FROM messages WHERE text = ?", SAID))
        if code == 0:
            break
    assert 8 < step < 99


def test_short_text_is_forgotten_as_a_whole_word(twin):
    twin.log("my cat sleeps")
    twin.log("education matters")
    twin.cli("forget", "--text", "CAT", "--yes")
    assert twin.texts() == ["education matters"]


def test_forgetting_a_message_takes_its_echo_and_what_rested_only_on_it(twin):
    twin.learn("I stole a traffic cone in Leeds last spring")
    twin.log("So you stole a traffic cone in Leeds? Why?", role="assistant")
    twin.log("What else happened?", role="assistant")
    report = twin.report("forget", "--message", 1, "--yes")
    assert (report["erases"]["messages"], report["erases"]["observations"]) == (2, 1)
    assert (twin.texts(), twin.files_holding("traffic cone")) == (["What else happened?"], [])
    assert twin.log("a new message")["message_id"] == 4


def test_a_forgotten_observation_does_not_return_through_the_agent(twin):
    twin.cli("forget", "--observation", twin.learn("never going back to an office"), "--yes")
    assert twin.files_holding("Prefers remote") == []
    assert twin.texts() == ["never going back to an office"]
    again = [candidate("going back to", trait="renamed"), candidate("back to an office", value="Reworded")]
    assert [each["accepted"] for each in twin.propose(again)] == [False, False]


def test_a_forgotten_habit_is_not_measured_again(twin):
    rows = [{"speaker": OWNER, "text": f"so this is note number {number} of mine"} for number in range(60)]
    twin.import_rows(rows[:40])
    habit = twin.observations()[0]
    twin.cli("forget", "--observation", habit["id"], "--yes")
    twin.import_rows(rows)
    assert habit["trait"] not in [each["trait"] for each in twin.observations()]


def test_a_forgotten_session_or_source_stays_away_until_lifted(twin):
    twin.learn("never going back to an office")
    chat = twin.file("chat.txt", whatsapp(f"{OWNER}: ok", "Tomas: fine"))
    twin.cli("import", chat)
    twin.cli("forget", "--session", twin.report("sessions")[-1]["id"], "--yes")
    twin.cli("forget", "--source", chat, "--yes")
    twin.cli("import", twin.file("moved.txt", chat.read_bytes()))
    assert twin.texts() == twin.report("sessions") == twin.observations() == twin.files_holding("going back") == []
    twin.cli("forget", "--lift", "--yes")
    assert twin.report("import", chat)["own"] == 1


def test_a_forgotten_person_takes_their_correspondence_and_spares_others(twin):
    me, tomas, wen = "mira@okafor.example", "Tomas Reyes <tomas@reyes.example>", "Wen Zhao <wen@zhao.example>"
    box = mail(tomas, "From him.", "a") + mail(me, "To him.", "b", In_Reply_To="<a@mail.example>")
    box += mail(me, "To both.", "c", to=f"{tomas}, {wen}") + mail(me, "To her, tomorrow.", "d", to=wen)
    twin.cli("import", twin.file("all.mbox", box), "--me", me)
    twin.log("I fell out with Tomas Reyes")
    twin.cli("forget", "--person", "Tomas", "--yes")
    twin.cli("import", twin.file("later.mbox", box + mail(me, "Again to him.", "e")))
    assert twin.texts() == ["To both.", "To her, tomorrow."]
    assert twin.files_holding("Reyes") == twin.files_holding("tomas@") == []


def setting(twin, key):
    return json.loads(twin.sql("SELECT value FROM meta WHERE key = ?", key)[0][0])


def test_a_forgotten_name_leaves_the_other_merges_and_aliases_also_after_a_restore(twin):
    twin.cli("import", twin.file("chat.txt", whatsapp("Tomas Reyes: hello", "Wen Zhao: hey", f"{OWNER}: hi")))
    twin.cli("people", "--merge", "Tomas Reyes", "tommo", "treyes")
    twin.cli("people", "--merge", "Wen Zhao", "wen@zhao.example", "Quillon Zhao")
    twin.cli("people", "--me", "Zorblax Quintessa", "mira@okafor.example")
    backup = twin.report("backup", twin.scratch / "before.tar.gz")["path"]
    aliases = [alias for alias in setting(twin, "owner_aliases") if alias != "Zorblax Quintessa"]
    assert "mira@okafor.example" in aliases

    def check():
        assert setting(twin, "people") == [["Wen Zhao", "wen@zhao.example"]]
        assert setting(twin, "owner_aliases") == aliases
        assert traces(twin) == twin.files_holding("tommo") == twin.files_holding("Quillon") == []

    twin.cli("forget", "--person", "Tomas Reyes", "--yes")
    twin.cli("forget", "--text", "Quillon", "--yes")
    twin.cli("forget", "--text", PHRASE, "--yes")
    check()
    twin.cli("restore", backup, "--yes")
    check()


def test_the_directive_previews_and_erases_when_it_is_sent_again(twin):
    window = twin.window()
    window.exchange(SAID)
    assert "yourself" in twin.window(attended=False).say(f"#forget {PHRASE}")["reason"]
    assert "would erase 1 message" in window.say(f"#forget {PHRASE}")["reason"]
    assert traces(twin)
    assert "Erased 1 message" in window.say(f"#forget {PHRASE}")["stopReason"]
    assert traces(twin) == []


def test_the_sweep_knows_every_column_that_can_hold_peoples_text(twin):
    bookkeeping = {
        *("id", "uuid", "kind", "status", "format", "fingerprint", "name", "mode", "consent", "claim_token", "actor"),
        *("action", "at", "dimension", "facet", "specificity", "origin", "codes", "item", "predictor"),
        *("basis", "share", "owner_share"),
    }
    swept = {
        f"{table}.{column}"
        for places in (text_columns.ROWS, text_columns.FIELDS)
        for table in places
        for column in places[table]
    }
    columns = twin.sql(
        "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE c.type = 'TEXT'"
    )
    unswept = {f"{table}.{name}" for table, name in columns if name not in bookkeeping and not name.endswith("_at")}
    # A quote goes with its message, and a declined topic's key with its text.
    assert unswept - swept - set(text_columns.LIST_COLUMNS) == {"meta.key", "evidence.quote", "gaps.key"}


@pytest.mark.parametrize(
    ("text", "goes", "stays"),
    [
        ("owner", "the owner of the flat", "something else"),
        ("Tomas", "我和Tomas吵架了", "Tomasz is someone else"),
        ("김민수", "김민수는 내 친구다", "김치가 좋다"),
        ("राम", "राम मेरा दोस्त है", "मैं रोम गया था"),
        ("C++", "I write C++ all day", "vitamin C helps"),
        ("miscarriage", "my miscarriages were hard", "a carriage ride"),
        ("art show", "two Art-Shows", "the dart show"),
        ("art show", "our art show", "an art showcase"),
        ("therapist", "my therapist's bill", "the rapist was caught"),
        ("the rapist", "The Rapist", "my therapist"),
        ("Zorblax Quintessa", "#ZorblaxQuintessa", "Zorblax Quintessential"),
        ("Zoe", "Zoë rang", "Zoey rang"),
        ("José Muñoz", "JOSE MUNOZ rang", "Josefa Munoz rang"),
        ("Søren", "Soren\u02bcs boat", "a sore neck"),
        ("Anna diagnosis", "Anna\u2019s diagnosis came", "Hanna diagnosis"),
        ("Anna's diagnosis", "annas diagnosis came", "Anna came"),
        ("McDonalds", "at McDonald's", "old McDonald"),
        ("let's go", "Let's go!", "let go of it"),
        ("سرطان", "أصيب بالسرطان", "ذهبت إلى السوق"),
        ("المستشفى الكبير", "ذهبت للمستشفى الكبير", "المستشفى الصغير"),
        ("أحمد", "قلت لِأَحْمَدَ", "قلت لمحمد"),
        ("مُحَمَّد", "ومحـــمد هنا", "محمود هنا"),
        ("طلاق", "طلبت طلاقًا", "انطلاق الرحلة"),
        ("ليلى", "قلت لليلى", "ليلة سعيدة"),
        ("ريم", "سافرت وريم", "جاء كريم"),
        ("علي", "اتصلت بعلي", "وعلى الطاولة"),
        ("555-867-5309", "call 5558675309", "call 555 times"),
    ],
)
def test_text_is_found_in_any_script_and_spelling_and_nothing_else_goes(twin, text, goes, stays):
    for _ in range(2):
        twin.log(goes)
        twin.log(stays)
        if len(twin.texts()) == 2:
            twin.cli("forget", "--text", text, "--yes")
    assert twin.texts() == [stays, stays]


def test_a_held_call_is_forgotten_across_its_line_breaks(twin):
    twin.cli("hold", "send_email")
    twin.window().hook("PreToolUse", tool_name="mcp__mail__send_email", tool_input={"body": "Hi,\nQuorvex is done."})
    twin.cli("forget", "--text", "Quorvex", "--yes")
    assert twin.files_holding("Quorvex") == []


def test_a_person_whose_name_is_a_word_takes_only_their_own(twin):
    twin.cli("import", twin.file("chat.txt", whatsapp("Will: hello", f"{OWNER}: hi")))
    twin.log("Will I go back? I will not.")
    twin.cli("forget", "--person", "Will", "--yes")
    assert twin.texts() == ["Will I go back? I will not."]


def test_a_forgotten_file_name_does_not_return_with_the_file(twin):
    path = twin.file(f"{PHRASE}.txt", whatsapp(f"{OWNER}: hi", "Wen: hello"))
    twin.cli("import", path)
    twin.cli("forget", "--text", PHRASE, "--yes")
    twin.cli("import", path)
    assert (traces(twin), len(twin.texts())) == ([], 2)


def test_an_old_preview_confirms_nothing(twin):
    window = twin.window()
    window.say(f"#forget {PHRASE}")
    window.exchange(SAID)
    assert "would erase 1 message" in window.say(f"#forget {PHRASE}")["reason"]


def test_a_spoiled_note_of_an_erasure_is_made_good_from_the_fingerprints(twin):
    twin.cli("forget", "--text", PHRASE, "--yes")
    (twin.path / "db" / "erasure.json").write_text("")
    assert "now been completed" in twin.attempt("twin", "status").stderr
