import pytest

from digital_twin.importers.replies import answered, split


@pytest.mark.parametrize(
    "rest",
    [
        "Am 3. Mai 2024 um 17:22 Uhr\nschrieb Tomas Reyes <\nt@reyes.example>:\n> theirs",
        "2024年5月3日(金) 9:00 Tomas <t@reyes.example>:\n\n> theirs",
        "Tomas Reyes wrote:\n> theirs",
        'Le 03/05/2024 12:46, "Tomas" <t@reyes.example> a écrit :\n\n    theirs',
        "On Friday, 3 May 2024, 10:00:00 BST, Tomas <t@reyes.example> wrote: theirs",
        "---- On Fri, 03 May 2024 10:00:00 +0100 Tomas wrote ----\ntheirs",
        "*Von:* Tomas Reyes\n*Gesendet:* Freitag\n*Betreff:* Ofen\n\ntheirs",
        "发件人：Tomas\n发送时间：2024年5月3日 10:00\n\ntheirs",
        "Oddi wrth: Tomas <t@reyes.example>\nAnfonwyd: 3 Mai 2024 10:00\nPwnc: Odyn\n\ntheirs",
        "  ----- Mensaje reenviado ----- De: Tomas\ntheirs",
        "> a quoted line so long that the sender's client had to wrap it before\ntheirs\n> more",
        "Tomas Reyes\n03/05/2024 06:31 AM\nTo: Mira Okafor/LDS, Noor\nHaddad/LDS\ncc:\n\nSubject: Kiln\n\ntheirs",
        "Tomas Reyes\n03.05.2024 06:31\n\nAn: Mira Okafor/LDS\nKopie:\nThema: Ofen\n\ntheirs",
        "Tomas Reyes\n2024-05-03 06.31\nI: Mira/LDS@Clay\nCopi:\nPwnc: Odyn\n\ntheirs",
        "Tomas Reyes/LDS\n03/05/2024 06:31 AM\n\nTo\nMira Okafor\ncc\n\nSubject\nKiln\n\ntheirs",
        "    Tomas Reyes        To: Mira Okafor\n    03/05/2024         cc:\n    06:31 AM      Subject: Kiln\n\ntheirs",
        '"Tomas" <t@reyes.example> on 03/05/2024\n06:31:02 AM\nRespond to him\nTo: Mira\nSubject: Kiln\n\ntheirs',
        "\tClayworks Ltd\n\t\n\tFrom:  Tomas Reyes     03/05/2024 06:31 AM\n\nTo: Mira\nSubject: Kiln\n\ntheirs",
        "Tomas Reyes/LDS\n03.05.2024 06:31\n\nAn\nMira Okafor\nKopie\n\nThema\nOfen\n\ntheirs",
        "------ próxima parte ------\nSe ha borrado un adjunto\nURL: <http://l.example/attachments/20240503/a.html>",
        ">>> Tomas Reyes 03/05/24 06:31AM >>>\ntheirs",
        "Am Fr., 3. Mai 2024 08:14:43 +0100 schrieb Tomas <t@reyes.example>\n\ntheirs",
        "Le ven. 3 mai 2024 à 09:09, Tomas Reyes <t@reyes.example\n> a écrit :\n\n> theirs",
        "pe 3. toukok. 2024 klo 9.09 Tomas Reyes <t@reyes.example\n>:\n\n> theirs",
        "> Wegen des Plans für den Brand im Frühling, und das bleibt bitte unter uns,\nIch mag ihn nicht\n>\n> T",
        "> a quoted line so long that the sender's client had to wrap it before its\nend, which is theirs.",
        "> > > a line that was quoted and wrapped again and\nagain\n> > > more",
        "> theirs\n\n______________\nPotters mailing list",
        "________________\nMicrosoft Teams-Besprechung\nHier klicken",
        "Mira Okafor is inviting you to a scheduled Zoom meeting.\n\nTopic: Kiln",
        "Sent from my Samsung Galaxy smartphone.",
        "Von meinem iPhone gesendet",
        "Get Outlook for iOS<https://aka.example/o0ukef>",
        "-- \nOkafor Ceramics",
    ],
)
def test_quotes_history_and_footers_go(rest):
    assert split(f"Mine.\n\n{rest}").own == "Mine."


@pytest.mark.parametrize(
    "text",
    [
        "On Monday I fire the kiln.\nBring these:\ngloves",
        "From: Leeds\nTo: York\nDate: 3 May",
        "Sent from my desk, which beats my phone.",
        "Get the phone fixed",
        "Open day\n3/5/2024 10:00\nWhere: the yard\nWho: everyone\nBring: gloves",
        "We meet on 3/5/2024 at 10:00.\nTo: bring gloves\nand tea",
        "Subject: the kiln\nIt is cracked.",
        "The original message never arrived -- sorry.",
        "On 3 May 2024 at 10:00 I wrote:\nmy own list",
    ],
)
def test_sentences_that_only_resemble_them_stay(text):
    assert split(text).own == text


def test_the_line_above_an_attribution_stays():
    text = "See you on 3/5/2024\nOn 2 May 2024, at 10:00, Tomas wrote:\n> When?\nAnd bring tea."
    assert split(text).own == "See you on 3/5/2024\n\nAnd bring tea."


def test_an_answer_between_quoted_lines_stays():
    text = "> Can you take Friday, or would you rather that I asked somebody else?\nyes\n> And Monday\nno\n> Thanks"
    assert split(text).own == "yes\n\nno"


@pytest.mark.parametrize(
    "history",
    [
        "On 3 May 2024, at 10:00, Tomas wrote:\n> Is it lit?\n>\n> On 2 May 2024, at 09:00, Mira wrote:\n>> Older.",
        "-----Original Message-----\nFrom: Tomas\nSent: 3 May 2024 10:00\nSubject: Kiln\n\nIs it lit?",
        "\tClay Ltd\n\t\n\tFrom: Tomas   03/05/2024 06:31 AM\n\nTo: Mira\ncc:\nSubject: Kiln\n\nIs it lit?\n\n> Older.",
    ],
)
def test_the_answered_mail_is_the_newest_one_quoted(history):
    head, text = answered(split(f"Mine.\n\n{history}"))
    assert "Tomas" in head
    assert text == "Is it lit?"
