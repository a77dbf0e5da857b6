import pytest

from digital_twin.voice import greetings, habits, language, registers


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("can you bring the clay tomorrow", "en"),
        ("Ich sende Ihnen die Rechnung bis morgen.", "de"),
        ("Je ne suis pas là demain", "fr"),
        ("Hola, no estoy en casa hoy", "es"),
        ("Привет, как дела?", "ru"),
        ("Привіт, як справи?", "uk"),
        ("明日は雨が降るかも", "ja"),
        ("我们明天去看电影", "zh"),
        ("내일 봐요", "ko"),
        ("👍 12:30", ""),
        ("", ""),
    ],
)
def test_language_is_told_by_script_and_common_words(text, code):
    assert language.detect(text) == code


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Sehr geehrter Herr Dr. Braun,\n\nanbei die Liste.", "Sehr geehrter Herr Dr. Braun,"),
        ("hey tom\nkiln is hot", "hey tom"),
        ("hey tom are you around", "hey tom"),
        ("hey are you around", "hey"),
        ("Hi Ines, the bowls are done.", "Hi Ines,"),
        ("Hi, it cracked", "Hi,"),
        ("History is long.", None),
        ("", None),
    ],
)
def test_a_greeting_comes_as_written_and_without_the_message(text, formula):
    assert greetings.greeting(text) == formula


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Anbei die Liste.\n\nMit freundlichen Grüßen\nMira Okafor", "Mit freundlichen Grüßen\nMira Okafor"),
        ("kiln is hot\ncheers, m", "cheers, m"),
        ("It is done. Thanks!", "Thanks!"),
        ("It is done.\nThanks for the clay that you sent", None),
        ("", None),
    ],
)
def test_a_sign_off_comes_with_its_name_line(text, formula):
    assert greetings.sign_off(text) == formula


@pytest.mark.parametrize(
    ("text", "code", "form"),
    [
        ("Können Sie mir Ihre Liste senden?", "de", "Sie"),
        ("kannst du sie mitbringen", "de", "du"),
        ("Sie ist schon da, ich sehe sie.", "de", None),
        ("Merci pour votre message", "fr", "vous"),
        ("Can you come?", "en", None),
    ],
)
def test_form_of_address(text, code, form):
    assert greetings.form_of_address(text, code) == form


def test_an_unknown_kind_is_chat():
    assert [registers.of_kind(kind) for kind in ("mail", "typed", "new")] == ["mail", "chat", "chat"]


def test_wrapped_lines_and_formulas_are_not_taken_for_habits():
    wrapped = "The bowls came out of the kiln this morning and all but one of\nthem are fine."
    assert habits.body(f"Hi Tom,\n\n{wrapped}\n\nBest,\nMira") == wrapped.replace("\n", " ")
