import pytest

from digital_twin.importers.entries import OwnerHint, UnsettledDates
from tests.importers.chats import Export, write

ANDROID = "14/03/2024, 21:05 - "
IOS = "[14/03/2024, 21:05:09] "


def chat(folder, text, name="chat.txt", **options):
    return Export(folder, {name: text}, **options)


@pytest.mark.parametrize(
    ("header", "time"),
    [
        ("3/14/24, 12:05\u202fam - ", "00:05:00"),
        ("14.3.2024 klo 21.05 - ", "21:05:00"),
        ("14-03-2024 21:05 - ", "21:05:00"),
        ("2024-03-14, 9:05 p.m. - ", "21:05:00"),
        ("2024-03-14 21 h 05 - ", "21:05:00"),
        ("14.03.24, 9:05 abends - ", "21:05:00"),
        ("14.03.24, 1:05 nachts - ", "01:05:00"),
        ("14.03.24 г., 21:05 - ", "21:05:00"),
        ("2024/3/14 下午9:05 - ", "21:05:00"),
        ("2024/3/14 中午12:05 - ", "12:05:00"),
        ("2024. 3. 14. 오후 9:05 - ", "21:05:00"),
        ("14.03.2024 ÖS 9:05 - ", "21:05:00"),
        ("\u200f١٤\u200f/٣\u200f/٢٠٢٤، ٩:٠٥ م - ", "21:05:00"),
        ("21:05, 14/03/2024 - ", "21:05:00"),
        ("[14/3/2567 21:05:09] ", "21:05:09"),
        ("[14/3/24, 9:05:09\u202fp.\u00a0m.] ", "21:05:09"),
        ("3/14/24, 9:05:09 PM: ", "21:05:09"),
    ],
)
def test_dates_and_clocks_of_many_locales(tmp_path, header, time):
    [entry] = chat(tmp_path, f"{header}Mira: Plan: glaze\n").entries
    assert (entry.speaker, entry.text, entry.time) == ("Mira", "Plan: glaze", f"2024-03-14T{time}")


def test_an_unknown_part_of_the_day_leaves_only_the_date(tmp_path):
    assert chat(tmp_path, "14/03/2024, 9:05 jioni - Mira: hi\n").entries[0].time == "2024-03-14"


def test_short_years_can_come_first(tmp_path):
    export = chat(tmp_path, "".join(f"24/03/{day}, 09:00 - Mira: hi\n" for day in (14, 15, 16)))
    assert export.entries[2].time == "2024-03-16T09:00:00"


def test_an_unsettled_order_needs_the_option(tmp_path):
    with pytest.raises(UnsettledDates, match="03/04/2024"):
        chat(tmp_path, "03/04/2024, 09:00 - Mira: hi\n")
    assert chat(tmp_path, "03/04/2024, 09:00 - Mira: hi\n", date_order="mdy").entries[0].time[:10] == "2024-03-04"
    assert chat(tmp_path, "04/04/2024, 09:00 - Mira: hi\n").entries[0].time[:10] == "2024-04-04"


def test_an_impossible_date_costs_one_message(tmp_path):
    export = chat(tmp_path, f"{ANDROID}Mira: one\n31/02/2024, 21:05 - Mira: two\n{ANDROID}Mira: three")
    assert (export.said, len(export.skipped)) == ([("Mira", "one"), ("Mira", "three")], 1)


def test_a_header_after_a_bare_line_feed_on_ios_is_pasted(tmp_path):
    export = chat(tmp_path, f"{IOS}Tomas: You said\n{IOS}Mira: free pots\r\n{IOS}Mira: Never\r\n")
    assert export.said == [("Tomas", "You said"), ("Mira", "Never")]
    assert export.not_own == [("Mira", "free pots")]


