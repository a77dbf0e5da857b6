import io
import json
import os
import subprocess
import time
import zipfile

import pytest

from tests.support import OWNER, candidate, mail, whatsapp

CHAT = [f"{OWNER}: the kiln is lit", "Tomas: good luck", f"{OWNER}: thank you", "Tomas: any time"]
ME = "Mira <mira@okafor.example>"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_the_report_counts_own_others_and_skipped(twin):
    report = twin.report("import", twin.file("chat.txt", whatsapp(*CHAT, "Tomas: <Media omitted>")))
    assert (report["own"], report["others"], sum(report["skipped"].values())) == (2, 2, 1)
    assert twin.sql("SELECT DISTINCT recipients FROM messages WHERE own") == [('["Tomas"]',)]


def test_a_later_export_under_another_name_adds_only_what_is_new(twin):
    twin.cli("import", twin.file("old.txt", whatsapp(*CHAT)))
    later = "".join(whatsapp(*CHAT, f"{OWNER}: it cracked", "Wen: hello all").splitlines(keepends=True)[2:])
    report = twin.report("import", twin.file("elsewhere/new (1).txt", later))
    assert (report["own"], report["others"], report["known"]) == (1, 1, 2)
    assert len(twin.report("sessions")) == 1


def test_the_same_words_twice_or_to_two_people_are_two_messages(twin):
    for name in ("Tomas", "Wen"):
        greeting = whatsapp(f"{OWNER}: happy new year")
        twin.file(f"chats/{name}.txt", greeting * 2 + whatsapp(f"{name}: and you", day=15))
    assert twin.report("import", twin.scratch / "chats")["own"] == 4
    assert twin.report("import", twin.scratch / "chats")["known"] == 6


def test_an_unknown_owner_is_refused_with_the_speakers_and_the_flag(twin):
    path = twin.file("chat.txt", whatsapp("Mimi: the kiln is lit", "Tomas: good luck"))
    refusal = twin.refusal("import", path)
    assert all(part in refusal for part in ("--me", "Mimi", "Tomas"))
    assert twin.texts() == []
    twin.cli("import", path, "--me", "mimi")
    assert twin.report("import", twin.file("other.txt", whatsapp("Mimi: hello Wen", "Wen: hi", day=20)))["own"] == 1


