"""`twin refresh` mends homes that the first importers filled. Everyone here is invented."""

import pytest

from digital_twin.ingest.mending import mender
from digital_twin.ingest.mending.changes import Changes
from digital_twin.ingest.staging import short_hash
from digital_twin.sessions import imported, sources
from digital_twin.store.database import connect, writing
from tests.support import candidate, mail

ADDRESS = "mira@okafor.example"
MIRA = f"Mira Okafor <{ADDRESS}>"
TOMAS = "Tomas Reyes <tomas@reyes.example>"
MINE = "I would rather fire the kiln slowly than lose another shelf of bowls."
HIS = "I always glaze on Sundays, because the studio is quiet then."
HEADERS = "Tomas Reyes\n03/13/2024 09:12 AM\nTo: Mira Okafor\ncc:"
REPLY = f"{MINE}\n\n{HEADERS}\nSubject: Kiln\n\n{HIS}"
TALK = [f"Tomas Reyes: {HIS}", f"Mira Okafor: {MINE}", "Tomas Reyes: Shall we load it?", "Mira Okafor: Yes, at ten."]
TALK += ["Tomas Reyes: Who brings the cones?", "Mira Okafor: I have a box left."]


def store(twin, path, conversations, **options):
    """Store a source as the first release did. Each message has a conversation's key before it."""
    with connect(twin.home) as db, writing(db):
        source_id = sources.remember(db, str(path), "mail", {"me": [ADDRESS], **options})
        for key, message in conversations:
            imported.insert(db, source_id, key, "Kiln", [message])
        sources.set_option(db, source_id, "read_by", 1)
    return path


def old_mailbox(twin, bodies, **options):
    """Mails of the owner's by id, each with its day and body, stored whole."""
    path = twin.file("sent.mbox", "".join(mail(MIRA, body, name, day=day) for name, (day, body) in bodies.items()))
    stored = []
    for name, (day, body) in bodies.items():
        uid, time = f"{name}@mail.example", f"2024-03-{day}T10:00:00Z"
        message = imported.Message(f"mail:{uid}", uid, "mail", MIRA, f'["{TOMAS}"]', "Kiln", body, time, 1, 1, 0)
        stored.append((f"mail:{uid}", message))
    return store(twin, path, stored, **options)


def old_note(twin, paragraphs, name="call.txt", speaker="owner", front=""):
    path = twin.file(name, front + "\n\n".join(paragraphs))
    format_name = "markdown" if name.endswith(".md") else "plain_text"
    key = f"{format_name}:{short_hash(path.as_posix(), 16)}"
    stored = []
    for text in paragraphs:
        uuid = f"#{short_hash(f'{format_name} {speaker} None {text}', 8)}:{short_hash(key, 5)}.1"
        stored.append((key, imported.Message(uuid, None, "prose", speaker, None, "call", text, None, 1, 1, 0)))
    return store(twin, path, stored, me=[])


def claim(twin, quote, trait, message_id, *, finalize=True):
    twin.log("Let us study my mail.", trait)
    [result] = twin.propose(candidate(quote, trait=trait, value=f"Holds {trait}", message_ids=[message_id]), trait)
    if finalize:
        twin.finalize(trait)
    return result["observation_id"]


def own_mail(twin):
    return twin.sql("SELECT id, text FROM messages WHERE own AND kind = 'mail'")


def anywhere(twin, words):
    return [text for text in twin.texts() if words in text]


@pytest.mark.parametrize("is_gone", [False, True])
def test_history_is_cut_and_repeats_are_folded_and_evidence_follows(twin, is_gone):
    path = old_mailbox(twin, {"a": (14, REPLY), "b": (14, REPLY)})
    holds = claim(twin, "fire the kiln slowly", "patience", 2)
    claim(twin, "always glaze on Sundays", "sundays", 1)
    claim(twin, "the studio is quiet", "quiet", 1, finalize=False)
    waiting = claim(twin, "another shelf of bowls", "bowls", 2, finalize=False)
    if is_gone:
        path.unlink()
    assert "twin refresh" in twin.cli("status")
    assert twin.report("refresh", "--dry-run")["mended"]["folded"] == 1
    assert len(own_mail(twin)) == 2

    report = twin.report("refresh")
    assert own_mail(twin) == [(1, MINE)]
    assert report["mended"]["observations_removed"] == 1
    assert bool(report["unmended"]) == is_gone
    assert twin.sql("SELECT observation_id FROM candidates WHERE status = 'pending'") == [(waiting,)]
    twin.finalize("bowls")
    assert twin.sql("SELECT observation_id, message_id FROM evidence ORDER BY 1") == [(holds, 1), (waiting, 1)]
    assert not twin.sql("SELECT 1 FROM sessions WHERE summary LIKE '%sundays%'")
    assert "twin refresh" not in twin.cli("status")
    assert "Nothing new" in twin.cli("refresh")


def test_the_index_follows(twin):
    old_mailbox(twin, {"a": (14, REPLY)}).unlink()
    assert "kiln" in twin.cli("recall", "Sundays")
    twin.cli("refresh")
    assert "kiln" not in twin.cli("recall", "Sundays")


def test_a_run_of_headers_that_was_cut_short_goes_without_the_file(twin):
    old_mailbox(twin, {"a": (14, f"{MINE}\n\n{HEADERS}")}).unlink()
    twin.cli("refresh")
    assert own_mail(twin) == [(1, MINE)]


