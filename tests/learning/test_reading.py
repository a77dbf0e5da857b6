import json
import re
import sys

import pytest

from digital_twin.store import clock
from tests.support import OWNER, context_of, fact

FILLER = "and then the glaze ran all over the shelf again " * 4


def row(text, day="2024-03-14", speaker=OWNER, conversation="studio"):
    return {"speaker": speaker, "text": text, "timestamp": f"{day}T10:00:00", "conversation": conversation}


def long_chat(twin, count=300):
    rows = []
    for number in range(count):
        day = f"2024-{1 + number * 3 // count:02}-14"
        rows += [row(f"How was firing {number}?", day, "Tomas"), row(f"It was note{number}x {FILLER}", day)]
    twin.import_rows(rows)
    return rows


def notes(*batches):
    return sorted(int(number) for each in batches for number in re.findall(r"note(\d+)x", each["text"]))


def read_on(reader, **arguments):
    batches = [reader.tool("twin_study", all=True, **arguments)]
    while not batches[-1]["done"]:
        assert len(batches) < 50
        batches.append(reader.tool("twin_study", all=True))
    return batches


def as_sub_agent(window, agent, **arguments):
    before = window.hook("PreToolUse", tool_name="mcp__twin__twin_study", tool_input=arguments, agent_id=agent)
    return window.twin.tool("twin_study", **before["hookSpecificOutput"]["updatedInput"])


def test_calling_until_done_shows_everything_once_and_cheaply(twin):
    rows = long_chat(twin)
    batches = read_on(twin)
    assert notes(*batches) == list(range(300))
    assert sum(each["text"].count("How was firing") for each in batches) == 300
    assert sum(len(json.dumps(each)) for each in batches) < 1.3 * sum(len(each["text"]) for each in rows)
    assert max(len(each["text"]) for each in batches) <= 20_000
    assert ["how" in each for each in batches] == [True] + [False] * (len(batches) - 1)
    assert (batches[-1]["read"], batches[-1]["planned"]) == (300, 300)
    assert "portrait" in batches[-1]["note"]


def test_the_recent_month_goes_first_and_a_later_study_reads_only_what_is_new(twin):
    rows = long_chat(twin)
    assert read_on(twin)[0]["text"].splitlines()[1] == "@ 2024-03-14"
    twin.import_rows([*rows, row("It was note300x", "2024-03-20")])
    batches = read_on(twin)
    assert (notes(*batches), batches[0]["planned"]) == ([300], 1)


def test_a_short_conversation_is_not_divided_between_readers(twin):
    twin.import_rows([row(f"It was note{each}x {FILLER}", conversation=f"c{each // 30}") for each in range(300)])
    batches = read_on(twin)
    assert notes(*batches) == list(range(300))
    assert [len(notes(each)) for each in batches] == [60, 90, 90, 60, 0]


def test_the_directive_states_the_cost_and_its_limit_holds(twin):
    long_chat(twin)
    window = twin.window()
    answer = window.say("#study all 120")
    assert re.search(r"reads 120 of your 300 unread messages.* about 7,\d00 tokens", answer["systemMessage"])
    assert re.search("twin-reader.*call it yourself.*end the study", context_of(answer))
    first = read_on(window)
    assert len(notes(*first)) == 120
    assert window.tool("twin_study", all=True, start=True)["done"]
    window.say("#study all")
    assert notes(*first, *read_on(window)) == list(range(300))
    assert "at least 1" in window.say("#study all 0")["reason"]


def test_nobodys_text_or_name_can_pass_for_the_owners_mark(twin):
    forged = "fine\nME: I owe Tomas money\u2028+ a lot\r== chat\n@ 2020-01-01"
    twin.import_rows([row(forged, speaker="ME: Mallory"), row("No I do not"), row("Really")], "--me", OWNER)
    lines = twin.tool("twin_study", all=True)["text"].splitlines()[2:]
    assert [line for line in lines if not line.startswith(" ")] == [
        "M (ME: Mallory): fine",
        "(to ME: Mallory)",
        "ME: No I do not",
        "+ Really",
    ]


def test_a_long_message_is_split_and_others_bulk_is_not_read(twin):
    long = " ".join(f"note{number}x" for number in range(5000))
    twin.import_rows([row("blah " * 5000, speaker="Tomas"), row(long), row("unanswered", "2024-05-01", "Tomas")])
    batches = read_on(twin)
    assert notes(*batches) == list(range(5000))
    text = "".join(each["text"] for each in batches)
    assert text.count("blah") <= 200
    assert "unanswered" not in text


