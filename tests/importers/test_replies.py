import pytest

from digital_twin.importers.replies import split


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
        "The original message never arrived -- sorry.",
        "On 3 May 2024 at 10:00 I wrote:\nmy own list",
    ],
)
def test_sentences_that_only_resemble_them_stay(text):
    assert split(text).own == text


def test_the_line_above_an_attribution_stays():
    text = "See you on 3/5/2024\nOn 2 May 2024, at 10:00, Tomas wrote:\n> When?\nAnd bring tea."
    assert split(text).own == "See you on 3/5/2024\n\nAnd bring tea."
