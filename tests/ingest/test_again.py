"""A chat that is imported again: under another name, from another phone, or after forgetting. Everyone is invented."""

import sys
from datetime import datetime, timedelta

import pytest

from digital_twin.ingest import staging
from digital_twin.ingest.options import ImportCallbacks, Settings
from digital_twin.ingest.run import ingest
from digital_twin.sessions import messages
from digital_twin.store.database import connect
from tests.support import OWNER, candidate, whatsapp

SAID = ["is the kiln lit", "since dawn", "ok", "ok", "the scan was clear", "what a relief", "see you", "bye"]
ANDROID, IOS = "%d/%m/%Y, %H:%M - ", "[%d/%m/%Y, %H:%M:%S] "


def export(said=SAID, *, start=0, layout=ANDROID, hours=0.0, other="Tomas"):
    first = datetime(2024, 3, 14, 23, 50, 17) + timedelta(hours=hours)
    return "".join(
        f"{(first + timedelta(minutes=7 * place)).strftime(layout)}{OWNER if place % 2 else other}: {text}\n"
        for place, text in list(enumerate(said))[start:]
    )


def take(twin, name, content, *flags):
    return twin.report("import", twin.file(name, content), *flags)


def forget(twin, *what):
    twin.cli("forget", *what, "--yes")


def visible(twin):
    return [text for (text,) in twin.sql("SELECT text FROM messages WHERE NOT private ORDER BY written_at, id")]


def in_voice(twin):
    return sum(source["in_voice"] for source in twin.report("sources")["sources"])


PHONES = [{"layout": IOS}, {"hours": -5}, {"hours": 5.75, "layout": IOS}, {"hours": 9, "other": "Tom R"}]


@pytest.mark.parametrize("phone", PHONES)
def test_another_phones_export_adds_only_what_is_new(twin, phone):
    take(twin, "a.txt", export())
    forget(twin, "--message", 2)
    twin.sql("UPDATE messages SET private = 1 WHERE text = 'the scan was clear'")
    report = take(twin, "b.txt", export([*SAID, "back again"], **phone))
    assert (report["own"], report["others"], report["known"]) == (0, 1, 7)
    take(twin, "c.txt", export([*SAID, "back again", "hello"]))
    assert visible(twin) == ["is the kiln lit", "ok", "ok", "what a relief", "see you", "bye", "back again", "hello"]
    assert len(twin.report("sessions")) == 1


@pytest.mark.parametrize("phone", PHONES)
@pytest.mark.parametrize("kind", ["--source", "--session"])
def test_a_chat_forgotten_whole_does_not_return_from_another_phone(twin, phone, kind):
    take(twin, "a.txt", export())
    forget(twin, kind, 1 if kind == "--source" else "whatsapp-1")
    take(twin, "b.txt", export([*SAID, "back again"], **phone))
    assert twin.texts() == ["back again"]


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_message_that_an_earlier_release_redacted_differently_is_known(twin, monkeypatch, is_forgotten):
    said = [*SAID, "I changed my password to Tr0ub4dor&3x", "my secret: short naps"]
    with monkeypatch.context() as earlier:
        earlier.setattr(staging, "sanitize", lambda text: text.replace("short", "[REDACTED:password]"))
        take(twin, "a.txt", export(said))
    if is_forgotten:
        forget(twin, "--message", 9)
    report = take(twin, "b.txt", export(said))
    assert (report["own"], report["others"], len(twin.texts())) == (0, 0, 10 - is_forgotten)


def test_zones_may_change_their_clocks_on_different_days(twin):
    take(twin, "a.txt", export())
    take(twin, "b.txt", export(SAID[:6], hours=-5) + export(start=6, hours=-4))
    assert twin.texts() == SAID


def test_the_same_words_on_another_day_or_to_someone_else_are_new(twin):
    take(twin, "a.txt", export())
    assert take(twin, "b.txt", export(hours=24))["known"] == 0
    to_ann = [text if place % 2 else f"ann's {place}" for place, text in enumerate(SAID)]
    assert take(twin, "c.txt", export(to_ann, hours=1, other="Ann"))["known"] == 0


def test_a_file_replaced_by_another_chat_is_another_conversation(twin):
    for other in ("Tomas", "Ann", "Ann"):
        take(twin, "_chat.txt", whatsapp(f"{other}: I am {other}", f"{OWNER}: hello {other}"))
    assert (len(twin.report("sessions")), len(twin.texts())) == (2, 4)


def test_a_conversation_is_shown_in_order_of_time(twin):
    take(twin, "late.txt", export(start=4))
    take(twin, "whole.txt", export())
    with connect(twin.home) as db:
        assert [each["text"] for each in messages.page_of_session(db, 1, 5, 0)] == SAID[:5]
        assert (
            messages.just_before(
                db,
                1,
            )["text"]
            == "ok"
        )
    around = twin.report("recall", "--around", 1)["messages"]
    assert [each["text"] for each in around if each["text"] in SAID[1:6]] == SAID[1:6]