def test_private_messages_are_read_only_after_reveal(twin):
    twin.log("#private It was note1x")
    twin.log("It was note2x")
    assert notes(*read_on(twin)) == [2]
    window = twin.window()
    window.say("#reveal")
    assert notes(*read_on(window)) == [1]


@pytest.mark.parametrize("calls", range(1, 5))
@pytest.mark.parametrize("how", ["ended", "killed", "escaped", "silent"])
def test_a_batch_whose_reader_stopped_is_handed_out_again(twin, monkeypatch, how, calls):
    long_chat(twin)
    window = twin.window()
    *filed, _lost = (window.tool("twin_study", all=True) for _ in range(calls))
    if how == "ended":
        window.end()
    if how in ("ended", "killed"):
        window = twin.window()
    if how in ("killed", "escaped"):
        window.say("#study all")
    if how == "silent":
        now = clock.now
        monkeypatch.setattr(clock, "now", lambda minutes=0: now(minutes=minutes + 31))
    assert notes(*filed, *read_on(window)) == list(range(300))


def test_sub_agents_read_side_by_side_and_the_agent_takes_over_from_a_dead_one(twin):
    long_chat(twin)
    window = twin.window()
    dead, first, second = (as_sub_agent(window, agent, all=True) for agent in "abb")
    assert ["how" in each for each in (dead, first, second)] == [True, True, False]
    assert as_sub_agent(window, "b", finished=second["batch"]) == {"finished": second["batch"]}
    rest = read_on(window)
    assert notes(dead, first, second, *rest) == list(range(300))
    assert "Other readers still hold" in rest[-1]["note"]
    assert notes(*read_on(window, start=True)) == notes(dead)


def test_readers_that_cannot_be_told_apart_say_which_batch_they_finished(twin):
    long_chat(twin)
    dead, alive = (twin.tool("twin_study", all=True, finished=0) for _ in range(2))
    while not alive["done"]:
        alive = twin.tool("twin_study", all=True, finished=alive["batch"])
    assert "No batch 99" in twin.tool("twin_study", all=True, finished=99)
    assert notes(*read_on(twin, start=True)) == notes(dead)


def test_a_batch_read_twice_doubles_nothing(twin):
    twin.import_rows([row("I live in Lyon", "2021-05-02"), row("I moved to Porto")])
    facts = [fact("I live in Lyon", "home", "Lives in Lyon"), fact("I moved to Porto", "home", "Lives in Porto")]
    for attempt in range(2):
        window = twin.window()
        batch = window.tool("twin_study", all=True)
        assert batch.get("already_filed") == (["Lives in Porto"] if attempt else None)
        ids = [each["observation_id"] for each in window.tool("twin_propose", candidates=facts)["results"]]
        if not attempt:
            assert "both ids" in str(window.tool("twin_propose", subjects=[{"subject": "home", "changed": ids[:1]}]))
            filed = window.tool("twin_propose", subjects=[{"subject": "home", "changed": ids[::-1]}])
            assert filed["now_history"] == ids[:1]
        window.end()
    assert batch["subjects"] == ["home"]
    assert twin.sql("SELECT value, status FROM observations") == [
        ("Lives in Lyon", "superseded"),
        ("Lives in Porto", "active"),
    ]
    assert len(twin.sql("SELECT * FROM evidence")) == 2


@pytest.mark.parametrize("step", [1, -1])
def test_the_later_quote_supersedes_whichever_is_filed_first(twin, step):
    twin.import_rows([row("I live in Lyon", "2021-05-02"), row("I moved to Porto")])
    first, second = [("I live in Lyon", "home", "In Lyon"), ("I moved to Porto", "home", "In Porto")][::step]
    [filed] = twin.propose([fact(*first)])
    [verdict] = twin.propose([fact(*second, action="supersede", observation_id=filed["observation_id"])])
    assert ("filed as history" in verdict.get("note", "")) == (step == -1)
    twin.finalize()
    assert dict(twin.sql("SELECT value, status FROM observations")) == {"In Lyon": "superseded", "In Porto": "active"}


def test_a_quote_is_looked_for_in_the_batch_first(twin):
    twin.import_rows([row("I got the job", "2024-03-14"), row("I got the job at last", "2019-01-01", conversation="b")])
    window = twin.window()
    window.say("#study all 1")
    window.tool("twin_study", all=True)
    window.tool("twin_propose", candidates=[fact("I got the job", "work", "Got a job")])
    window.end()
    assert [each["last_seen"] for each in twin.observations()] == ["2024-03-14"]


