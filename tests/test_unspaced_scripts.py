from pathlib import Path

import pytest

from digital_twin.recall import words
from digital_twin.store import ledger
from digital_twin.text import is_unspaced


@pytest.mark.parametrize("character", "กກཀကកあゞカ田﨑𠮷")
def test_counting_and_searching_agree_on_which_scripts_are_unspaced(character):
    assert is_unspaced(character)
    assert words.split(f"x{character}y") == ["x", character, "y"]


def test_korean_counts_as_spaced_but_is_found_under_its_particles():
    assert not is_unspaced("김")
    assert words.split("김민수는", asking=True) == ["김민", "민수", "수는"]
    assert ledger.tokens("김민수는") == ["김", "민", "수", "는"]


@pytest.mark.parametrize("mark", "・་។")
def test_the_punctuation_of_unspaced_scripts_parts_search_terms(mark):
    assert words.split(f"山田{mark}太郎", asking=True) == ["山田", "太郎"]


@pytest.mark.parametrize(
    ("phrase", "stored_line"),
    [
        ("𠮷𠮷田", "2 429 9634661e725abb4a83b7d1e8"),
        ("ｶﾀｶ", "3 362 f6bb10a45e3977b1b8eaa867"),
        ("김민수", "3 157 a373181e7dbf676be53aa8a3"),
        ("佐々木・﨑x", "5 247 1ea95435dad1c313d579807b"),
        ("José Muñoz", "2 240 2538fc8fdbc7ae3c5ec206e5"),
        ("Anna's diagnosis", "3 803 2de676fc5bf90f7692f2dd59"),
        ("مُحَمَّد", "4 980 4702c437d806fa1d33d4a708"),
        ("بالسرطان", "1 450 2bf8f87c33b82ce428bb8263"),
    ],
)
def test_a_phrase_that_the_first_release_forgot_is_still_recognised(twin, phrase, stored_line):
    folder = Path(ledger.folder(twin.home))
    folder.mkdir()
    (folder / "00.phrases").write_text(stored_line + "\n")
    assert ledger.Ledger(twin.home).mentions(f"I met {phrase} today")
    assert not ledger.Ledger(twin.home).mentions(f"I met {phrase[1:]} today")