@pytest.mark.parametrize("name", ["a.txt", "renamed.txt"])
def test_importing_again_as_private_hides_what_is_stored_and_what_rests_on_it(twin, name):
    take(twin, "a.txt", export())
    twin.log("a note")
    twin.propose(candidate("what a relief", value="Was relieved by a scan"))
    twin.finalize()
    assert take(twin, name, export(), "--private", "--dry-run")["made_private"] == 8
    assert "8  made private" in twin.cli("import", twin.file(name, export()), "--private")
    take(twin, "later.txt", export([*SAID, "more of it"]))
    assert visible(twin) == ["a note"]
    assert [path for path in twin.files_holding("relieved") if "model" in path.parts] == []


def test_importing_a_short_export_as_private_hides_what_a_longer_one_added(twin):
    take(twin, "a.txt", export())
    take(twin, "longer.txt", export([*SAID, "more of it"]))
    assert take(twin, "a.txt", export(), "--private")["made_private"] == 9
    assert visible(twin) == []


@pytest.mark.parametrize("flags", [[("--no-voice",), (), ()], [(), ("--no-voice",), ()]])
def test_a_chat_stays_out_of_the_voice_under_any_name(twin, flags):
    for name, said, given in zip("abc", (SAID, SAID, [*SAID, "more", "and more"]), flags):
        take(twin, f"{name}.txt", export(said), *given)
    assert in_voice(twin) == 0
    twin.cli("sources", 3, "--voice", "on")
    assert in_voice(twin) == 5
    twin.cli("sources", 1, "--voice", "off")
    assert in_voice(twin) == 0


@pytest.mark.parametrize("other", ["Tomas", "Tomas Reyes"])
def test_a_later_export_brings_back_neither_side_of_a_forgotten_persons_chat(twin, other):
    take(twin, "a.txt", export(other=other))
    forget(twin, "--person", other)
    take(twin, "b.txt", export([*SAID, "new of his", "new of mine"], other=other))
    take(twin, f"WhatsApp Chat with {other}.txt", whatsapp(f"{OWNER}: are you there", day=20))
    take(twin, "group.txt", whatsapp(f"{other}: hello", "Ann: hello all", f"{OWNER}: hello Ann", day=21))
    assert twin.texts() == ["hello all", "hello Ann"]


@pytest.mark.parametrize("hours", [0, -5])
def test_a_forgotten_person_is_known_under_a_new_name(twin, hours):
    take(twin, "a.txt", export())
    forget(twin, "--person", "Tomas")
    take(twin, "b.txt", export([*SAID, "new of his", "new of mine"], other="+44 7700 900123", hours=hours))
    assert twin.texts() == []


class Meanwhile(ImportCallbacks):
    """Does something once, between two of an import's transactions."""

    def __init__(self, stage, act):
        self.stage, self.acts = stage, [act]

    def progress(self, stage, records):
        if stage == self.stage and self.acts:
            self.acts.pop()()


def forget_during_an_import(twin, *what):
    """Windows cannot delete the import's scratch file yet, and leaves the end of the erasure to the next command."""
    if sys.platform == "win32":
        assert "the next twin command or session completes it" in twin.refusal("forget", *what, "--yes")
    else:
        forget(twin, *what)


def import_long_chat(twin, stage, act):
    path = twin.file("long.txt", export([f"{'blue heron' if n % 100 == 0 else 'note'} {n}" for n in range(1200)]))
    return ingest(twin.home, [str(path)], Settings(), Meanwhile(stage, act))


@pytest.mark.parametrize("stage", ["read", "stored"])
def test_an_import_under_way_stores_nothing_that_was_forgotten_meanwhile(twin, stage):
    twin.log("I saw a blue heron")
    import_long_chat(twin, stage, lambda: forget_during_an_import(twin, "--text", "blue heron"))
    assert (len(twin.texts()), twin.files_holding("blue heron")) == (1188, [])


@pytest.mark.parametrize("what", [("--source", 1), ("--session", "whatsapp-1"), ("--person", "Tomas")])
def test_an_import_does_not_go_on_with_a_chat_that_was_forgotten_meanwhile(twin, what):
    import_long_chat(twin, "stored", lambda: forget_during_an_import(twin, *what))
    assert twin.texts() == []


def test_an_interrupted_import_leaves_no_scratch_file(twin):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_long_chat(twin, "stored", interrupt)
    assert list((twin.path / "db").glob(".*.tmp")) == []


def test_an_import_overtaken_by_a_restore_is_stored_whole(twin):
    archive = twin.scratch / "backup.zip"
    twin.cli("backup", archive)
    report = import_long_chat(twin, "stored", lambda: twin.cli("restore", archive, "--yes"))
    assert (report.own, report.others, len(twin.texts())) == (600, 600, 1200)
