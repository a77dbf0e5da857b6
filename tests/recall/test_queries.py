from datetime import date

import pytest

from digital_twin.recall import dates, words
from tests.recall.seeding import apart, chat, found, message

WEDNESDAY = date(2024, 3, 13)


@pytest.mark.parametrize(
    "query",
    [
        *("", " ", "-", '"', 'a "b', "NEAR(a b)", "AND OR NOT", "terms:x", "*", "^a", "\0", "\ud83d", "'; DROP --"),
        *("30 february 2023", "2023-13-45", "999 years ago", "next 999 years", "29 feb", "next 0 days", "\u0301"),
        pytest.param("x" * 1_000_000, id="one huge word"),
        pytest.param(" ".join(f"w{number}" for number in range(100_000)), id="a great many words"),
    ],
)
def test_any_string_is_a_query(twin, query):
    chat(twin, "a plain message", message("an undated one", time=None))
    assert isinstance(found(twin, query), list)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("well-known", "a well known fact"),
        ("NEAR", "we live near the sea"),
        ("the who", "I saw The Who"),
        ("cafe", "au Café"),
        ("CAFÉ", "the cafe"),
        ("lodz", "z Łodzi do Łódź"),
        ("strasse", "die Straße"),
        ("москва", "Москва!"),
        ("हिन्दी", "मुझे हिन्दी पसंद है"),
        ("北京", "我明天去北京开会"),
        ("寿司", "昨日は寿司を食べた"),
        ("猫", "我的猫很可爱"),
        ("ﾊﾟﾝ", "パンを買った"),
        ("서울", "서울에서 만나요"),
        ("iphone", "新しいiPhoneを買った"),
        ("👍", "fine👍🏽"),
        ("buying", "I bought it"),
        ("photograph", "a photo"),
    ],
)
def test_words_are_found_however_they_are_written(twin, query, text):
    apart(twin, text, "something else", "京都の北", "パイ")
    assert found(twin, query) == [text]


@pytest.mark.parametrize(
    "forms", ["hike hikes hiked hiking", "run ran running", "family families", "adopt adopted adoption", "movie movies"]
)
def test_forms_of_a_word_share_a_term(forms):
    assert len(set(words.terms(forms))) == 1


def test_words_that_only_look_alike_stay_apart():
    assert len(set(words.terms("car care hop hope even evening new news win won't"))) == 10


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on 8 may, 2023", "2023-05-08", "2023-05-08"),
        ("may 8th 2023", "2023-05-08", "2023-05-08"),
        ("2023-05-08", "2023-05-08", "2023-05-08"),
        ("in feb 2020", "2020-02-01", "2020-02-29"),
        ("in june", "2023-06-01", "2023-06-30"),
        ("during 2021", "2021-01-01", "2021-12-31"),
        ("between august 11 and august 15 2021", "2021-08-11", "2021-08-15"),
        ("yesterday", "2024-03-12", "2024-03-12"),
        ("next week", "2024-03-18", "2024-03-24"),
        ("last weekend", "2024-03-09", "2024-03-10"),
        ("last month", "2024-02-01", "2024-02-29"),
        ("last wednesday", "2024-03-06", "2024-03-06"),
        ("this friday", "2024-03-15", "2024-03-15"),
        ("three days ago", "2024-03-10", "2024-03-10"),
        ("the next 10 days", "2024-03-13", "2024-03-23"),
    ],
)
def test_dates_are_read(text, first, last):
    period, _ = dates.find(text, WEDNESDAY)
    assert (str(period.first), str(period.last)) == (first, last)


def test_the_verb_may_is_not_a_month():
    assert dates.find("i may go", WEDNESDAY) == (None, "i may go")


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("Zoe", "Zoë rang"),
        ("Søren's", "Soren rang"),
        ("Anna", "Anna\u02bcs boat"),
        ("سرطان", "أصيب بالسرطان"),
        ("للمستشفى", "هذا مستشفى"),
        ("أحمد", "قلت لِأَحْمَدَ"),
        ("لأحمد", "جاء احمد"),
        ("محمد", "ومحـــمد هنا"),
        ("المدرسة", "مدرسه جديدة"),
    ],
)
def test_a_word_is_found_under_its_accents_possessive_and_arabic_prefixes(twin, asked, written):
    twin.log(written)
    twin.log("ذهبت إلى السوق, then home", "s2")
    assert [hit["text"] for hit in twin.report("recall", asked)] == [written]
