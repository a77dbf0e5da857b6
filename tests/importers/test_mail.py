import tracemalloc

import pytest

from digital_twin.importers.entries import Options, OwnerHint
from digital_twin.importers.files import Folder
from digital_twin.importers.formats import mail as importer
from tests.importers.reading import Reading
from tests.support import mail

MIRA = "Mira Okafor <mira@okafor.example>"
TOMAS = "Tomas Reyes <tomas@reyes.example>"


def read(tmp_path, content, name="all.mbox"):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    return Reading("mail", tmp_path / name, content)


def loose(*args, **headers):
    return mail(*args, **headers).partition("\n")[2]


def test_a_mail_carries_its_people_and_its_thread(tmp_path):
    headers = {"Cc": "=?utf-8?q?Noor=2C_H?= <N@cafe.example>; x@y.example", "References": "<root@x>\n <parent@x>"}
    [entry] = read(tmp_path, mail("Okafor, Mira <Mira@okafor.example>", "Yes.", "a", **headers)).entries
    assert (entry.speaker, entry.address) == ("Okafor, Mira <mira@okafor.example>", "mira@okafor.example")
    assert entry.recipients == (TOMAS, "Noor, H <n@cafe.example>", "x@y.example")
    assert (entry.uid, entry.conversation, entry.heading) == ("a@mail.example", "root@x", "Kiln")


def test_an_address_in_the_display_name_is_not_the_sender(tmp_path):
    [entry] = read(tmp_path, mail("mira@okafor.example <else@x.example>", "Pay.", "a")).entries
    assert entry.address == "else@x.example"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_mailbox_saved_by_an_editor_is_read(tmp_path, encoding, newline):
    text = mail(MIRA, "Café’s open.", "a") + mail(TOMAS, "Good.", "b")
    assert read(tmp_path, text.replace("\n", newline).encode(encoding)).texts == ["Café’s open.", "Good."]


def test_from_in_a_body_neither_splits_the_mail_nor_unquotes_a_line(tmp_path):
    body = "From 10:00 we fire.\nNote: gloves.\n\n>From their side\n> it looks bad"
    assert read(tmp_path, mail(MIRA, body, "a")).texts == [
        "From 10:00 we fire.\nNote: gloves.",
        "From their side\nit looks bad",
    ]


def test_emlx_is_read_without_its_count_and_flags(tmp_path):
    text = loose(MIRA, "Glazed.", "a")
    content = f'{len(text)}   \n{text}<?xml version="1.0"?>\n<plist><dict/></plist>'
    assert read(tmp_path, content, "12.emlx").texts == ["Glazed."]


@pytest.mark.parametrize(
    ("name", "headers", "reason"),
    [
        ("a.eml", {"X_Gmail_Labels": "Archived,Drafts"}, "draft"),
        ("box/cur/17.host:2,DS", {}, "draft"),
        ("box/.Junk/cur/17.host:2,S", {}, "spam"),
        ("a.eml", {"Subject": "Automatische Antwort: Ofen"}, "automatic mail"),
        ("a.eml", {"Subject": "Mira Okafor/LDS is out of the office."}, "automatic mail"),
        ("a.eml", {"Content_Disposition": "reaction"}, "reaction"),
        ("a.eml", {"Content_Type": "multipart/report; boundary=b"}, "automatic mail"),
        ("a.eml", {"Content_Type": "multipart/encrypted; boundary=b"}, "encrypted mail"),
    ],
)
def test_mail_that_nobody_sent_as_their_words_is_skipped(tmp_path, name, headers, reason):
    reading = read(tmp_path, loose(MIRA, "Text.", "a", **headers), name)
    assert (reading.entries, reading.skipped) == ([], [reason])


