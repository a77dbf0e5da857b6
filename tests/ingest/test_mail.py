import pytest

from tests.support import mail

MIRA = "Mira Okafor <mira@okafor.example>"
TOMAS = "Tomas Reyes <tomas@reyes.example>"
QUESTION = "Could you take the Friday shift at the kiln, since I am away all that week?"
ASKED = mail(TOMAS, QUESTION, "a", to=MIRA, day=13)


def reply(message_id="b", words="Yes.", **headers):
    history = f"Tomas Reyes\n03/13/2024 10:00 AM\nTo: Mira Okafor\ncc:\nSubject: Kiln\n\n{QUESTION}"
    return mail(MIRA, f"{words}\n\n{history}", message_id, Subject="Re: Kiln", **headers)


def take(twin, name, *mails):
    twin.attempt("twin", "import", twin.file(f"{name}.mbox", "".join(mails)), "--me", "mira@okafor.example")


def turns(twin):
    return [(each["speaker"], each["own"], each["text"]) for each in twin.report("messages")]


@pytest.mark.parametrize("headers", [{}, {"In_Reply_To": "<a@mail.example>"}])
@pytest.mark.parametrize("imports", ["r", "r r", "ar", "ra", "a r", "r a", "r a ra r"])
def test_the_answered_mail_is_there_once_in_whatever_order_it_comes(twin, imports, headers):
    mails = {"a": ASKED, "r": reply(**headers)}
    for number, letters in enumerate(imports.split()):
        take(twin, number, *(mails[letter] for letter in letters))
    assert turns(twin) == [(TOMAS, False, QUESTION), (MIRA, True, "Yes.")]
    assert len(twin.report("sessions")) == 1


def test_two_replies_share_one_quotation(twin):
    take(twin, "sent", reply(), reply("c", "Or rather no.", day=15))
    assert twin.texts() == [QUESTION, "Yes.", "Or rather no."]


def test_the_owners_own_quoted_mail_is_nobody_elses_turn(twin):
    take(twin, "sent", mail(MIRA, f"Any news?\n\nOn 3 May 2024 at 10:00, {MIRA} wrote:\n> Is it lit?", "b"))
    assert twin.texts() == ["Any news?"]


def test_a_forgotten_mail_comes_back_neither_as_a_quotation_nor_as_a_copy(twin):
    take(twin, "all", ASKED, reply())
    twin.cli("forget", "--session", twin.report("messages")[0]["session"], "--yes")
    take(twin, "again", reply(), reply("new-id"))
    take(twin, "once more", reply("newer-id"))
    assert twin.texts() == []


def test_copies_are_one_mail_across_imports_and_mistaken_zones(twin):
    take(twin, "sent", mail(MIRA, QUESTION, "a"), mail(MIRA, QUESTION, "b"))
    take(twin, "archive", mail(MIRA, QUESTION, "c"), mail(MIRA, QUESTION, "d", Date="14 Mar 2024 10:00:00 -0800"))
    assert twin.texts() == [QUESTION]


def test_the_same_words_to_someone_else_or_at_another_time_are_another_mail(twin):
    later = mail(MIRA, "Yes.", "c", Date="14 Mar 2024 11:00:00 +0000")
    take(twin, "sent", mail(MIRA, "Yes.", "a"), mail(MIRA, "Yes.", "b", to="noor@cafe.example"), later)
    assert twin.texts() == ["Yes."] * 3


def test_a_subject_threads_only_the_same_people(twin):
    to_noor = mail(MIRA, "No.", "c", to="noor@cafe.example", Subject="AW: Kiln")
    take(twin, "all", ASKED, mail(MIRA, "Yes.", "b", Subject="AW: Kiln"), to_noor)
    sessions = {each["text"]: each["session"] for each in twin.report("messages")}
    assert sessions[QUESTION] == sessions["Yes."] != sessions["No."]


def test_an_unanswered_mail_is_kept_from_anyone_whom_the_owner_once_wrote_to(twin):
    take(twin, "sent", mail(MIRA, "Hello.", "old", Subject="Clay", Date="1 Mar 2020 10:00:00 +0000"))
    take(twin, "inbox", ASKED, mail("shop@x.example", "Sale", "d", to=MIRA), mail(MIRA, "Hm.", "e", to="n@x.example"))
    assert twin.texts() == ["Hello.", QUESTION, "Hm."]


@pytest.mark.parametrize("attribution", ["Ysgrifennodd Tomas:\n", ""])
def test_words_that_are_stored_as_someone_elses_are_not_the_owners(twin, attribution):
    take(twin, "all", ASKED, mail(MIRA, f"Yes.\n\n{attribution}{QUESTION}", "b", Subject="Re: Kiln"))
    assert twin.texts() == [QUESTION, "Yes."]


def test_a_long_mail_pasted_into_another_thread_is_not_the_owners(twin):
    notice = f"{QUESTION} The glaze room is shut until the new fan has been fitted."
    pasted = mail(MIRA, f"See this.\n\n{notice}", "b", to="noor@cafe.example", Subject="News")
    take(twin, "all", mail(TOMAS, notice, "a", to=MIRA, day=13), pasted)
    assert twin.texts() == ["See this."]


def test_a_forgotten_original_does_not_come_back_with_its_reply(twin):
    take(twin, "all", ASKED, reply())
    twin.cli("forget", "--message", twin.report("messages")[0]["id"], "--yes")
    take(twin, "sent", reply())
    assert twin.texts() == ["Yes."]