@pytest.mark.parametrize("header", ["[9:12 AM, 4/22/2024]", "[22.4., 09:12]", "[22/04/2024, 09:12:00]"])
def test_pasted_messages_keep_their_author(tmp_path, header):
    export = chat(tmp_path, f"{ANDROID}Mira: Look {header} Gordon: Rent is up\nfrom June\n")
    assert (export.said, export.not_own) == ([("Mira", "Look")], [("Gordon", "Rent is up\nfrom June")])


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        (f"{ANDROID}Mira: IMG-20240314-WA0001.jpg (file attached)\nMy bowl", "My bowl"),
        (f"{ANDROID}Mira: \u200eRezept.pdf (Datei angehängt)\nRezept.pdf", None),
        (f"{ANDROID}Mira: <Media omitted>\nMy bowl", "My bowl"),
        (f"{ANDROID}Mira: <Média vynechána>", None),
        (f"{ANDROID}Mira: <sigh>", "<sigh>"),
        (f"{ANDROID}Mira: You deleted this message, why?", "You deleted this message, why?"),
        (f"{ANDROID}Mira: Standort: https://maps.google.com/?q=52.1,13.4", None),
        (f"{ANDROID}Mira: POLL:\nLunch?\nOPTION: Yes (2 votes)\nOPTION: No (0 votes)\n", None),
        (f"{ANDROID}Mira: Appel vocal manqué", None),
        (f"{ANDROID}Mira: [Forwarded] Ten tips", None),
        (f"{ANDROID}Mira: > we are closed\nSince when?", "Since when?"),
        (f"{ANDROID}Mira: Rota\n{IOS[1:11]} 10:00 - tables", "Rota\n14/03/2024 10:00 - tables"),
        (f"\u200e{IOS}Mira: My bowl \u200eimage omitted", "My bowl"),
        (f"\u200e{IOS}Mira: Look: \u200e<attached: 00000005-PHOTO.jpg>", "Look:"),
        (f"\u200e{IOS}Mira: rent.pdf • \u200e2 pages \u200e<attached: 00000006-rent.pdf>", None),
        (f"\u200e{IOS}Mira: rent.pdf • \u200e2 Seiten \u200eDokument weggelassen", None),
        (f"{IOS}Mira: Hi @\u2068Tomas\u2069 \u200e<Ezt szerkesztették>", "Hi @Tomas"),
        (f"{IOS}Mira: \u200eMegváltoztattad a csoport nevét", None),
        (f"{IOS}Mira: ", None),
        (f"{ANDROID}Tomas: <Media omitted>\n" + f"{ANDROID}Mira: hi".replace(" ", "\u00a0"), "hi"),
    ],
)
def test_only_what_was_typed_is_kept(tmp_path, line, kept):
    assert chat(tmp_path, line + "\n").said == ([("Mira", kept)] if kept else [])


def test_a_contact_whose_name_starts_with_the_owners_is_someone_else(tmp_path):
    text = f"{IOS}Mira: Mum: \u200eMessages are encrypted.\r\n{IOS}Mira: Mum: Wear a hat\r\n{IOS}Mira: I will\r\n"
    assert chat(tmp_path, text).said == [("Mira: Mum", "Wear a hat"), ("Mira", "I will")]


def test_strangers_and_the_assistant_are_never_the_owner(tmp_path):
    export = chat(tmp_path, f"{IOS}~\u202fMira: hello\r\n{IOS}Meta AI: Sure!\r\n")
    assert export.not_own == [("~ Mira", "hello"), ("Meta AI", "Sure!")]


@pytest.mark.parametrize("name", ["WhatsApp-Chat mit Tomas (2).txt", "WhatsApp Chat - Tomas/_chat.txt"])
def test_a_chat_of_two_is_named_after_the_other(tmp_path, name):
    text = f"{ANDROID}Tomas: hi\n{ANDROID}M.: hello\n"
    assert chat(tmp_path, text, name).hints == [OwnerHint("M.")]
    assert chat(tmp_path, f"{text}{ANDROID}Wen: hey\n", name).hints == []


def test_exports_from_two_phones_do_not_make_two_owners(twin, tmp_path):
    text = f"{ANDROID}Tomas: hi\n{ANDROID}M.: hello\n"
    folder = write(tmp_path / "in", {"WhatsApp Chat with Tomas.txt": text, "WhatsApp Chat with M..txt": text})
    assert "--me" in twin.refusal("import", folder)


def test_attachments_are_claimed_and_notes_are_not(tmp_path):
    files = {
        "chat.txt": f"{ANDROID}Tomas: my essay.txt (file attached)\n",
        "my essay.txt": "His.",
        "notes.txt": "Hers.",
    }
    assert set(Export(tmp_path, files).formats) == {"chat.txt", "notes.txt"}


@pytest.mark.parametrize("text", ["2024-03-14 10:00:00 - INFO: started\n", f"{ANDROID}Went to the market\n"])
def test_logs_and_diaries_are_not_chats(tmp_path, text):
    assert "whatsapp" not in chat(tmp_path, text * 3).formats.values()


def test_messages_survive_the_edges_of_chunks(tmp_path):
    texts = [f"number {n}\n" + "and more\n" * (n % 7) + "end" for n in range(12_000)]
    export = chat(tmp_path, "".join(f"{IOS}Mira: {text}\r\n" for text in texts))
    assert [entry.text for entry in export.entries] == texts


@pytest.mark.parametrize("header", ["[2024/3/14 21:05:09] ", "14.03.24, 21:05 - "])
@pytest.mark.parametrize("colon", [":", "："])
def test_no_space_after_the_colon(tmp_path, header, colon):
    said = [
        ("Priya", "note: bring the ladle"),
        ("美拉", "21:30 then"),
        ("Priya", "https://clay.example"),
        ("美拉", "好"),
    ]
    lines = "".join(f"{header}{name}{colon}{words}\r\n" for name, words in said)
    assert Export(tmp_path, {"chat.txt": lines}).said == said
