import json
import subprocess

import pytest

from digital_twin.text import size
from tests.recall.seeding import apart, chat, message
from tests.support import OWNER, mail


def texts(listed):
    return [each["text"] for each in listed]


def test_the_command_prints_hits_for_people_and_as_json(twin):
    apart(twin, "a red kayak \x1b[2J", message("kayak plans", kind="prose"), message("kayak debt", private=True))
    printed = twin.cli("recall", "red", "kayak")
    assert "a red kayak" in printed
    assert "\x1b" not in printed
    assert texts(twin.report("recall", "kayak", "--kind", "document")) == ["kayak plans"]
    assert texts(twin.report("recall", "debt", "--private")) == ["kayak debt"]
    assert "Nothing found" in twin.cli("recall", "debt")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["-k", "0"], "from 1"),
        (["--kind", "mial"], "mail"),
        (["--around", "9"], "no message"),
        (["x", "--batch"], "one"),
    ],
)
def test_the_command_names_what_is_wrong(twin, arguments, named):
    assert named in twin.refusal("recall", *arguments)


def test_a_batch_is_answered_line_by_line_as_it_comes(twin):
    apart(twin, "kayak\u2028trip", "canoe")
    command = twin.command("twin", "recall", "--batch")
    with subprocess.Popen(command, env=twin.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for query, expected in (("kayak", ["kayak\u2028trip"]), ("\ud83d", []), ("canoe", ["canoe"])):
            print(json.dumps(query), file=process.stdin, flush=True)
            assert texts(json.loads(process.stdout.readline())) == expected


@pytest.mark.parametrize("line", [b"kayak", b"7", b'"\xff"', pytest.param(b"[" * 100_000, id="nested")])
def test_a_bad_line_ends_a_batch_and_is_named(twin, line):
    done = twin.attempt("twin", "recall", "--batch", stdin=b'"fine"\n' + line)
    assert (done.returncode, done.stdout) == (1, "[]\n")
    assert "Line 2" in done.stderr


def test_a_hit_expands_to_its_conversation_and_observations_but_not_to_what_is_private(twin):
    twin.log("How do you like to work?", role="assistant")
    secret = twin.log("my biopsy")["message_id"]
    twin.sql("UPDATE messages SET private = 1 WHERE id = ?", secret)
    twin.learn("never going back to an office")
    expanded = twin.tool("twin_recall", around=secret + 1)
    assert texts(expanded["messages"]) == ["How do you like to work?", "never going back to an office"]
    assert texts(expanded["observations"]) == ["Prefers remote work"]
    assert "private" in twin.tool("twin_recall", around=secret)
    assert len(twin.report("recall", "--around", secret, "--private")["messages"]) == 3


def test_the_agent_reads_private_items_only_after_reveal(twin):
    chat(twin, message("Asthma", kind="health", private=True))
    window = twin.window()
    assert window.tool("twin_recall", query="my health records") == {"hits": []}
    window.say("#reveal")
    assert texts(window.tool("twin_recall", query="my health records")["hits"]) == ["Asthma"]


def test_the_agents_reply_is_bounded_and_keeps_the_matching_words(twin):
    ids = chat(twin, *["padding " * 2000 + "the red kayak " + "padding " * 2000] * 30)
    for arguments, key in (({"k": 8}, "hits"), ({"k": 20}, "hits"), ({"around": ids[15]}, "messages")):
        reply = twin.tool("twin_recall", query="kayak", **arguments)
        assert size(reply) <= 6000
        assert len(reply[key]) >= 8
        assert all("kayak" in text for text in texts(reply[key]))


@pytest.mark.parametrize("days", [{"since": "last week"}, {"since": "2024-02-01", "until": "2024-01-01"}])
def test_the_agent_is_told_of_bad_days(twin, days):
    assert "since" in twin.tool("twin_recall", **days)


def test_what_guests_said_takes_no_place_among_the_agents_hits(twin):
    apart(twin, "my old kayak is in the shed", *(message(f"kayak {n}", kind="guest") for n in range(5)))
    assert texts(twin.tool("twin_recall", query="kayak", k=2)["hits"]) == ["my old kayak is in the shed"]
    assert len(twin.tool("twin_recall", query="kayak", kind="guest")["hits"]) == 5


def test_a_mail_found_by_its_subject_shows_that_subject(twin):
    mailbox = twin.file("sent.mbox", mail(f"{OWNER} <mira@pots.example>", "See you at ten.", "a", Subject="Kayak trip"))
    twin.cli("import", mailbox, "--me", "mira@pots.example")
    assert "Subject: Kayak trip\n       See you at ten." in twin.cli("recall", "kayak")