@pytest.mark.posix("a pseudo-terminal")
def test_at_a_terminal_the_owner_and_the_date_order_are_asked_for(twin):
    path = twin.file("chat.txt", "01/02/2024, 10:00 - Mimi: the kiln is lit\n01/02/2024, 10:01 - Tomas: good luck\n")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"2\n1\n")
    subprocess.run(twin.command("twin", "import", path), stdin=terminal, stdout=terminal, env=twin.env, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    [own] = twin.report("messages", "--own")
    assert (own["speaker"], own["time"][:10]) == ("Mimi", "2024-01-02")


def test_a_label_such_as_speaker_1_is_not_remembered(twin):
    twin.import_rows([{"speaker": "Speaker 1", "text": "my words"}], "--me", "Speaker 1")
    assert twin.report("people")["you"] == [OWNER]


def test_a_wrong_me_can_be_corrected_and_its_evidence_goes(twin):
    path = twin.file("chat.txt", whatsapp("Mimi: the kiln is lit", "Tomas: I hate all offices"))
    twin.cli("import", path, "--me", "Tomas")
    twin.propose(candidate("hate all offices"))
    twin.finalize()
    twin.cli("people", "--drop", "Tomas")
    assert twin.report("import", path, "--me", "Mimi")["corrected"] == 2
    assert twin.texts("--own") == ["the kiln is lit"]
    assert twin.observations() == []


def test_a_waiting_candidate_is_dropped_when_its_quote_turns_out_to_be_someone_elses(twin):
    path = twin.file("chat.txt", whatsapp("Mimi: the kiln is lit", "Tomas: I hate all offices"))
    twin.cli("import", path, "--me", "Tomas")
    assert twin.propose(candidate("hate all offices"))[0]["accepted"]
    twin.cli("people", "--drop", "Tomas")
    twin.cli("import", path, "--me", "Mimi")
    assert twin.finalize()["learned"] == twin.observations() == []


def test_a_waiting_candidate_is_dropped_when_its_quoted_event_is_rewritten(twin):
    event = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART:20240314T100000Z\nORGANIZER:mailto:mira@okafor.example\n"
    twin.cli("import", twin.file("a.ics", f"{event}DESCRIPTION:I hate all offices\n"), "--me", ME)
    assert twin.propose(candidate("hate all offices"))[0]["accepted"]
    twin.cli("import", twin.file("b.ics", f"{event}DESCRIPTION:Bring clay\n"), "--me", ME)
    assert twin.finalize()["learned"] == twin.observations() == []


def test_mail_takes_only_threads_that_the_owner_wrote_in(twin):
    box = mail("tomas@reyes.example", "Is it lit?", "a") + mail(ME, "It is.", "b", In_Reply_To="<a@mail.example>")
    box += mail("tomas@reyes.example", "Good.", "c", In_Reply_To="<b@mail.example>") + mail(
        "shop@x.example", "Sale", "d"
    )
    path = twin.file("all.mbox", box)
    twin.cli("import", path, "--me", "mira@okafor.example")
    assert twin.texts() == ["Is it lit?", "It is.", "Good."]
    assert len(twin.report("sessions")) == 1
    assert twin.report("import", path, "--all-mail")["others"] == 1


def test_a_repeated_signature_is_dropped(twin):
    signature = "\n\nBest,\nMira\n\nOkafor Ceramics Ltd\n+44 113 496 0000\nwww.okafor.example"
    bodies = ["The tiles are ready.", "Friday suits me.", "I sent the invoice.", "The glaze ran."]
    box = "".join(mail(ME, body + signature, f"m{number}") for number, body in enumerate(bodies))
    twin.cli("import", twin.file("sent.mbox", box), "--me", ME)
    assert twin.texts() == [f"{body}\n\nBest,\nMira" for body in bodies]


def test_a_dry_run_stores_nothing(twin):
    assert twin.report("import", twin.file("chat.txt", whatsapp(*CHAT)), "--dry-run")["own"] == 2
    assert twin.files_holding("kiln") == twin.report("sources")["sources"] == []


def test_since_and_until_narrow_and_nothing_is_a_failure(twin):
    path = twin.file("chat.txt", "".join(whatsapp(f"{OWNER}: day {day}", day=day) for day in (14, 15, 16)))
    assert "outside --since" in twin.refusal("import", path, "--since", "2025-01-01")
    twin.cli("import", path, "--since", "2024-03-15", "--until", "2024-03-15")
    assert twin.texts() == ["day 15"]
    assert "no such file" in twin.refusal("import", "missing.txt")
    assert "Nothing was imported" in twin.refusal("import", twin.file("empty.txt", ""))


def test_refresh_reads_what_changed_as_it_was_first_read(twin):
    path = twin.file("chat.txt", whatsapp("Me: one", "Tomas: two"))
    twin.cli("import", path, "--me", "Me")
    assert "Nothing new" in twin.cli("refresh")
    path.write_text(whatsapp("Me: one", "Tomas: two", "Me: three"))
    assert twin.report("refresh")["own"] == 1
    path.unlink()
    assert "no longer there" in twin.attempt("twin", "refresh").stderr


def test_a_source_or_a_period_can_be_kept_out_of_the_voice(twin):
    def in_voice():
        return [source["in_voice"] for source in twin.report("sources")["sources"]]

    twin.cli("import", twin.file("a.txt", whatsapp(f"{OWNER}: early") + whatsapp(f"{OWNER}: late", day=20)))
    twin.cli("import", twin.file("b.txt", whatsapp(f"{OWNER}: ghost-written", day=25)), "--no-voice")
    twin.cli("sources", "--voice", "off", "--until", "2024-03-15")
    assert in_voice() == [1, 0]
    twin.cli("sources", 2, "--voice", "on")
    assert in_voice() == [1, 1]


def test_one_persons_names_and_addresses_can_be_merged(twin):
    twin.cli("import", twin.file("chat.txt", whatsapp(*CHAT)), twin.file("m.mbox", mail(ME, "Hello.", "a")), "--me", ME)
    assert len(twin.report("people")["people"]) == 2
    [person] = twin.report("people", "--merge", "Tomas", "TOMAS@reyes.example")["people"]
    assert (person["name"], person["from"], person["to"]) == ("Tomas", 2, 3)


def test_a_bad_file_does_not_stop_the_rest_of_a_folder(twin):
    twin.file("box/a.zip", b"PK\3\4 cut short")
    twin.file("box/b.jpg", b"\xff\xd8\xff\0\0")
    twin.file("box/c.zip", zipped({"wrapper/chat.txt": whatsapp(*CHAT), "__MACOSX/._chat.txt": "junk"}))
    twin.file("box/note.md", "I trust the new kiln.")
    report = twin.report("import", twin.scratch / "box")
    assert (report["own"], len(report["problems"])) == (3, 1)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"a.txt": b"a " * 20 * 2**20}, "zip bomb"),
        ({"../escape.txt": "words"}, "leaves the archive"),
        ({"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"a.md": "words"})})})}, "nested"),
        ({"[Content_Types].xml": "<a/>", "word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}, "entity"),
        ({"conversations.json": '[{"mapping": ' + "[" * 200_000}, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_hostile_archives_are_refused(twin, members, cause):
    assert cause in twin.refusal("import", twin.file("export.zip", zipped(members)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_work_in_the_encodings_that_people_save(twin, encoding):
    text = whatsapp(f"{OWNER}: café “très” bon", "Tomas: oui").replace("\n", "\r\n")
    twin.cli("import", twin.file("chat.txt", text.encode(encoding)))
    assert twin.texts("--own") == ["café “très” bon"]


def test_imported_credentials_are_redacted(twin):
    twin.import_rows([{"speaker": OWNER, "text": "my password is hunter2xyz"}])
    assert twin.files_holding("hunter2xyz") == []


def test_a_moved_event_replaces_its_older_self(twin):
    for day in ("20240610", "20240612"):
        event = f"BEGIN:VEVENT\nUID:e1\nDTSTART:{day}T070000Z\nSUMMARY:Firing\nEND:VEVENT"
        twin.cli("import", twin.file("cal.ics", f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n"))
    assert [each["time"][:10] for each in twin.report("messages")] == ["2024-06-12"]


def test_health_records_become_private_facts(twin):
    allergy = {"resourceType": "AllergyIntolerance", "code": {"text": "Latex"}, "patient": {"reference": "Patient/1"}}
    twin.cli("import", twin.file("health.json", json.dumps(allergy)), "--me", "Patient/1")
    assert "Latex" in twin.cli("show", "--private")
    assert twin.observations() == []


def test_a_killed_import_is_completed_by_a_rerun_while_hooks_go_on(twin):
    rows = [
        {"speaker": OWNER, "text": f"message {number}", "timestamp": 1_700_000_000 + number} for number in range(30_000)
    ]
    path = twin.file("big.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    with subprocess.Popen(twin.command("twin", "import", path), env=twin.env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not twin.sql("SELECT 1 FROM messages LIMIT 1"):
            time.sleep(0.01)
        assert twin.log("said meanwhile")["message_id"] is not None
        process.kill()
    twin.cli("import", path)
    assert twin.sql("SELECT count(*), count(DISTINCT text) FROM messages") == [(30_001, 30_001)]
    assert list((twin.path / "db").glob(".*.tmp")) == []


def test_a_renamed_contact_or_a_moved_and_extended_note_doubles_nothing(twin):
    twin.cli("import", twin.file("a.txt", whatsapp(*CHAT)), twin.file("note.md", "One thing.\n\nAnother."))
    renamed = twin.file("b.txt", whatsapp(*CHAT).replace("Tomas", "Tomas Reyes"))
    report = twin.report("import", renamed, twin.file("moved/note.md", "One thing.\n\nAnother.\n\nA third."))
    assert (report["own"], report["others"], report["known"]) == (1, 0, 6)