def test_a_file_that_comes_back_mends_the_rest(twin):
    path = old_mailbox(twin, {"a": (14, MINE), "b": (15, "I am away until Monday.")})
    path.unlink()
    assert "2 messages could be checked only from the stored text" in twin.attempt("twin", "refresh").stderr
    path.write_text(mail(MIRA, "I am away until Monday.", "b", day=15, Auto_Submitted="auto-replied"))
    twin.attempt("twin", "refresh")
    assert own_mail(twin) == [(1, MINE)]


def test_verdicts_stand_without_their_quotes(twin):
    old_mailbox(twin, {"a": (14, REPLY)})
    confirmed, edited, rejected = (claim(twin, "always glaze on Sundays", trait, 1) for trait in ("aa", "bb", "cc"))
    twin.cli("review", confirmed, "--confirm")
    twin.cli("review", edited, "--edit", "Glazes at weekends")
    twin.cli("review", rejected, "--reject")
    twin.cli("refresh")
    assert {each["value"] for each in twin.observations()} == {"Holds aa", "Glazes at weekends"}
    assert twin.sql("SELECT status FROM observations WHERE id = ?", rejected) == [("rejected",)]
    assert not twin.sql("SELECT 1 FROM evidence WHERE kind = 'quote'")


def test_what_was_private_stays_so_in_its_copy_and_its_history(twin):
    old_mailbox(twin, {"a": (14, REPLY), "b": (14, REPLY)})
    twin.cli("review", claim(twin, "fire the kiln slowly", "patience", 2), "--private")
    twin.cli("refresh")
    assert twin.sql("SELECT text, private FROM messages WHERE kind = 'mail' ORDER BY id") == [(MINE, 1), (HIS, 1)]


def test_voice_choices_stay(twin):
    old_mailbox(twin, {"a": (14, REPLY), "b": (14, REPLY)})
    twin.cli("sources", 1, "--voice", "off")
    twin.cli("refresh")
    assert [(each["own"], each["in_voice"]) for each in twin.report("sources")["sources"]] == [(1, 0)]


@pytest.mark.parametrize("original", ["a", None])
def test_a_forgotten_mail_does_not_return_as_a_copy_or_a_quotation(twin, original):
    path = old_mailbox(twin, {"a": (14, REPLY)})
    twin.cli("forget", "--message", 1, "--yes")
    follow_up = f"Did you see this?\n\n-----Original Message-----\nFrom: {MIRA}\nSubject: Kiln\n\n{MINE}"
    mails = [mail(MIRA, follow_up, "c", day=16), mail(MIRA, REPLY, "b")]
    path.write_text("".join(mails) + (mail(MIRA, REPLY, original) if original else ""))
    twin.cli("refresh")
    assert twin.texts() == ["Did you see this?"]
    twin.cli("import", twin.file("later.mbox", mail(MIRA, follow_up, "d", day=17) + mail(MIRA, MINE, "e")))
    assert not anywhere(twin, "kiln slowly")


def test_mail_stays_when_the_owner_is_no_longer_found_in_it(twin):
    old_mailbox(twin, {"a": (14, MINE)}, me=["nobody@else.example"])
    twin.attempt("twin", "refresh")
    assert own_mail(twin) == [(1, MINE)]


def test_a_transcript_is_no_longer_the_owners_prose(twin):
    old_note(twin, TALK)
    claim(twin, "always glaze on Sundays", "sundays", 1)
    twin.cli("forget", "--message", 3, "--yes")
    twin.cli("refresh")
    assert not twin.sql("SELECT 1 FROM messages WHERE kind = 'prose'")
    assert not twin.observations()
    assert not anywhere(twin, "Shall we load")


def test_a_paragraph_that_was_edited_away_stays(twin):
    path = old_note(twin, [MINE, "Buy clay."], "note.md")
    path.write_text(MINE.replace("bowls", "cups"))
    twin.cli("refresh")
    assert twin.texts("--own") == [MINE, "Buy clay.", MINE.replace("bowls", "cups")]


def test_a_document_that_the_owner_vouched_for_stays_theirs(twin):
    old_note(twin, [MINE], "essay.md", speaker="M. Potter", front="---\nauthor: M. Potter\n---\n")
    twin.cli("refresh")
    assert twin.texts("--own") == [MINE]


def test_an_interrupted_mending_loses_nothing_and_stays_due(twin, monkeypatch):
    old_mailbox(twin, {"a": (14, REPLY), "b": (14, REPLY)})
    holds = claim(twin, "fire the kiln slowly", "patience", 2)
    make = Changes.make

    def make_until_the_second(changes, db, message_ids, mended):
        make(changes, db, message_ids, mended)
        if message_ids == [2]:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(mender, "_CHANGES_PER_TRANSACTION", 1)
        patch.setattr(Changes, "make", make_until_the_second)
        assert twin.attempt("twin", "refresh").returncode
    assert twin.report("status")["sources_to_mend"] == 1
    assert own_mail(twin) == [(1, MINE), (2, REPLY)]
    twin.cli("refresh")
    assert own_mail(twin) == [(1, MINE)]
    assert twin.sql("SELECT observation_id, message_id FROM evidence") == [(holds, 1)]


def test_a_new_import_needs_no_mending(twin):
    twin.cli("import", twin.file("note.md", MINE))
    assert twin.report("status")["sources_to_mend"] == 0
