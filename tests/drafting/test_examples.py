"""Mira and her correspondents are invented."""

import pytest

from tests.support import OWNER, fact, mail

ME = "mira@okafor.example"
TO_OTHERS = "examples_to_others_with_content_blanked"
READERS = ["Jeffrey Lee <jl@a.example>", "ines.costa@b.example", "Priya Nair <priya@c.example>"]


def import_mails(twin, bodies, *flags, **headers):
    box = "".join(
        mail(ME, body, f"m{n}{len(body)}", to=READERS[n % 3], day=1 + n, **headers) for n, body in enumerate(bodies)
    )
    twin.cli("import", twin.file(f"sent{len(box)}.mbox", box), "--me", ME, *flags)


def for_stranger(twin, request="hello", flags=()):
    return twin.tool("twin_draft", flags, request=request, to="new@client.example")


def uses(tally):
    return {each["text"]: each["times"] for each in tally["used"]}, tally["none"]


def test_a_stranger_gets_whole_plain_messages_with_names_replaced_and_the_fitting_one_first(twin):
    import_mails(
        twin,
        [
            "Jeff - thanks for your help, I appreciate it.\n\nMO  555-0134",
            "Sounds good, Ines!\n\nMO",
            "Sorry, I can't make it tomorrow.\n\nMO",
            "Thanks for your help. I appreciate it!\n\nMO",
        ],
    )
    declined, *rest = for_stranger(twin, "decline the invitation")[TO_OTHERS]
    assert declined == "Sorry, I can't make it tomorrow.\n\nMO"
    assert sorted(rest) == ["Sounds good, [name]!\n\nMO", "Thanks for your help. I appreciate it!\n\nMO"]


def test_a_phone_number_under_the_signature_is_dropped(twin):
    import_mails(twin, ["Jeff - thanks for your help.\n\nMO  555-0134", "It cracked.\n\nMO", "It is blue.\n\nMO"])
    assert for_stranger(twin)[TO_OTHERS] == ["[name] - thanks for your help.\n\nMO"]


def test_no_person_place_figure_address_or_template_is_shown(twin):
    affairs = ["she will be late", "ask Will", "Priya is out", "see you in Porto", "see you at 5", "I will take two"]
    affairs += ["see it.me/there", "the merger is off", "thanks Zork"]
    template = "Thank you for your message. I will reply as soon as I can."
    import_mails(twin, [*(f"Yes, {each}." for each in affairs), template, template, template, "Yes, please."])
    assert for_stranger(twin)[TO_OTHERS] == ["Yes, please."]


def test_what_is_private_or_sensitive_is_not_shown_however_plain(twin):
    import_mails(twin, ["Yes, I will call tomorrow."], "--private")
    import_mails(twin, ["Thanks for asking, much better now."], Subject="Your chemotherapy")
    import_mails(twin, ["Sorry, I am not well at all", "Sounds good."])
    window = twin.window()
    window.say("#study")
    window.tool("twin_study")
    window.tool("twin_propose", candidates=[fact("I am not well at all", "health", "Is unwell", share="sensitive")])
    window.end()
    assert for_stranger(twin)[TO_OTHERS] == ["Sounds good."]


@pytest.mark.parametrize(("flags", "shown"), [((), ["Sounds good."]), (("--scope", "working"), [])])
def test_another_project_gets_only_published_pieces_whole_and_once(twin, flags, shown):
    piece = " ".join(f"Glaze number {n} runs when it is thick." for n in range(30))
    import_mails(twin, ["Sounds good."])
    import_mails(twin, [piece, piece, "My chemotherapy starts soon."], "--public")
    bundle = for_stranger(twin, flags=flags)
    assert ([each["text"] for each in bundle["examples"]], bundle[TO_OTHERS]) == ([piece], shown)


def test_openings_and_closings_are_learned_and_counted(twin):
    named = [f"{name} - look at shelf {n}.\n\nOnwards!\nMO" for n, name in enumerate(["Jeff", "Ines", "Priya"])]
    import_mails(twin, [*named, "The kiln is cold.\n\nMO", "The clay has come"])
    bundle = for_stranger(twin)
    assert uses(bundle["openings"]) == ({"[name] -": 3}, 2)
    assert uses(bundle["closings"]) == ({"Onwards!\nMO": 3}, 1)
    to_priya = twin.tool("twin_draft", request="hello", to="Priya")
    assert (to_priya["greeting"], to_priya["sign_off"]) == ("Priya -", "Onwards!\nMO")


def test_a_closing_kept_for_one_person_is_told_to_nobody_else(twin):
    import_mails(twin, [f"Shelf {n} is full." + "\n\nkisses, sweetpea" * (n % 3 == 0) for n in range(15)])
    assert "sweetpea" not in str(for_stranger(twin)["closings"])
    assert twin.tool("twin_draft", request="hello", to="Jeffrey")["sign_off"] == "kisses, sweetpea"


def test_a_closing_that_always_had_one_reader_is_theirs_whoever_else_read_it(twin):
    box = "".join(
        mail(ME, f"Shelf {n} is full.\n\nThanks Bob!", f"m{n}", to=f"robert@d.example, {reader}", day=1 + n)
        for n, reader in enumerate(READERS)
    )
    twin.cli("import", twin.file("sent.mbox", box), "--me", ME)
    assert for_stranger(twin)["closings"] == {"among": "3 messages to anybody", "used": [], "other": 3, "none": 0}


def test_chat_comes_in_bursts_and_is_greeted_only_at_its_start(twin):
    lines = []
    for day in range(11, 15):
        said = [
            f"{OWNER}: oi oi! see shelf {day}",
            "Tom: and?",
            f"{OWNER}: it cracked",
            f"{OWNER}: all {day} of it",
        ]
        said += ["Tom: oh", f"{OWNER}: never mind {day}"]
        lines += [f"{day}/03/2024, 10:0{minute} - {line}\n" for minute, line in enumerate(said)]
    twin.cli("import", twin.file("chat.txt", "".join(lines)))
    bundle = twin.tool("twin_draft", request="it cracked", to="Tom")
    assert bundle["examples"][0]["text"] == "it cracked\nall 14 of it"
    assert uses(bundle["openings"]) == ({"oi oi!": 4}, 0)
    assert uses(bundle["openings_in_mid_chat"]) == ({}, 8)
    assert bundle["greeting"] is None