@pytest.mark.parametrize(
    ("name", "headers", "hinted"),
    [
        ("all.mbox", {"X_Gmail_Labels": "Opened,Sent"}, ["mira@okafor.example"]),
        ("Sent Items.mbox", {}, ["mira@okafor.example"]),
        ("Sent.mbox", {"Received": "by mx.example"}, []),
        ("Sent.mbox", {"Sender": "assistant@okafor.example"}, []),
        ("all.mbox", {"Delivered_To": "tomas@reyes.example"}, ["tomas@reyes.example"]),
        ("all.mbox", {"Delivered_To": "tomas@reyes.example", "List_Id": "<potters>"}, []),
    ],
)
def test_the_owner_is_hinted_only_where_the_mailbox_shows_it(tmp_path, name, headers, hinted):
    (tmp_path / name).write_text(mail(MIRA, "Text.", "a", **headers))
    items = importer.read(Folder(str(tmp_path)).find(name), Options())
    assert [item.identity for item in items if isinstance(item, OwnerHint)] == hinted


@pytest.mark.parametrize("marker", ["Begin forwarded message:\n", ""])
def test_a_forward_is_somebody_elses_even_without_a_marker(tmp_path, marker):
    own, forwarded = read(tmp_path, mail(MIRA, f"{marker}Soak the lentils.", "a", Subject="Fwd: Dal")).entries
    assert (own.text, forwarded.own) == ("", False)
    assert "Soak the lentils." in forwarded.text


def test_damaged_mails_do_not_end_the_file(tmp_path):
    nested = "".join(f"--b{n}\nContent-Type: multipart/mixed; boundary=b{n + 1}\n\n" for n in range(2000))
    content = mail(MIRA, nested, "a", Content_Type="multipart/mixed; boundary=b0") + mail("nobody", "x", "b")
    reading = read(tmp_path, content + mail(MIRA, "Caf=C3=A9.", "c", Content_Transfer_Encoding="quoted-printable "))
    assert (reading.texts, reading.skipped) == (["Café."], ["damaged mail", "mail without one clear sender"])


def test_text_after_a_big_attachment_is_found_without_holding_the_attachment(tmp_path):
    picture = "--b\nContent-Type: image/png\n\n" + ("A" * 76 + "\n") * 100_000
    body = f"--b\n\nBefore.\n{picture}--b\n\nAfter.\n--b\n\nA list's footer.\n--b--"
    (tmp_path / "a.mbox").write_text(mail(MIRA, body, "a", Content_Type="multipart/mixed; boundary=b"))
    tracemalloc.start()
    [entry] = importer.read(Folder(str(tmp_path)).find("a.mbox"), Options())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert entry.text == "Before.\n\nAfter."
    assert peak < 3 * 2**20


@pytest.mark.parametrize(
    "body",
    [
        "🎉\n\nMira hat über Gmail reagiert\n<https://www.google.com/gmail/about/?utm_campaign=emojireactionemail>",
        "[like]  Mira Okafor reacted to your message:\n________\nFrom: Tomas",
    ],
)
def test_a_reaction_is_known_without_its_own_part(tmp_path, body):
    assert read(tmp_path, mail(MIRA, body, "a")).skipped == ["reaction"]


def test_an_invitation_keeps_only_its_own_words(tmp_path):
    body = "Wann: Freitag, 3. Mai 2024 10:00\nWo: Hof\n\n*~*~*~*~*~*~*~*~*~*\n\nBring gloves."
    assert read(tmp_path, mail(MIRA, body, "a")).texts == ["Bring gloves."]


@pytest.mark.parametrize("sender", ["mira at okafor.example (Mira Okafor)", "mira en okafor.example (Mira Okafor)"])
def test_a_list_archive_spells_out_its_addresses(tmp_path, sender):
    [entry] = read(tmp_path, mail(sender, "Yes.", "a")).entries
    assert entry.speaker == MIRA


def test_a_quotation_in_html_is_the_turn_that_was_answered(tmp_path):
    body = (
        '<div>Yes.</div><div class="gmail_quote"><div>On 3 May 2024 at 10:00, Noor &lt;n@cafe.example&gt; wrote:</div>'
        "<blockquote><style>p {}</style><p>Is it lit?</p></blockquote></div>and hot"
    )
    own, quoted = read(tmp_path, mail(MIRA, body, "a", Content_Type="text/html")).entries
    assert own.text == "Yes.\n\nand hot"
    assert (quoted.speaker, quoted.text, quoted.own) == ("n@cafe.example", "Is it lit?", False)
