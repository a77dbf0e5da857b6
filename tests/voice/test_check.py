import json

import pytest

from digital_twin.errors import TwinError
from digital_twin.voice import advice, habits, voice_check
from tests.support import mail
from tests.voice.writers import CASUAL, CHINESE, STIFF, chat, german_mail


def test_a_draft_unlike_the_owner_scores_lower_and_is_told_what_to_change(twin):
    chat(twin)
    like = twin.report("voice", "check", "ok so i think we can bring the bowls on friday lol")
    unlike = twin.report("voice", "check", stdin=STIFF)
    assert like["score"] > unlike["score"]
    assert (like["verdict"], unlike["verdict"]) == ("sounds like you", "does not sound like you")
    stop = "you almost never end a message with a full stop; this draft does 3 times: drop the final full stop"
    assert stop in unlike["reasons"]


def test_too_little_text_on_either_side_still_gives_a_number(twin):
    answers = [voice_check.check(twin.home, STIFF)]
    chat(twin)
    answers += [voice_check.check(twin.home, text) for text in ("ok", "", "\n\n", "👍")]
    assert {(each["verdict"], type(each["score"])) for each in answers} == {("too little to tell", float)}


def test_a_writer_of_chinese_gets_a_working_score(twin):
    chat(twin, CHINESE)
    like, unlike = (
        voice_check.check(twin.home, text) for text in ("哈哈 我们周末想去看电影啦~", "会议定于周五举行，请准时出席。")
    )
    assert like["score"] > unlike["score"]
    assert unlike["verdict"] == "does not sound like you"


def test_a_batch_answers_as_single_checks_do(twin):
    chat(twin)
    lines = twin.cli("voice", "check", "--batch", stdin=f"{json.dumps(STIFF)}\n{json.dumps(CASUAL[0])}\n")
    assert list(map(json.loads, lines.splitlines())) == [
        voice_check.check(twin.home, text) for text in (STIFF, CASUAL[0])
    ]


def test_registers_and_languages_are_kept_apart(twin):
    chat(twin)
    german_mail(twin)
    voices = twin.report("voice")["voices"]
    assert [(each["register"], each["language"]) for each in voices] == [("chat", "en"), ("mail", "de")]
    shown = twin.cli("voice", "--register", "mail")
    assert "Sehr geehrter" in shown
    assert "kiln" not in shown
    assert "You almost always end a paragraph with a full stop." in voice_check.habit_sentences(twin.home, "mail", "de")
    assert "You almost never end a message with a full stop." in voice_check.habit_sentences(twin.home, "mail", "en")


def test_habit_sentences_hold_none_of_the_owners_words(twin):
    chat(twin)
    assert "innit" in twin.cli("voice")
    sentences = voice_check.habit_sentences(twin.home, "prose")
    assert 3 < len(sentences) <= 10
    assert not {"innit", "tom", "kiln", "lol", "hey"} & set(
        " ".join(sentences).replace("“", " ").replace("”", " ").split()
    )


@pytest.mark.parametrize("change", ["private = 1", "voice = 0"])
def test_only_the_voice_counts(twin, change):
    chat(twin)
    twin.sql(f"UPDATE messages SET {change}")
    assert voice_check.habit_sentences(twin.home) == []
    assert "Too little to tell" in twin.cli("voice")


def test_an_unknown_register_is_refused(twin):
    with pytest.raises(TwinError, match="Did you mean mail"):
        voice_check.check(twin.home, STIFF, "email")


def test_chat_habits_are_not_pressed_on_someone_whose_few_mails_are_formal(twin):
    chat(twin)
    letter = "Dear Mr Braun,\n\nThe terrace will be finished on Friday, as we agreed.\n\nKind regards,\nMira"
    assert voice_check.check(twin.home, letter)["verdict"] == "does not sound like you"
    twin.cli("import", twin.file("sent.mbox", mail("mira@okafor.example", letter, 1)), "--me", "mira@okafor.example")
    checked = voice_check.check(twin.home, letter)
    assert checked["verdict"] == "too little to tell"
    assert checked["reasons"] == ["there is too little of your mail yet; follow your real examples of it"]
    assert voice_check.habit_sentences(twin.home, "mail", "en") == []
    assert voice_check.habit_sentences(twin.home, "chat", "en")


def test_the_owners_other_messages_get_no_advice(twin):
    chat(twin, [text for number, text in enumerate(CASUAL) if number % 5])
    checker = voice_check.Checker(twin.home)
    assert [checker.check(text)["reasons"] for text in CASUAL[::5]] == [[]] * 10


def test_a_reason_names_the_drafts_own_words_and_asks_for_no_pet_word(twin):
    chat(twin, [f"{text} haha" for text in CASUAL * 2] + [f"{text} haha ok" for text in CASUAL])
    reasons = voice_check.check(twin.home, "greetings tom\nthe kiln is ready 🎉 and we can fire the bowls 🎉")[
        "reasons"
    ]
    assert "you almost never use emoji; this draft does twice: take out “🎉”" in reasons
    assert any("open with “greetings”" in reason for reason in reasons)
    assert "laugh" not in str(reasons)


def test_every_piece_of_advice_is_for_a_habit_and_only_questions_have_none():
    assert {habit.key for habit in habits.CATALOGUE} ^ set(advice.LESS) == {"questions"}
    assert set(advice.MORE) <= {habit.key for habit in habits.CATALOGUE if habit.misses}


@pytest.mark.parametrize(
    "text",
    [
        "the the the the",
        "the kiln is ready the kiln is ready the kiln is ready the kiln is ready",
        "ready the can is kiln think bowls the i fire glaze we the needs should the",
        "rivers rise among northern hills and flow south through wide valleys lined with willows",
    ],
)
def test_nonsense_and_unrelated_prose_do_not_pass(twin, text):
    chat(twin)
    checked = voice_check.check(twin.home, text)
    assert checked["verdict"] in ("partly like you", "does not sound like you")
    assert checked["reasons"]


@pytest.mark.parametrize(
    "name",
    [
        "https://example.org/A?b=1&c=2",
        "README.md",
        "`a; b!`",
        "~/Kiln/LOG",
        "fire_bowls()",
        "C:\\Kiln\\Notes",
        "--dry-run",
    ],
)
def test_links_code_and_file_names_are_no_evidence_of_a_habit(name):
    assert habits.count(f"see {name}, then ask me") == habits.count("see 7, then ask me")


@pytest.mark.parametrize("mark", ["[image: A kiln, with Bowls]", "[cid:image001.png@01D9.5F3A]"])
def test_the_mark_for_a_picture_is_not_the_owners_writing(mark):
    assert habits.body(f"look at this {mark}") == "look at this"


def test_a_block_of_code_changes_nothing(twin):
    chat(twin)
    draft = "ok so i think we can bring the bowls on friday lol"
    with_code = f"{draft}\n```\nKILN.Fire(Bowls);  Done!!\n```\nhttps://example.org/Kiln"
    assert voice_check.check(twin.home, with_code) == voice_check.check(twin.home, draft)


def test_the_check_says_what_it_compared_with(twin):
    chat(twin)
    assert voice_check.check(twin.home, STIFF, "chat")["basis"] == "Compared with 48 messages of yours (chat)."
    assert "You have no mail here" in twin.cli("voice", "check", "--register", "mail", STIFF)
    assert "You have no mail here" in twin.tool("twin_voice_check", draft=STIFF, register="mail")["basis"]
    short = voice_check.check(twin.home, "ok then")
    assert (short["reasons"], "fewer than 5 words" in short["basis"]) == ([], True)
