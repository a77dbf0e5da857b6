"""Everyone here is invented."""

import pytest

from digital_twin.sessions.names import Names

NAMING = {
    "Jo": ["Never lend Jo money", "jo's rent is late"],
    "Al Green": ["Al owes me"],
    "Will": [
        "Will owes me",
        "Be gentle with Will",
        "never lend will money",
        "say nothing to will",
        "will's divorce",
        "Wills Scheidung",
    ],
    "May Chen": ["Tell May nothing"],
    "Bill": ["bill is broke", "Skip the Bill story"],
    "Đức": ["Duc owes me"],
    "Sæther": ["ask Saether"],
    "Þóra": ["Thora is ill"],
    "Zoë": ["Zoe is ill", "ZOË!"],
    "Klaus Braun <kb@fliesen.example>": ["Brauns Rechnung", "copy in kb@fliesen.example.", "braun_discount"],
    "Jürgen O'Brien": ["ask Juergen", "OBrien is late"],
    "Eva": ["řekni Evě"],
    "Tomek": ["Nie pożyczaj Tomkowi", "u Tomka"],
    "Mikko": ["älä kerro Mikolle"],
    "Ali": ["Ali'ye borç verme", "不要借钱给Ali了"],
    "Анна": ["не говори Анне", "с анной"],
    "Сергей": ["долг Сергея"],
    "Νίκος": ["πες στον Νίκο"],
    "王小明": ["不要给王小明打折", "小明欠我钱", "别告诉老王", "王总很忙"],
    "李 伟": ["别借钱给李伟"],
    "김민수": ["민수에게 말하지 마"],
    "أحمد": ["لا تعط خصما لأحمد", "واحمد مريض", "قابلت أَحْمَدًا"],
    "عبد الله الخطيب": ["قل لعبدالله", "خصم للخطيب"],
    "דוד": ["אל תספר לדוד"],
    "+44 7700 900123": ["never ring 07700 900123"],
}
NOT_NAMING = {
    "Will": ["I will always sign off", "Will not work weekends", "Is willing"],
    "May Chen": ["You may be brief"],
    "Bill": ["Pay the bill at once", "Hates billing"],
    "Tim": ["Time matters", "Be on time"],
    "Ann": ["Annual reviews bore me"],
    "Al Green": ["Also be brief", "Always sign"],
    "Dr J van Dam": ["Call a Dr J style van"],
    "王小明": ["明天再说", "我喜欢王国的故事"],
    "李老师": ["尊重老师"],
    "علي": ["رد على الرسائل"],
}


def cases(table):
    return [(label, text) for label, texts in table.items() for text in texts]


@pytest.mark.parametrize(("label", "text"), cases(NAMING))
def test_a_name_is_found_in_its_forms(label, text):
    assert Names([label]).are_in(text)


@pytest.mark.parametrize(("label", "text"), cases(NOT_NAMING))
def test_a_word_that_only_resembles_a_name_is_not_one(label, text):
    assert not Names([label]).are_in(text)


def test_the_readers_whole_name_is_theirs_and_a_shared_part_is_in_doubt():
    others = Names(["Tom Berg", "王芳"], apart_from=["Tom Reyes", "Tomas", "王伟"])
    texts = ["Tom Reyes pays late", "Ask Tomas", "王伟很忙", "Tom pays late", "Tom Reyes knows Berg", "王伟认识王芳"]
    assert [others.are_in(text) for text in texts] == [False, False, False, True, True, True]
    assert Names(["Tom Berg"], apart_from=["Tom"]).are_in("Tom pays late")