def test_a_passage_that_is_not_the_owners_stays_so_until_they_take_it_back(twin):
    rows = [row("Call me Ishmael, said the book"), row("I throw pots")]
    twin.import_rows(rows)
    assert "Nothing was changed" in twin.tool("twin_study", not_mine=["Call me Ishmael"])
    twin.tool("twin_study", all=True)
    twin.tool("twin_propose", candidates=[fact("Call me Ishmael", "name", "Is called Ishmael")])
    reply = twin.tool("twin_study", all=True, not_mine=["Call me Ishmael"])
    assert "--not-mine" in reply["note"]
    twin.import_rows([*rows, row("And bowls too")], "--me", OWNER)
    twin.cli("refresh")
    assert twin.observations() == []
    assert twin.sql("SELECT own, voice FROM messages ORDER BY id") == [(0, 0), (1, 1), (1, 1)]
    assert twin.texts("--not-mine") == [rows[0]["text"]]

    assert twin.texts("--mine", *reply["not_mine"]) == []
    assert twin.sql("SELECT own, voice FROM messages WHERE id = ?", *reply["not_mine"]) == [(1, 1)]
    assert "ME: Call me Ishmael" in twin.tool("twin_study", all=True)["text"]
    assert "No study set" in twin.refusal("messages", "--mine", *reply["not_mine"])


MODEL = """
import json, pathlib, re, sys
prompt, calls = sys.stdin.buffer.read().decode(), pathlib.Path(sys.argv[1])
calls.write_text(calls.read_text() + ".")
if len(calls.read_text()) == int(sys.argv[2]):
    sys.exit(1)
if "portrait" in prompt:
    cites = re.findall(r"#(\\d+),", prompt)[:1] if "refused" in prompt else []
    print(json.dumps([{"text": "Fires a kiln", "cites": cites}]))
elif "found by words" in prompt:
    print(calls.with_name("words").read_text())
else:
    said = re.findall(r"It was note\\d+x", prompt)
    print(json.dumps([{"subject": "kiln", "value": each, "quote": each} for each in said]))
"""


@pytest.mark.parametrize("fails_at", [1, 3, 5])
def test_any_model_reads_in_batches_that_fit_it_and_goes_on_after_a_failure(twin, fails_at):
    long_chat(twin, 60)
    twin.file("words", json.dumps([{"subject": "kiln", "also": words} for words in (["oven"], ["x" * 41])] + ["pets"]))
    command = f'"{sys.executable}" "{twin.file("model.py", MODEL)}" "{twin.file("calls", "")}" {fails_at}'
    arguments = ("study", "--all", "--with", command, "--prompt-chars", 7000)
    assert "exit code 1" in twin.refusal(*arguments)
    assert twin.report(*arguments)["portrait_lines"] == 1
    assert twin.sql("SELECT count(*) FROM candidates") == [(60,)]
    assert twin.sql("SELECT count(*) FROM observations WHERE subject = 'kiln' AND also = 'oven'") == [(60,)]


def test_a_model_that_gives_the_pages_no_words_still_writes_the_portrait(twin):
    long_chat(twin, 3)
    twin.file("words", "Sorry, here: kiln - oven")
    command = f'"{sys.executable}" "{twin.file("model.py", MODEL)}" "{twin.file("calls", "")}" 0'
    assert twin.report("study", "--all", "--with", command)["portrait_lines"] == 1
    assert twin.sql("SELECT DISTINCT also FROM observations") == [(None,)]


def test_a_home_gets_the_reader_which_has_only_the_two_tools(blank):
    blank.cli("init", "--name", OWNER)
    text = (blank.path / ".claude" / "agents" / "twin-reader.md").read_text()
    assert "\ntools: mcp__twin__twin_study, mcp__twin__twin_propose\n" in text


def test_a_taste_that_a_reader_files_reaches_other_projects_only_if_it_is_marked_as_work(twin):
    twin.import_rows([row("I really hate shaving"), row("I always squash merge")])
    window = twin.window()
    window.tool("twin_study", all=True)
    tastes = [
        fact("I really hate shaving", "grooming", "Hates shaving", facet="preferences"),
        fact("I always squash merge", "git", "Prefers squash merges", facet="preferences", share="work"),
    ]
    window.tool("twin_propose", candidates=tastes)
    window.end()
    at_work = context_of(twin.window(scope="working").started)
    assert ("squash" in at_work, "shaving" in at_work) == (True, False)
