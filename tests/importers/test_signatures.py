import pytest

from digital_twin.importers.signatures import Signatures

BLOCK = "Mira Okafor\nHead Potter, Okafor Ceramics\n+44 7700 900456"
DISCLAIMER = "This message and anything that is attached to it are meant for the\nintended recipient only. Delete it."


def taught(ending, mails=3):
    signatures = Signatures([])
    for number in range(mails):
        signatures.observe(f"Batch {number} is fired.\n\n{ending}")
    return signatures


@pytest.mark.parametrize(
    ("ending", "kept"),
    [
        (f"Best,\nMira\n\n{BLOCK}", "Best,\nMira"),
        (f"Best,\n{BLOCK}", "Best,\nMira Okafor"),
        (f"Mira\n\n{DISCLAIMER}", "Mira"),
        ("Cheers,\nMira\nHead Potter\nOkafor Ceramics", "Cheers,\nMira"),
        (f"Let me know what you think.\n\n{BLOCK}", "Let me know what you think."),
    ],
)
def test_a_repeated_block_goes_and_the_sign_off_stays(ending, kept):
    assert taught(ending).strip(f"New words.\n\n{ending}") == f"New words.\n\n{kept}"


@pytest.mark.parametrize(
    "ending", ["Best,\nMira", "Onwards\nMira", "Let me know.\n\nLove\nMira\nxx", "Call me on 07700 900456 if it rains."]
)
def test_habits_of_speech_stay(ending):
    text = f"New words.\n\n{ending}"
    assert taught(ending).strip(text) == text


def test_one_letter_sent_many_times_teaches_nothing():
    signatures = Signatures([])
    for _ in range(5):
        signatures.observe(f"My new address:\n{BLOCK}")
    assert signatures.learned() == []


def test_what_was_learned_holds_no_text_and_serves_the_next_import():
    learned = taught(BLOCK).learned()
    assert all(int(each, 16) for each in learned)
    assert Signatures(learned).strip(f"Done.\n\n{BLOCK}") == "Done."
