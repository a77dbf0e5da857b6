from itertools import product

from digital_twin.recall import english
from tests.support import OWNER, whatsapp


def test_every_short_word_has_a_stem():
    starts = ["".join(letters) for length in range(4) for letters in product("aeiylsb", repeat=length)]
    words = [start + ending for start in starts for ending in ("s", "es", "ies", "ed", "ied", "ing", "ings", "ly")]
    assert [word for word in words if not english.stem(word)] == []


def test_a_name_that_looks_inflected_is_found(twin):
    twin.cli("import", twin.file("chat.txt", whatsapp(f"{OWNER}: lunch with Ying")))
    assert [hit["text"] for hit in twin.report("recall", "Ying")] == ["lunch with Ying"]
